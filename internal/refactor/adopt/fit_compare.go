package adopt

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// compare notes all that the call would change.
func (f *fit) compare() {
	for _, m := range f.members {
		r := f.expand(m)
		for _, e := range r.equations {
			if why := f.whyNotSame(m, e); why != "" {
				r.differ(e.place, why)
			}
		}
		f.differences[m], f.refusals[m] = r.differences, r.writer.refusal
		if f.work.Err != nil {
			f.refusals[m] = refuse(Differs, m.DefRange, "%s", f.work.Err)
		}
	}
	for _, r := range f.roles {
		if e, isAbsent := f.absence(r); isAbsent && r.isManaged() && !f.makesNone(e) {
			f.missing = append(f.missing, r)
		}
	}
}

// misfit counts what speaks against a member.
func (f *fit) misfit(m *member) int {
	if m.refusal != nil || f.refusals[m] != nil {
		return 1000
	}
	return len(f.differences[m])
}

func (f *fit) whyNotSame(m *member, e equation) string {
	who := "the blueprint"
	if e.written.Expr == nil {
		who = "a set rule"
	}
	pattern := f.pattern(m, e)
	switch {
	case pattern == nil || e.target.Expr == nil || !f.isSame(m, e, pattern):
		if tfexpr.IsNull(e.target.Expr) {
			return fmt.Sprintf("it does not set %q, and %s would", e.path, who)
		}
		return fmt.Sprintf("%s would or might change %q", who, e.path)
	case e.field != nil && e.field.Binding.Sensitive && !e.field.Sensitive && !tfexpr.IsNull(e.target.Expr) && !f.maySensitive(e.target.Expr):
		return fmt.Sprintf("%s makes %q from a secret, which would hide it in the plan", who, e.path)
	}
	return ""
}

func (f *fit) isSame(m *member, e equation, pattern hcl.Expression) bool {
	// The pattern's each.value is the call's.
	if m.overPrimary && e.written.Expr != nil && readsEachValue(pattern) {
		return false
	}
	// A required argument is not null, and is taken not to be the empty string, so no fallback comes into play.
	if call, isCall := pattern.(*hclsyntax.FunctionCallExpr); isCall && call.Name == "coalesce" && len(call.Args) > 0 && !call.ExpandFinal &&
		e.field != nil && e.field.Binding.Written != nil && e.field.Binding.Written.IsRequired {
		pattern = call.Args[0]
	}
	if e.field == nil || e.field.AnyType {
		return f.matcherFor(m).Same(pattern, e.target.Expr)
	}
	if made, own := f.Value(pattern), f.Value(e.target.Expr); made.IsWhollyKnown() && own.IsWhollyKnown() {
		bare := *e.field
		bare.Value = cty.NilVal
		if sameValue(&bare, made, own) {
			return true
		}
	}
	if e.field.Shape == model.Plain {
		return f.matcherFor(m).Same(pattern, e.target.Expr)
	}
	return f.matcherFor(m).SameObjects(pattern, e.target.Expr)
}

func readsEachValue(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(r hcl.Traversal) bool { return r.RootName() == "each" && tfexpr.Referenced(r, "each") != "key" })
}

func (f *fit) matcherFor(m *member) unify.Matcher {
	matcher := f.matcher()
	if m != nil && m.overPrimary {
		matcher.EachValue = parsedCode(f.members[0].Address() + "[each.key]").Expr
	}
	return matcher
}

// absence gives, for a role that nothing plays, the equation that its count is 0. It has no code if the role has no repetition.
func (f *fit) absence(r *role) (e equation, isAbsent bool) {
	if repetition := refs.Repetition(&r.Written.Block); repetition != nil {
		e = equation{path: repetition.Name, written: r.code(repetition), target: parsedCode("0")}
	}
	return e, !slices.ContainsFunc(f.members, func(m *member) bool { return m.role == r })
}

func (r *role) code(attribute *hcl.Attribute) tfexpr.Code {
	return tfexpr.Code{Expr: attribute.Expr.(hclsyntax.Expression), File: r.Written.File.Bytes}
}

