package group

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// unmatchable stands for a value that no code of the user's has.
var unmatchable = partial.Code("tfmodgen_unmatchable")

var null = partial.Constant(cty.NullVal(cty.DynamicPseudoType))

// pattern writes the blueprint's side of an equation in the user's names. It is nil if that gives no expression.
func (s *solver) pattern(m *Member, e equation) hcl.Expression {
	printer := partial.Printer{Work: s.work}
	if m != nil && m.form == conditional && e.field != nil {
		printer = printer.Assuming(s.ifExists(m, partial.Constant(cty.True), partial.Constant(cty.False)))
	}
	return s.withoutHarmlessConversions(printer.Write(s.term(m, e)), e)
}

// ifExists chooses by the condition of a conditional member.
func (s *solver) ifExists(m *Member, then, otherwise partial.Term) partial.Term {
	if !m.existsIf {
		then, otherwise = otherwise, then
	}
	return partial.If(s.ownTerm(s.options.verbatim(m.condition.Range())), then, otherwise)
}

// term evaluates the blueprint's side of an equation, with the field's set rules around it.
func (s *solver) term(m *Member, e equation) (t partial.Term) {
	if e.written.Expr != nil {
		t = s.eval(m, e.written, e.iterators)
	} else {
		t = s.ruleInput(m, e)
	}
	if e.field == nil {
		return t
	}
	for _, rule := range e.field.Binding.Expressions {
		if rule.SharedMap != "" {
			t = s.mergeShared(m, rule, t)
			continue
		}
		values := map[string]partial.Term{}
		code := parsedCode(rule.Fill(func(read model.Slot) string {
			name := fmt.Sprint("tfmodgen_slot_", len(values))
			values[name] = t
			if read.Path != nil {
				values[name] = s.beforeRules(m, read.Path)
			}
			return name
		}))
		if code.Expr == nil {
			return unmatchable
		}
		t = s.eval(m, code, values)
	}
	return t
}

// mergeShared gives a member's map on top of the one that it shares with the primary.
func (s *solver) mergeShared(m *Member, rule *model.Expression, own partial.Term) partial.Term {
	shared := s.eval(m, parsedCode(rule.SharedMap), nil)
	if value, isStatic := partial.Static(own); isStatic && value.IsNull() {
		return shared
	}
	if value, isStatic := partial.Static(shared); isStatic && value.IsNull() {
		return own
	}
	return s.eval(m, parsedCode("merge(shared, own)"), map[string]partial.Term{"shared": shared, "own": own})
}

// ruleInput gives the `input` of a field's first set rule, where the blueprint does not write the field.
func (s *solver) ruleInput(m *Member, e equation) partial.Term {
	at, isSlot := e.ruledInput(m)
	switch value, isSettled := s.solved[at]; {
	case !e.field.IsInput() || e.target.Expr == nil:
		return notPassed(e.field)
	case !isSlot || isOwnValue(value):
		return s.passed(e.field, e.target.String())
	case !isSettled:
		return s.unknown(unify.InputPrefix, at)
	default:
		return s.passed(e.field, value.Write(s.options.verbatim))
	}
}

// beforeRules gives another field of the resource as a set rule reads it.
func (s *solver) beforeRules(m *Member, path model.Path) partial.Term {
	t := s.inputsTerm(m)
	for _, field := range path {
		switch written := field.Binding.Written; {
		case written != nil && written.Expr != nil:
			t = s.eval(m, written.Code, nil)
		case field.Binding.From != nil:
			t = s.inputTerm(m, field.Binding.From.AsInput().Last())
		case field.IsInput():
			t = partial.Attribute(t, field.Name)
		default:
			t = notPassed(field)
		}
	}
	if path.Last().Sensitive {
		return t.Marked()
	}
	return t
}

// eval evaluates the blueprint's code, inside a member's role or, with no member, outside any resource.
func (s *solver) eval(m *Member, code tfexpr.Code, names map[string]partial.Term) partial.Term {
	scope := partial.Scope{Source: code.File, Work: s.work, Resolve: s.resolve}
	switch {
	case m == nil:
	case m.role.isKeyed():
		scope = scope.With("each", s.each(m))
	case !m.KeepsKeys():
		scope = scope.With("count", partial.Object(map[string]partial.Term{"index": partial.Constant(cty.Zero)}))
	}
	for name, t := range names {
		scope = scope.With(name, t)
	}
	return scope.Eval(code.Expr)
}

func (s *solver) each(m *Member) partial.Term {
	return partial.Record([]string{"key", "value"}, func(name string) partial.Term {
		key := partial.Key("each.key")
		if known, hasKey := s.keys[m]; hasKey {
			key = partial.String(known)
		} else if m.form == entry {
			key = s.unknown(unify.KeyPrefix, slot{member: m}).NotNull()
		}
		switch {
		case name == "key":
			return key
		case m.role.isMap():
			return s.inputsTerm(m)
		case m.form == entry:
			return s.element(m, key)
		}
		return s.eachValue(m)
	})
}

