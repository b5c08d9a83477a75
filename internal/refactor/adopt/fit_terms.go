package adopt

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

// pattern writes the blueprint's side of an equation in the user's names. It is nil if that gives no expression.
func (f *fit) pattern(m *member, e equation) hcl.Expression {
	pen := partial.Printer{Work: f.work}
	if m != nil && m.form == conditional && e.field != nil {
		pen = pen.Assuming(partial.If(f.ownTerm(f.verbatim(m.choice.Condition.Range())), partial.Constant(cty.BoolVal(f.isMadeIfTrue(m))), partial.Constant(cty.BoolVal(!f.isMadeIfTrue(m)))))
	}
	if code := parsedCode(pen.Write(f.term(m, e))); code.Expr != nil {
		return code.Expr
	}
	return nil
}

func (f *fit) isMadeIfTrue(m *member) bool { return isOne(f.Value(m.choice.TrueResult)) }

// term evaluates the blueprint's side of an equation, with the field's set rules around it.
func (f *fit) term(m *member, e equation) (t partial.Term) {
	switch {
	case e.written.Expr != nil:
		scope := f.scope(m, e.written.File)
		for name, element := range e.iterators {
			scope = scope.With(name, element)
		}
		t = scope.Eval(e.written.Expr)
	default:
		t = f.beforeRules(m, e)
	}
	if e.field == nil {
		return t
	}
	for _, rule := range e.field.Binding.Expressions {
		values := map[string]partial.Term{}
		code := parsedCode(rule.Fill(func(s model.Slot) string {
			name := fmt.Sprint("tfmodgen_slot_", len(values))
			if values[name] = t; s.Path != nil {
				values[name] = f.given(m, s.Path)
			}
			return name
		}))
		if code.Expr == nil {
			return unmatchable
		}
		scope := f.scope(m, code.File)
		for name, value := range values {
			scope = scope.With(name, value)
		}
		t = scope.Eval(code.Expr)
	}
	return t
}

// beforeRules gives what the first set rule of a field takes, where the blueprint does not write the field.
func (f *fit) beforeRules(m *member, e equation) partial.Term {
	s, isSlot := e.ruledInput(m)
	switch value, isSettled := f.solved[s]; {
	case !e.field.IsInput() || e.target.Expr == nil:
		return notPassed(e.field)
	case !isSlot || isOwnValue(value):
		return f.passed(e.field, e.target.String())
	case !isSettled:
		return f.unknown(unify.InputPrefix, s)
	default:
		return f.passed(e.field, value.Write(f.verbatim))
	}
}

