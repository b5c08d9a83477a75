package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// fit works out the inputs with which a blueprint makes just its members. It guesses them from the arguments
// that the blueprint writes, then puts them into the blueprint's code and compares that with the user's.
type fit struct {
	*planner
	*blueprint
	members []*member
	// solved holds the inputs that are settled. An empty one is left out of the call.
	solved map[slot]unify.Snippet
	// unknowns holds the others, by the name that stands for each in code.
	unknowns map[string]slot
	// terms holds variables and locals until another input is settled. A nil one is being worked out.
	terms map[string]*partial.Term
	work  *partial.Work

	differences map[*member][]Difference
	refusals    map[*member]*Refusal
	// missing holds the roles that nothing plays, and that the call would make.
	missing []*role
}

// slot is an input that only the blueprint's code reads: a declared variable, which has no member, a
// field that the blueprint writes or a set rule wraps, or, with no field, a member's key in its map.
type slot struct {
	member *member
	field  *model.Field
	// place is that of the value which a set rule has to make. A field inside a list has several.
	place hcl.Range
}

func (p *planner) matcher() unify.Matcher { return unify.Matcher{Directory: p.Module} }

func (p *planner) solve(b *blueprint, members []*member) *fit {
	f := &fit{
		planner: p, blueprint: b, members: members, work: &partial.Work{},
		solved: map[slot]unify.Snippet{}, unknowns: map[string]slot{}, terms: map[string]*partial.Term{},
		differences: map[*member][]Difference{}, refusals: map[*member]*Refusal{},
	}
	for _, settleRest := range []func(){f.takeDefaults, f.nameKeys, f.passOwnValues} {
		for f.guess() {
		}
		settleRest()
	}
	f.compare()
	return f
}

func (f *fit) settle(s slot, value unify.Snippet) {
	if _, isSettled := f.solved[s]; !isSettled {
		f.solved[s] = value
		clear(f.terms)
	}
}

// guess reports whether it has settled an input.
func (f *fit) guess() bool {
	before := len(f.solved)
	try := func(m *member, e equation) {
		pattern := f.pattern(m, e)
		if pattern == nil || e.target.Expr == nil {
			return
		}
		for _, guess := range f.matcherFor(m).Guess(pattern, e.target.Expr) {
			if value, ok := f.usable(f.unknowns[guess.Unknown], guess.Value, m, e.target); ok {
				f.settle(f.unknowns[guess.Unknown], value)
			}
		}
	}
	for _, m := range f.members {
		for _, e := range f.expand(m).equations {
			try(m, e)
		}
	}
	for _, r := range f.roles {
		if e, ok := f.absence(r); ok && e.written.Expr != nil {
			try(nil, e)
		}
	}
	return len(f.solved) > before
}

// usable reports whether a guess means in the call what it meant where it was found.
func (f *fit) usable(s slot, guess unify.Snippet, from *member, target tfexpr.Code) (value unify.Snippet, ok bool) {
	if guess == nil {
		// For such a variable, null is not the same as no argument.
		if v := f.declared(s); v != nil && v.Nullable() && model.IsPresent(v.Default) {
			return unify.Snippet{{Text: "null"}}, true
		}
		return nil, s.field != nil && s.field.Role != model.Required
	}
	isPlain := false
	for _, piece := range guess {
		// Later edits to references do not reach code that stands in no file.
		if piece.Text == "" && piece.Place.Filename == "" {
			piece.Text, isPlain = string(piece.Place.SliceBytes(target.File)), true
		}
		value = append(value, piece)
	}
	code := parsedCode(value.Write(f.verbatim))
	if code.Expr == nil || s.field == nil {
		return value, code.Expr != nil && f.isFreeKey(s.member, f.Value(code.Expr))
	}
	isOwn := from == nil || s.member == from
	return value, !slices.ContainsFunc(code.Expr.Variables(), func(reference hcl.Traversal) bool {
		switch address, _ := refs.AddressOf(reference); reference.RootName() {
		case "var", "local", "path", "terraform":
			return false
		case "each", "count":
			return from == nil || !isOwn && (from.keepsKeys() || from.overPrimary)
		default:
			// What a member reads may exist only where the member does.
			return isPlain || f.Blocks[address] == nil || !isOwn && from.keepsKeys()
		}
	})
}

func (f *fit) verbatim(place hcl.Range) string {
	return string(place.SliceBytes(f.fileOf(place).Bytes))
}

// declared gives the variable if the slot is one that a person wrote.
func (f *fit) declared(s slot) *model.Variable {
	if s.member != nil {
		return nil
	}
	return f.Variables[slices.IndexFunc(f.Variables, func(v *model.Variable) bool { return v.Field == s.field })]
}

func (f *fit) takeDefaults() {
	for _, v := range f.Variables {
		if v.Declaration != nil && !v.Required() {
			f.settle(slot{field: v.Field}, nil)
		}
	}
}

// nameKeys gives each entry whose key is free to choose the resource's name, less what it repeats of the call.
func (f *fit) nameKeys() {
	for _, m := range f.members {
		if m.form != mapEntry {
			continue
		}
		short := strings.TrimPrefix(strings.TrimPrefix(m.Name, f.members[0].Name+"_"), m.role.Inputs.Name+"_")
		key := cmp.Or(short, m.Name)
		for i := 2; !f.isFreeKey(m, cty.StringVal(key)); i++ {
			key = fmt.Sprint(short, "_", i)
		}
		f.settle(slot{member: m}, unify.Snippet{{Text: tfexpr.Quote(key)}})
	}
}

func (f *fit) isFreeKey(m *member, key cty.Value) bool {
	return key.IsKnown() && key.Type() == cty.String && !key.IsNull() && !slices.ContainsFunc(f.members, func(other *member) bool {
		taken, has := f.keyOf(other)
		return has && other != m && other.role == m.role && taken == key.AsString()
	})
}

// keyOf gives the key of a map's entry, once that is settled.
func (f *fit) keyOf(m *member) (key string, isSettled bool) {
	value, isSettled := f.solved[slot{member: m}]
	if !isSettled {
		return "", false
	}
	return f.Value(parsedCode(value.Write(f.verbatim)).Expr).AsString(), true
}

// ownValue stands for the text that a member has for a field.
var ownValue = unify.Snippet{{Text: "own"}}

func isOwnValue(value unify.Snippet) bool { return len(value) == 1 && &value[0] == &ownValue[0] }

// passOwnValues gives an input the value of its own argument, which is right wherever the blueprint's code hands it on.
func (f *fit) passOwnValues() {
	var pass func(m *member, inputs []*input)
	pass = func(m *member, inputs []*input) {
		for _, in := range inputs {
			if pass(m, in.inner); isSlot(in.field) {
				f.settle(slot{member: m, field: in.field}, ownValue)
			}
		}
	}
	for _, m := range f.members {
		pass(m, m.inputs)
		for _, e := range m.equations {
			if s, ok := e.ruledInput(m); ok {
				f.settle(s, ownValue)
			}
		}
	}
}

func isSlot(field *model.Field) bool {
	return field != nil && field.IsInput() && field.Binding.Written != nil && !field.IsOpened()
}