func (s *solver) resolve(reference *hclsyntax.ScopeTraversalExpr) (partial.Term, int) {
	b := s.blueprint
	address, steps := refs.AddressOf(reference.Traversal)
	switch kind, name, _ := strings.Cut(address, "."); {
	case b.variables[address] != nil:
		return s.once(address, func() partial.Term { return s.variableTerm(b.variables[address]) }), steps
	case kind == "local" && b.locals[name].Expr != nil:
		return s.once(address, func() partial.Term { return s.eval(nil, b.locals[name], nil).Evaluated() }), steps
	case b.roleAt[address] != nil:
		return s.once(address, func() partial.Term { return s.roleTerm(b.roleAt[address]) }), steps
	case address == "path.module" || kind == "module":
		return unmatchable, steps
	}
	return partial.Term{}, 0
}

func (s *solver) once(name string, value func() partial.Term) partial.Term {
	known, isStarted := s.terms[name]
	if !isStarted {
		s.terms[name] = nil
		known = new(value())
		s.terms[name] = known
	} else if known == nil {
		return unmatchable
	}
	return *known
}

// roleTerm gives what a role's address in the blueprint stands for in the user's code.
func (s *solver) roleTerm(r *role) partial.Term {
	object := func(m *Member) partial.Term {
		if m.repetition == nil {
			return partial.Resource(m.Resource.Address(), r.resource.Fields, "")
		}
		all := partial.Resource(m.Resource.Address(), r.resource.Fields, m.repetition.Name)
		switch {
		case m.KeepsKeys():
			return all
		case m.repetition.Name == "count":
			return partial.Index(all, partial.Key("count.index"))
		}
		return partial.Index(all, partial.Key("each.key"))
	}
	switch members := s.members.playing[r]; {
	case len(members) == 0 && !s.makesNone(r):
		return unmatchable
	case len(members) == 0 && !r.isKeyed():
		return partial.Tuple()
	case len(members) == 0 || members[0].form == entry:
		return s.mapTerm(members, object)
	case r.repetition == nil || members[0].KeepsKeys():
		return object(members[0])
	default:
		return partial.Tuple(object(members[0]))
	}
}

func (s *solver) mapTerm(entries []*Member, value func(*Member) partial.Term) partial.Term {
	items := map[string]partial.Term{}
	for _, m := range entries {
		key, hasKey := s.keys[m]
		if !hasKey {
			return unmatchable
		}
		items[key] = value(m)
	}
	return partial.Object(items)
}

func (s *solver) variableTerm(v *model.Variable) partial.Term {
	r := s.blueprint.roleOf[v.Field]
	switch members := s.members.playing[r]; {
	case s.argument != nil:
		return s.argument(v)
	case v.Declaration != nil:
		return s.declaredTerm(v)
	case v.IsCompanion:
		return unmatchable
	case r == nil:
		return s.inputTerm(s.members.primary(), v.Field)
	case len(members) == 0:
		return partial.Constant(v.Field.WithDefaults(v.Default))
	case members[0].form == entry && r.isMap():
		return s.mapTerm(members, s.inputsTerm)
	case members[0].form == mapped:
		return unmatchable
	case members[0].form == conditional:
		return s.ifExists(members[0], s.inputsTerm(members[0]), null)
	default:
		return s.inputsTerm(members[0])
	}
}

func (s *solver) declaredTerm(v *model.Variable) partial.Term {
	value, isSettled := s.solved[slot{field: v.Field}]
	if !isSettled {
		return s.unknown(unify.InputPrefix, slot{field: v.Field})
	}
	declared := v.Declaration
	fallback := partial.Constant(declared.Value(cty.NilVal))
	if value == nil {
		return fallback
	}
	code := parsedCode(value.Write(s.options.verbatim))
	if given := s.dir.Value(code.Expr); given.IsWhollyKnown() {
		if converted := declared.Value(given); converted.IsWhollyKnown() {
			return partial.Constant(converted)
		}
		return unmatchable
	}
	t := s.converted(code, conversion{declared.Type, declared.Defaults})
	if !v.Nullable() && !v.Required() {
		return partial.OrDefault(t, fallback)
	}
	return t
}

func (s *solver) isSettled(at slot) bool {
	_, isSettled := s.solved[at]
	return isSettled
}

func (s *solver) unknown(prefix string, at slot) partial.Term {
	if s.names[at] == "" {
		s.names[at] = fmt.Sprint(prefix, len(s.names))
		s.unknowns[s.names[at]] = at
	}
	return partial.Code(s.names[at])
}

