package group

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// compare gives all that the call would change in a member, once the inputs are solved.
func (s *solver) compare(m *Member) ([]call.Difference, *refactor.Refusal) {
	r := s.expand(m)
	for _, e := range r.equations {
		why := s.whyNotSame(m, e)
		if why == "" {
			continue
		}
		r.writer.Differ(e.place, why)
		// No flag allows this difference: the call would pass a value where the blueprint wants a key.
		keys, others := s.keyEquations(m, e)
		if others > 0 || slices.ContainsFunc(keys, func(key equation) bool { return s.whyNotSame(m, key) != "" }) {
			r.writer.Refuse(call.Differs, e.place,
				"the blueprint looks up %q by a key, and the code does not show which key gives this value", e.path)
		}
	}
	for _, key := range m.role.inputFields() {
		holder, _ := s.holderOf(m, key)
		if holder == nil && key.IsExtra && key.Role == model.Required && s.solved[slot{member: m, field: key}] == nil {
			r.writer.Refuse(call.NoInput, m.Resource.DefRange,
				"the blueprint requires %q, and the code does not show for certain what that is", key.Name)
		}
	}
	if s.work.Err != nil {
		r.writer.Refuse(call.Differs, m.Resource.DefRange, "%s", s.work.Err)
	}
	return r.writer.Differences, r.writer.Refusal
}

func (s *solver) whyNotSame(m *Member, e equation) string {
	who := "the blueprint"
	if e.written.Expr == nil {
		who = "a set rule"
	}
	switch isSame, isUnset := s.isSame(m, e), tfexpr.IsNull(e.target.Expr); {
	case !isSame && isUnset:
		return fmt.Sprintf("it does not set %q, and %s would", e.path, who)
	case !isSame:
		return fmt.Sprintf("%s would or might change %q", who, e.path)
	case e.field != nil && !e.field.Sensitive && !isUnset && s.readsSecret(e) && !s.maySensitive(e.target.Expr):
		return fmt.Sprintf("%s makes %q from a secret, which would hide it in the plan", who, e.path)
	}
	return ""
}

func (s *solver) maySensitive(expr hcl.Expression) bool {
	return expr != nil && s.options.Secrets.Inside(s.dir, expr)
}

// readsSecret reports whether the blueprint's code reads a sensitive value. The pattern does not show that if the value
// only decides a condition.
func (s *solver) readsSecret(e equation) bool {
	if e.field.Binding.Sensitive || e.written.Expr == nil {
		return e.field.Binding.Sensitive
	}
	primary := s.members.primary()
	return slices.ContainsFunc(addressesIn(e.written.Expr, s.blueprint.localExprs), func(address string) bool {
		v := s.blueprint.variables[address]
		if v == nil || s.isCollected(v) {
			return false
		}
		value := s.solved[slot{field: v.Field}]
		if holder, view := s.holderOf(primary, v.Field); holder != nil && holder.reading.byField[view] != nil {
			in := holder.reading.byField[view]
			value = s.solved[slot{member: holder, field: view}]
			if in.expr != nil && (!isSlot(view) || isOwnValue(value)) {
				return s.maySensitive(in.expr)
			}
		}
		return slices.ContainsFunc(value, func(piece unify.Piece) bool { return s.maySensitive(piece.Expr) })
	})
}

func (s *solver) isSame(m *Member, e equation) bool {
	if e.field == nil && e.path == "for_each" && s.passesForEach(m) {
		return true
	}
	pattern, target := s.pattern(m, e), e.target.Expr
	// In the pattern, each.value came from the call's for_each. In such a member it is an instance of the primary.
	if pattern == nil || target == nil || m.overPrimary && e.written.Expr != nil && readsEachValue(pattern) {
		return false
	}
	if fallback, isCall := pattern.(*hclsyntax.FunctionCallExpr); isCall && e.field != nil && !fallback.ExpandFinal {
		isFirst := len(fallback.Args) == 1 || len(fallback.Args) > 1 && s.isNeverEmpty(m, e.path, e.field, target)
		if fallback.Name == "coalesce" && isFirst && !s.matcher(m).Same(pattern, target) {
			pattern = fallback.Args[0]
		}
	}
	if e.field != nil && tfexpr.IsNull(target) && s.options.isStored(m, e.path, e.field, s.dir.Value(pattern)) {
		return true
	}
	if e.field == nil || e.field.AnyType {
		return s.matcher(m).Same(pattern, target)
	}
	bare := *e.field
	bare.Value = cty.NilVal
	if own := s.dir.Value(target); own.IsWhollyKnown() && call.SameValue(&bare, s.dir.Value(pattern), own) {
		return true
	}
	if e.field.Shape == model.Plain {
		return s.matcher(m).Same(pattern, target)
	}
	return s.matcher(m).SameObjects(pattern, target)
}