// given is a field's value before any set rule, as a rule reads it.
func (f *fit) given(m *member, path model.Path) partial.Term {
	t := f.objectTerm(m, m.role.Fields, m.inputs)
	for _, field := range path {
		switch written := field.Binding.Written; {
		case written != nil && written.Expr != nil:
			t = f.scope(m, written.File).Eval(written.Expr)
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

// scope evaluates the blueprint's code, inside a member's role or, with none, outside any resource.
func (f *fit) scope(m *member, file []byte) partial.Scope {
	scope := partial.Scope{Source: file, Work: f.work, Resolve: f.resolve}
	switch {
	case m == nil:
		return scope
	case m.role.isMap():
		key := partial.Key("each.key")
		if m.form == mapEntry {
			key = f.keyTerm(m)
		}
		return scope.With("each", partial.Object(map[string]partial.Term{"key": key, "value": f.objectTerm(m, m.role.Fields, m.inputs)}))
	case !m.keepsKeys():
		return scope.With("count", partial.Object(map[string]partial.Term{"index": partial.Constant(cty.Zero)}))
	}
	return scope
}

func (f *fit) resolve(reference *hclsyntax.ScopeTraversalExpr) (partial.Term, int) {
	address, steps := refs.AddressOf(reference.Traversal)
	switch kind, name, _ := strings.Cut(address, "."); {
	case kind == "var" && f.Variable(name) != nil:
		return f.once(address, func() partial.Term { return f.variableTerm(f.Variable(name)) }), steps
	case kind == "local" && f.locals[name].Expr != nil:
		return f.once(address, func() partial.Term { return f.scope(nil, f.locals[name].File).Eval(f.locals[name].Expr).Evaluated() }), steps
	case f.roleAt[address] != nil:
		return f.roleTerm(f.roleAt[address]), steps
	case address == "path.module" || kind == "module":
		return unmatchable, steps
	}
	return partial.Term{}, 0
}

func (f *fit) once(address string, value func() partial.Term) partial.Term {
	known, isStarted := f.terms[address]
	if !isStarted {
		f.terms[address] = nil
		known = new(value())
		f.terms[address] = known
	} else if known == nil {
		return unmatchable
	}
	return *known
}

func (f *fit) playing(r *role) []*member {
	return slices.DeleteFunc(slices.Clone(f.members), func(m *member) bool { return m.role != r })
}

// roleTerm gives what a resource's address in the blueprint stands for in the user's code.
func (f *fit) roleTerm(r *role) partial.Term {
	object := func(m *member) partial.Term {
		repetition := refs.Repetition(&m.Block)
		if repetition == nil {
			return partial.Resource(m.Address(), r.Fields, "")
		}
		all := partial.Resource(m.Address(), r.Fields, repetition.Name)
		if m.keepsKeys() {
			return all
		}
		return partial.Index(all, partial.Key(map[string]string{"count": "count.index", "for_each": "each.key"}[repetition.Name]))
	}
	switch members := f.playing(r); {
	case len(members) == 0 && r.Instances == model.One:
		return unmatchable
	case len(members) == 0 && r.Instances != model.Keyed:
		return partial.Tuple()
	case len(members) == 0 || members[0].form == mapEntry:
		return f.mapTerm(members, object)
	case r.Instances == model.One || members[0].keepsKeys():
		return object(members[0])
	default:
		return partial.Tuple(object(members[0]))
	}
}

func (f *fit) mapTerm(entries []*member, value func(*member) partial.Term) partial.Term {
	items := map[string]partial.Term{}
	for _, m := range entries {
		key, isSettled := f.keyOf(m)
		if !isSettled {
			return unmatchable
		}
		items[key] = value(m)
	}
	return partial.Object(items)
}

func (f *fit) variableTerm(v *model.Variable) partial.Term {
	if v.Declaration != nil {
		return f.declaredTerm(v)
	}
	i := slices.IndexFunc(f.roles, func(r *role) bool { return r.Inputs == v.Field })
	if v.IsCompanion {
		return unmatchable
	} else if i < 0 {
		return f.inputTerm(f.members[0], v.Field, f.members[0].inputs)
	}
	object := func(m *member) partial.Term { return f.objectTerm(m, m.role.Fields, m.inputs) }
	members, none := f.playing(f.roles[i]), partial.Constant(cty.NullVal(cty.DynamicPseudoType))
	switch {
	case len(members) == 0:
		return partial.Constant(v.Field.WithDefaults(v.Default))
	case members[0].form == mapEntry:
		return f.mapTerm(members, object)
	case members[0].form == mapped:
		return unmatchable
	case members[0].form != conditional:
		return object(members[0])
	}
	test := f.ownTerm(f.verbatim(members[0].choice.Condition.Range()))
	if f.isMadeIfTrue(members[0]) {
		return partial.If(test, object(members[0]), none)
	}
	return partial.If(test, none, object(members[0]))
}

// declaredTerm also makes the conversion of the variable's type, which can drop attributes or reorder a list.
func (f *fit) declaredTerm(v *model.Variable) partial.Term {
	value, isSettled := f.solved[slot{field: v.Field}]
	if !isSettled {
		return f.unknown(unify.InputPrefix, slot{field: v.Field})
	}
	t := partial.Constant(v.Default)
	if value != nil {
		if t = f.ownTerm(value.Write(f.verbatim)); !v.Nullable() && !v.Required() {
			t = partial.OrDefault(t, partial.Constant(v.Default))
		}
	}
	declaration, _ := tfexpr.ParseConfig([]byte(v.Declaration.Text+"\n"), v.Name)
	if ty := declaration.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["type"]; ty != nil {
		constraint, _ := partial.ParseConstraint(ty.Expr) // gen has read it.
		return constraint.Convert(t)
	}
	return t
}

func (f *fit) unknown(prefix string, s slot) partial.Term {
	for name, known := range f.unknowns {
		if known == s {
			return partial.Code(name)
		}
	}
	name := fmt.Sprint(prefix, len(f.unknowns))
	f.unknowns[name] = s
	return partial.Code(name)
}

func (f *fit) keyTerm(m *member) partial.Term {
	if key, isSettled := f.keyOf(m); isSettled {
		return partial.String(key)
	}
	return f.unknown(unify.KeyPrefix, slot{member: m}).NotNull()
}

func (f *fit) objectTerm(m *member, fields []*model.Field, inputs []*input) partial.Term {
	return partial.Record(model.InputNames(fields), func(name string) partial.Term { return f.inputTerm(m, model.Find(fields, name), inputs) })
}

func (f *fit) inputTerm(m *member, field *model.Field, among []*input) partial.Term {
	i := slices.IndexFunc(among, func(in *input) bool { return in.field == field })
	switch _, isSettled := f.solved[slot{member: m, field: field}]; {
	case i < 0:
		return notPassed(field)
	case field.IsOpened():
		return f.objectTerm(m, field.Fields, among[i].inner)
	case field.Binding.HoldsExpression:
		return unmatchable // The call may pass other values inside it than the resource has.
	case field.Binding.Written == nil && field.Binding.Expressions != nil:
		return f.beforeRules(m, m.equations[slices.IndexFunc(m.equations, func(e equation) bool { return e.field == field })])
	case isSlot(field) && !isSettled:
		return f.unknown(unify.InputPrefix, slot{member: m, field: field})
	}
	return f.passed(field, f.valueOf(m, among[i], f.verbatim))
}

// valueOf gives the code that a call passes for an input that is not opened, or "".
func (f *fit) valueOf(m *member, in *input, codeAt func(hcl.Range) string) string {
	if value := f.solved[slot{member: m, field: in.field}]; isSlot(in.field) && !isOwnValue(value) {
		return value.Write(codeAt)
	}
	return in.value
}

// passed gives a generated variable's value as the module sees it.
func (f *fit) passed(field *model.Field, text string) partial.Term {
	code := parsedCode(text)
	if code.Expr == nil {
		return notPassed(field)
	}
	if own := f.Value(code.Expr); own.IsWhollyKnown() && field.WithDefaults(own).IsWhollyKnown() {
		return partial.Constant(field.WithDefaults(own))
	}
	if field.HasDefault() {
		return partial.OrDefault(f.ownTerm(text), notPassed(field))
	}
	return f.ownTerm(text)
}

func notPassed(field *model.Field) partial.Term {
	if field.Value != cty.NilVal && !field.IsInput() {
		return partial.Constant(field.Value)
	}
	return partial.Constant(field.WithDefaults(cty.NilVal))
}

// ownTerm stands for the user's code, or for its value where the files alone decide that.
func (f *fit) ownTerm(text string) partial.Term {
	code := parsedCode(text)
	if value := f.Value(code.Expr); value.IsWhollyKnown() {
		return partial.Constant(value)
	}
	keep := func(*hclsyntax.ScopeTraversalExpr) (partial.Term, int) { return partial.Term{}, 0 }
	return partial.Scope{Source: code.File, Work: f.work, Caller: partial.KnowledgeOf(f.planner.Module), Resolve: keep}.Eval(code.Expr)
}
