package group

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/refactor/unify"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// solver works out the inputs with which a blueprint makes just the members.
type solver struct {
	options   *Options
	dir       *refs.Module
	blueprint *Blueprint
	members   *roster
	// solved holds the inputs that are settled. The call leaves out one that is nil.
	solved map[slot]unify.Snippet
	// unknowns and names translate between an open slot and the name that stands for it in patterns.
	unknowns map[string]slot
	names    map[slot]string
	// keys holds the key of each entry, once that is settled, and keyHolders the reverse.
	keys       map[*Member]string
	keyHolders map[roleKey]*Member
	// terms caches variables, locals and roles for one round of guesses. A nil one is being worked out.
	terms       map[string]*partial.Term
	conversions []conversion
	work        *partial.Work
	// hasDefaults is set once the optional inputs that nothing has settled are left out.
	hasDefaults bool
	// argument, if set, gives the values of all variables. It is for a blueprint that another one calls.
	argument func(*model.Variable) partial.Term
}

// slot is a value that the solver has to find, since the blueprint's code stands between it and the resource:
//
//   - with no member, a declared variable;
//   - with no field, the key of an entry;
//   - with isElement, an entry's element of a declared collection, or one attribute of that;
//   - otherwise, the input for an argument that the blueprint writes or a set rule wraps, or one that only the
//     blueprint's code reads.
type slot struct {
	member *Member
	field  *model.Field
	// place is that of the value which a set rule has to make. A field inside a list has several.
	place     hcl.Range
	isElement bool
	attribute string
}

func newSolver(options *Options, b *Blueprint, members *roster) *solver {
	return &solver{
		options: options, dir: options.Dir, blueprint: b, members: members, work: &partial.Work{},
		solved: map[slot]unify.Snippet{}, unknowns: map[string]slot{}, names: map[slot]string{},
		keys: map[*Member]string{}, keyHolders: map[roleKey]*Member{}, terms: map[string]*partial.Term{},
	}
}

// solve first takes what the code shows, and then makes the choices that are free, from the safest on. After each it
// guesses again. It also looks for inputs that switch off the absent roles.
func (s *solver) solve(absent []*role) {
	for _, m := range s.members.all {
		if m.further != nil {
			m.setFurther(s.options, nil)
		}
	}
	guessed, hadDefaults := -1, false
	for _, choose := range []func(){
		func() { s.takeDefaults(absent) }, s.nameKeysThatAreRead, s.nameKeys, s.collectEntries, s.passOwnValues,
	} {
		for guessed < len(s.solved) || hadDefaults != s.hasDefaults {
			hadDefaults = s.hasDefaults
			guessed = len(s.solved)
			clear(s.terms)
			s.guess(absent)
		}
		choose()
	}
	clear(s.terms)
	s.splitBlocks()
	if !s.options.AllowChanges {
		s.passStoredValues()
	}
}

func (s *solver) settle(at slot, value unify.Snippet) {
	if _, isSettled := s.solved[at]; isSettled {
		return
	}
	s.solved[at] = value
	if at.field == nil {
		key := s.dir.Value(parsedCode(value.Write(s.options.verbatim)).Expr).AsString()
		s.keys[at.member], s.keyHolders[roleKey{at.member.role, key}] = key, at.member
	}
}

func (s *solver) guess(absent []*role) {
	for _, m := range s.members.all {
		for _, e := range s.expand(m).equations {
			s.tryWithoutInput(m, e)
			// While a key is open, the pattern of a look-up lists all the role's entries, which is slow to write.
			if keys, _ := s.keyEquations(m, e); !slices.ContainsFunc(keys, func(e equation) bool { return s.guessFrom(m, e) }) {
				s.guessFrom(m, e)
			}
		}
	}
	for _, r := range absent {
		if r.repetition != nil && r.collection == nil {
			s.guessFrom(nil, r.absence())
		}
	}
}

// tryWithoutInput leaves out the input of a set rule, such as shared tags, if the rule makes the value by itself.
func (s *solver) tryWithoutInput(m *Member, e equation) {
	at, isRuled := e.ruledInput(m)
	if !isRuled || s.isSettled(at) || e.field.Role == model.Required {
		return
	}
	s.solved[at] = nil
	if !s.isSame(m, e) {
		delete(s.solved, at)
	}
}

// guessFrom settles what one equation shows. It reports whether the equation had unknowns.
func (s *solver) guessFrom(m *Member, e equation) bool {
	pattern := s.pattern(m, e)
	if pattern == nil || e.target.Expr == nil {
		return false
	}
	for _, guess := range s.matcher(m).Guess(pattern, e.target.Expr) {
		at := s.unknowns[guess.Unknown]
		if value, ok := s.usable(at, guess.Value, m, e.target); ok {
			s.settle(at, value)
		}
	}
	return unify.Unknowns(pattern) != nil
}