// isNeverEmpty reports whether the value of a member's argument can be neither null nor "".
func (s *solver) isNeverEmpty(m *Member, path string, field *model.Field, value hcl.Expression) bool {
	if stored := s.options.storedValue(m.Resource, path); stored.IsKnown() && !field.Computed {
		return !stored.RawEquals(cty.StringVal("")) && !tfexpr.IsNull(value)
	}
	switch target := tfexpr.Unwrap(s.dir.BehindLocals(value)).(type) {
	case *hclsyntax.TemplateExpr:
		return slices.ContainsFunc(target.Parts, func(part hclsyntax.Expression) bool { return tfexpr.String(part) != "" })
	case *hclsyntax.FunctionCallExpr:
		if target.Name == "jsonencode" {
			return true
		}
	case *hclsyntax.ScopeTraversalExpr:
		address, _ := refs.AddressOf(target.Traversal)
		name, _ := tfexpr.StepName(target.Traversal[len(target.Traversal)-1])
		if s.dir.ResourceAt[address] != nil && slices.Contains([]string{"id", "arn", "name", "json"}, name) {
			return true
		}
	}
	isRequired := field.Binding.Written != nil && field.Binding.Written.IsRequired
	return field.Type != cty.String && !field.AnyType && (isRequired || !s.dir.MayBeNull(value))
}

func readsEachValue(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		return reference.RootName() == "each" && tfexpr.Referenced(reference, "each") != "key"
	})
}

// absence gives the equation which says that a role with count or for_each has no instance.
func (r *role) absence() equation {
	none := map[string]string{"count": "0", "for_each": "{}"}[r.repetition.Name]
	return equation{path: r.repetition.Name, written: r.code(r.repetition.Expr), target: parsedCode(none)}
}

func (s *solver) makesNone(r *role) bool {
	if r.repetition == nil {
		return false
	}
	repetition := s.term(nil, r.absence())
	pairs, isListed := partial.Pairs(repetition)
	count, isNumber := partial.StaticInt(repetition)
	if isListed || isNumber {
		return len(pairs) == 0 && count == 0
	}
	// The partial evaluator leaves some functions to Terraform, even of known values.
	code := s.pattern(nil, r.absence())
	if code == nil {
		return false
	}
	value := s.dir.Value(code)
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements() && value.LengthInt() == 0
}

// expand adds to a member's equations those that depend on the inputs so far: for its number of instances, and for the
// closed blocks.
func (s *solver) expand(m *Member) *reading {
	r := s.options.newReading(m, nil)
	r.writer.Differences = slices.Clone(m.reading.writer.Differences)
	if written := m.role.repetition; written != nil && !m.role.isMap() && m.form != entry {
		e := equation{path: written.Name, written: m.role.code(written.Expr)}
		e.target, e.place = parsedCode("1"), m.Resource.DefRange
		if m.KeepsKeys() {
			e.target, e.place = m.code(m.repetition.Expr), m.repetition.Range
		}
		r.equations = append(r.equations, e)
	}
	r.equations = append(r.equations, m.reading.equations...)
	r.closed = slices.Clone(m.reading.closed)
	for i := 0; i < len(r.closed); i++ { //nolint:intrange // The list grows in the loop.
		blocks := r.closed[i]
		if left, isPaired := s.pairBlocks(r, blocks); !isPaired || left > 0 {
			r.writer.Differ(blocks.place, fmt.Sprintf("the blueprint would or might change the %q blocks", blocks.path))
		}
	}
	r.addSetRules()
	return r
}

// pairBlocks reads, in order, each block that the blueprint makes beside one of the user's. It reports whether each
// has a partner, and how many of the user's are left.
func (s *solver) pairBlocks(r *reading, c closedBlocks) (left int, isPaired bool) {
	m, own, bodies := r.member, c.own, c.field.Binding.Written.Bodies
	if c.field.IsOpened() {
		bodies = slices.Concat([][]*model.Field{c.field.Fields}, bodies)
	}
	// next pairs the user's next block with the written one at i, whose iterator has the given value.
	next := func(i int, isDynamic bool, iterator partial.Term) bool {
		if len(own) == 0 || (own[0].Type == "dynamic") != isDynamic || i >= len(bodies) {
			return false
		}
		content := own[0]
		if isDynamic {
			_, content = r.writer.DynamicParts(own[0])
		}
		own, r.iterators = own[1:], map[string]partial.Term{}
		maps.Copy(r.iterators, c.iterators)
		if c.written[i].Type == "dynamic" {
			r.iterators[refs.IteratorName(c.written[i])] = iterator
		}
		if content == nil {
			return false
		}
		inputs := r.body(c.path+".", bodies[i], tfexpr.BlockContent(c.written[i]), content, c.place)
		if !c.field.IsOpened() || i > 0 {
			return true
		}
		// Every block that the opened one makes gets the same inputs.
		passed := m.reading.byField[c.field]
		return passed != nil && openText(inputs) == openText(passed.inner)
	}
	for i, written := range c.written {
		forEach := written.Body.Attributes["for_each"]
		if written.Type != "dynamic" || forEach == nil {
			if !next(i, false, partial.Term{}) {
				return 0, false
			}
			continue
		}
		e := equation{path: c.path, written: m.role.code(forEach.Expr), iterators: c.iterators, place: c.place}
		pairs, isListed := partial.Pairs(s.term(m, e))
		if isDynamic := len(own) > 0 && own[0].Type == "dynamic"; isDynamic && (!isListed || len(pairs) > 0) {
			dynamic := own[0]
			if !next(i, true, partial.Code(refs.IteratorName(dynamic))) {
				return 0, false
			}
			e.target = m.code(dynamic.Body.Attributes["for_each"].Expr)
			r.equations = append(r.equations, e)
			continue
		}
		isUnpaired := func(pair partial.Pair) bool {
			return !next(i, false, partial.Object(map[string]partial.Term{"key": pair.Key, "value": pair.Value}))
		}
		if !isListed || slices.ContainsFunc(pairs, isUnpaired) {
			return 0, false
		}
	}
	return len(own), true
}