func (f *fit) makesNone(absence equation) bool {
	if absence.written.Expr == nil {
		return false
	}
	repetition := f.term(nil, absence)
	pairs, isListed := partial.Pairs(repetition)
	count, isNumber := partial.StaticInt(repetition)
	return isListed && len(pairs) == 0 || isNumber && count == 0
}

// expand adds to a member's reading what depends on the inputs so far: its number of instances, and the closed blocks.
func (f *fit) expand(m *member) *reading {
	r := f.newReading(m, nil)
	r.writer.changes = nil
	r.equations, r.closed, r.differences = slices.Clone(m.equations), slices.Clone(m.closed), slices.Clone(m.differences)
	if written := refs.Repetition(&m.role.Written.Block); written != nil && !m.role.isMap() {
		e := equation{path: written.Name, written: m.role.code(written), target: parsedCode("1"), place: m.DefRange}
		if own := refs.Repetition(&m.Block); m.keepsKeys() {
			e.target, e.place = tfexpr.Code{Expr: own.Expr.(hclsyntax.Expression), File: m.File.Bytes}, own.Range
		}
		r.equations = slices.Insert(r.equations, 0, e)
	}
	for len(r.closed) > 0 {
		next := r.closed[0]
		r.closed = r.closed[1:]
		f.compareBlocks(r, m, next)
	}
	r.finish()
	return r
}

// compareBlocks pairs, in order, each block that the blueprint makes with one of the resource.
func (f *fit) compareBlocks(r *reading, m *member, c closedBlocks) {
	own, isSame := c.own, true
	next := func(i int, isDynamic bool, iterator func(*hclsyntax.Block) partial.Term) {
		if isSame = isSame && len(own) > 0 && (own[0].Type == "dynamic") == isDynamic && i < len(c.field.Binding.Written.Bodies); !isSame {
			return
		}
		block, content := own[0], own[0]
		if isDynamic {
			if _, content = r.writer.dynamicParts(block); content == nil {
				return
			}
		}
		if own, r.iterators = own[1:], c.iterators; iterator != nil {
			r.iterators = map[string]partial.Term{refs.IteratorName(c.written[i]): iterator(block)}
			for name, outer := range maps.All(c.iterators) {
				if _, isHidden := r.iterators[name]; !isHidden {
					r.iterators[name] = outer
				}
			}
		}
		r.body(c.path+".", c.field.Binding.Written.Bodies[i], tfexpr.BlockContent(c.written[i]), content, c.place)
	}
	for i, written := range c.written {
		forEach := written.Body.Attributes["for_each"]
		if written.Type != "dynamic" || forEach == nil {
			next(i, false, nil)
			continue
		}
		e := equation{path: c.path, written: m.role.code(forEach.AsHCLAttribute()), iterators: c.iterators, place: c.place}
		if pairs, isListed := partial.Pairs(f.term(m, e)); isListed && (len(own) == 0 || own[0].Type != "dynamic" || len(pairs) == 0) {
			for _, pair := range pairs {
				next(i, false, func(*hclsyntax.Block) partial.Term {
					return partial.Object(map[string]partial.Term{"key": pair.Key, "value": pair.Value})
				})
			}
			continue
		}
		next(i, true, func(block *hclsyntax.Block) partial.Term {
			e.target = tfexpr.Code{Expr: block.Body.Attributes["for_each"].Expr, File: m.File.Bytes}
			r.equations = append(r.equations, e)
			return partial.Code(refs.IteratorName(block))
		})
	}
	if !isSame || len(own) > 0 {
		r.differ(c.place, fmt.Sprintf("the blueprint would or might change the %q blocks", c.path))
	}
}

// unsolvedInputs names what the call needs and lacks.
func (f *fit) unsolvedInputs() (names []string) {
	given := f.arguments(nil)
	for _, v := range f.Variables {
		if v.Required() && !slices.ContainsFunc(given, func(e entry) bool { return e.key == v.Name }) {
			names = append(names, tfexpr.Quote(v.Name))
		}
	}
	return names
}