// inputsTerm gives all of a member's inputs as one object.
func (s *solver) inputsTerm(m *Member) partial.Term {
	return s.objectTerm(m, m.role.inputFields())
}

func (s *solver) objectTerm(m *Member, fields []*model.Field) partial.Term {
	return partial.Record(model.InputNames(fields), func(name string) partial.Term {
		i := slices.IndexFunc(fields, func(field *model.Field) bool { return field.Name == name && field.IsInput() })
		return s.inputTerm(m, fields[i])
	})
}

// inputTerm gives the value of an input in a member's object, or for the primary that of a variable.
func (s *solver) inputTerm(m *Member, input *model.Field) partial.Term {
	holder, field := s.holderOf(m, input)
	if holder == nil {
		return s.freeTerm(slot{member: m, field: input})
	}
	m = holder
	in := m.reading.byField[field]
	switch at := (slot{member: m, field: field}); {
	case in == nil || in.isAbsent:
		return notPassed(field)
	case field.IsOpened():
		return s.objectTerm(m, input.Fields)
	case field.Binding.HoldsExpression:
		return unmatchable // The call may pass other values inside it than the resource has.
	case field.Binding.Written == nil && field.Binding.Expressions != nil:
		equations := m.reading.equations
		return s.ruleInput(m, equations[slices.IndexFunc(equations, func(e equation) bool { return e.field == field })])
	case isSlot(field) && !s.isSettled(at):
		return s.unknown(unify.InputPrefix, at)
	}
	t := s.passed(field, s.valueOf(m, in, s.options.verbatim))
	isOwn := !isSlot(field) || isOwnValue(s.solved[slot{member: m, field: field}])
	if isOwn && in.expr != nil && !tfexpr.IsNull(in.expr) && s.isNeverEmpty(m, in.path, field, in.expr) {
		return t.NotNull()
	}
	return t
}

// freeTerm is for an input that reaches no argument of a member's but through the blueprint's code.
func (s *solver) freeTerm(at slot) partial.Term {
	if s.isSettled(at) || at.field.IsOpened() || s.hasDefaults && at.field.Role != model.Required {
		return s.passed(at.field, s.solved[at].Write(s.options.verbatim))
	}
	return s.unknown(unify.InputPrefix, at)
}

// valueOf gives the code that a call passes for an input that is not an opened block, or "".
func (s *solver) valueOf(m *Member, in *input, codeAt func(hcl.Range) string) string {
	if value := s.solved[slot{member: m, field: in.field}]; isSlot(in.field) && !isOwnValue(value) {
		return value.Write(codeAt)
	}
	return in.entry.Value
}

// passed gives the value of a generated variable, or of a key in one, as the module sees it.
func (s *solver) passed(field *model.Field, text string) partial.Term {
	code := parsedCode(text)
	if code.Expr == nil {
		return notPassed(field)
	}
	if own := s.dir.Value(code.Expr); own.IsWhollyKnown() && field.WithDefaults(own).IsWhollyKnown() {
		return partial.Constant(field.WithDefaults(own))
	}
	t := s.converted(code, conversionTo(field))
	if field.HasDefault() {
		return partial.OrDefault(t, notPassed(field))
	}
	return t
}

func notPassed(field *model.Field) partial.Term {
	if field.Value != cty.NilVal && !field.IsInput() {
		return partial.Constant(field.Value)
	}
	return partial.Constant(field.WithDefaults(cty.NilVal))
}

// ownTerm stands for the user's code, or for its value where the files alone decide that.
func (s *solver) ownTerm(text string) partial.Term {
	code := parsedCode(text)
	if code.Expr == nil {
		return unmatchable
	}
	if value := s.dir.Value(code.Expr); value.IsWhollyKnown() {
		return partial.Constant(value)
	}
	keep := func(*hclsyntax.ScopeTraversalExpr) (partial.Term, int) { return partial.Term{}, 0 }
	scope := partial.Scope{Source: code.File, Work: s.work, Caller: s.knowledgeOf, Resolve: keep}
	return scope.Eval(code.Expr)
}

// knowledgeOf adds the types of resources' attributes and of converted inputs to what the directory tells. The partial
// evaluator decides a conditional only if it knows the types of both branches.
func (s *solver) knowledgeOf(expr hcl.Expression) (sample cty.Value, notNull bool) {
	sample, notNull = partial.KnowledgeOf(s.dir)(expr)
	ty := cty.DynamicPseudoType
	if c, isMarker := s.conversionIn(expr); isMarker {
		ty = c.to
	} else if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); isReference {
		ty = s.options.typeOf(expr)
	}
	if sample.Type() == cty.DynamicPseudoType && ty.IsPrimitiveType() {
		return cty.UnknownVal(ty), notNull
	}
	return sample, notNull
}