func (o *Options) matcher() unify.Matcher { return unify.Matcher{Directory: o.Dir, Alias: o.alias} }

func (s *solver) matcher(m *Member) unify.Matcher {
	matcher := s.options.matcher()
	if m != nil && m.overPrimary {
		matcher.EachValue, _ = tfexpr.Parse(s.members.primary().Resource.Address() + "[each.key]")
	}
	return matcher
}

// usable reports whether a guess would mean in the call what it means in the member where it was found.
func (s *solver) usable(at slot, guess unify.Snippet, from *Member, target tfexpr.Code) (value unify.Snippet, ok bool) {
	declared := s.blueprint.declaredAt(at)
	switch {
	case declared != nil && s.isCollected(declared):
		return nil, false
	case guess == nil && declared != nil && declared.Nullable() && model.IsPresent(declared.Default):
		// Leaving such a variable out would give its default, and not null.
		return unify.Snippet{{Text: "null"}}, true
	case guess == nil:
		return nil, at.isElement || at.field != nil && at.field.Role != model.Required
	}
	isOutsideFiles := false
	for _, piece := range guess {
		if piece.Text == "" && piece.Place.Filename == "" {
			piece.Text, isOutsideFiles = string(piece.Place.SliceBytes(target.File)), true
		}
		value = append(value, piece)
	}
	code := parsedCode(value.Write(s.options.verbatim))
	if code.Expr == nil || at.field == nil {
		return value, code.Expr != nil && s.isFreeKey(at.member, s.dir.Value(code.Expr))
	}
	leavesMember := from != nil && at.member != from
	return value, !slices.ContainsFunc(code.Expr.Variables(), func(reference hcl.Traversal) bool {
		switch address, _ := refs.AddressOf(reference); reference.RootName() {
		case "var", "local", "path", "terraform":
			return false
		case "each", "count":
			return from == nil || leavesMember && (from.KeepsKeys() || from.overPrimary)
		default:
			// A reference is rewritten when its resource moves, but only in code that stands in a file. And what a
			// repeated member reads may exist only where that member does.
			return isOutsideFiles || s.dir.Blocks[address] == nil || leavesMember && from.KeepsKeys()
		}
	})
}

// declaredAt gives the variable if the slot is one that a person wrote.
func (b *Blueprint) declaredAt(at slot) *model.Variable {
	if at.member != nil {
		return nil
	}
	return b.declaredAs[at.field]
}

// takeDefaults leaves out the optional variables, but empties a collection that would make an absent role.
func (s *solver) takeDefaults(absent []*role) {
	s.hasDefaults = true
	for _, r := range absent {
		if v := r.collection; v != nil && !s.isCollected(v) {
			s.settle(slot{field: v.Field}, collectionOf(v, nil))
		}
	}
	for _, v := range s.blueprint.declared {
		if !v.Required() && !s.isCollected(v) {
			s.settle(slot{field: v.Field}, nil)
		}
	}
}

// ownValue stands for the code that a member has for the field itself.
var ownValue = unify.Snippet{{Text: "own"}}

func isOwnValue(value unify.Snippet) bool { return len(value) == 1 && &value[0] == &ownValue[0] }

// passOwnValues gives each open input the value of its own argument, which is right if the blueprint only hands it on.
func (s *solver) passOwnValues() {
	var pass func(m *Member, inputs []*input)
	pass = func(m *Member, inputs []*input) {
		for _, in := range inputs {
			pass(m, in.inner)
			if isSlot(in.field) {
				s.settle(slot{member: m, field: in.field}, ownValue)
			}
		}
	}
	for _, m := range s.members.all {
		pass(m, m.reading.inputs)
		for _, e := range m.reading.equations {
			if at, ok := e.ruledInput(m); ok {
				s.settle(at, ownValue)
			}
		}
	}
}

// passStoredValues is for an argument that a member leaves out, and that the blueprint would set to another value than
// the provider chose. The call passes the provider's, if that keeps it.
func (s *solver) passStoredValues() {
	for _, m := range s.members.all {
		for _, e := range m.reading.equations {
			if !isSlot(e.field) || !tfexpr.IsNull(e.target.Expr) {
				continue
			}
			literal := storedLiteral(e.field, s.options.storedValue(m.Resource, e.path))
			if literal == "" || s.isSame(m, e) {
				continue
			}
			at := slot{member: m, field: e.field}
			earlier := s.solved[at]
			s.solved[at] = unify.Snippet{{Text: literal}}
			clear(s.terms)
			if !s.isSame(m, e) {
				s.solved[at] = earlier
				clear(s.terms)
			}
		}
	}
}

func isSlot(field *model.Field) bool {
	return field != nil && field.IsInput() && field.Binding.Written != nil && !field.IsOpened()
}
