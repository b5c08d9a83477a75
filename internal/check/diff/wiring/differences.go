package wiring

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// Difference is a place where the two modules may give a provider something else, for the same call.
type Difference struct {
	Pair *Pair
	// Argument is a path in the resource. If it is "", Old and New are the rounds of the resource itself.
	Argument string
	Old, New *term.Term
	// Rounds is how often the place is there.
	Rounds *term.Term
}

func (m *Mapping) findDifferences() {
	b := m.table
	for _, pair := range m.Pairs {
		old, now := m.rounds(pair)
		if !b.Same(old, now) && pair.Resource().HasState {
			m.Differences = append(m.Differences, &Difference{Pair: pair, Old: old, New: now, Rounds: b.Once})
		}
		if pair.Old != nil && pair.New != nil && now != b.Never {
			m.compare(Difference{Pair: pair, Old: m.old(pair.Old.Body), New: m.atOldKeys(pair), Rounds: old})
		}
	}
}

// atOldKeys gives the new body of the instance that has the old key. Without it, another count would change all that
// reads count.index.
func (m *Mapping) atOldKeys(pair *Pair) *term.Term {
	keys := map[*term.Term]*term.Term{}
	for i, repeat := range pair.New.repeated() {
		if key := m.now(repeat.Key); pair.KeepsKind() && key.Op == term.Position {
			keys[key] = m.old(pair.Old.repeated()[i].Key)
		}
	}
	return m.table.Rewriter(func(t *term.Term) *term.Term { return keys[t] })(m.now(pair.New.Body))
}

// rounds gives those of a resource before and after.
func (m *Mapping) rounds(pair *Pair) (old, now *term.Term) {
	old, now = m.table.Never, m.table.Never
	if pair.Old != nil {
		old = m.old(roundsOf(m.table, pair.Old.Repeats))
	}
	if pair.New != nil {
		now = m.now(roundsOf(m.table, pair.New.Repeats))
	}
	return old, now
}

// compare narrows a difference down to the arguments that make it.
func (m *Mapping) compare(d Difference) {
	b := m.table
	if b.Same(d.Old, d.New) || d.Rounds == b.Never {
		return
	}
	oldRounds, oldBody := b.AsLoop(d.Old)
	newRounds, newBody := b.AsLoop(d.New)
	inner := d
	switch {
	case d.Old.Op == term.Object && d.New.Op == term.Object:
		for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Old.Keys, d.New.Keys)))) {
			inner.Argument = strings.TrimPrefix(d.Argument+"."+name, ".")
			inner.Old, inner.New = b.AttributeOrNull(d.Old, name), b.AttributeOrNull(d.New, name)
			m.compare(inner)
		}
	case d.Old.Op == term.Blocks && d.New.Op == term.Blocks && len(d.Old.Args) == len(d.New.Args):
		for i := range d.Old.Args {
			inner.Old, inner.New = d.Old.Args[i], d.New.Args[i]
			m.compare(inner)
		}
	case oldRounds != nil && newRounds != nil && d.Old.Op == d.New.Op && b.Same(oldRounds, newRounds) &&
		slices.Equal(keyOfMap(d.Old), keyOfMap(d.New)):
		inner.Old, inner.New, inner.Rounds = oldBody, newBody, b.Call("nested", d.Rounds, oldRounds)
		m.compare(inner)
	default:
		m.Differences = append(m.Differences, &d)
	}
}

func keyOfMap(t *term.Term) []*term.Term { return t.Args[min(2, len(t.Args)):] }

// IsOfInputs reports whether a difference comes only from inputs that were removed, or are new and required. Their own
// changes tell of it.
func (m *Mapping) IsOfInputs(d *Difference) bool {
	unset := m.table.Rewriter(func(t *term.Term) *term.Term {
		if path := m.Old.Path(t.Field); path != nil && m.Inputs.To[t.Field] == nil {
			if t.Field.Role == model.Required {
				return nil
			}
			return constantOf(m.table, t, []cty.Value{t.Field.Default()})
		}
		return nil
	})
	isRequired := func(t *term.Term) bool {
		return t.Op == term.Input && t.Field.Role == model.Required && m.Inputs.To[t.Field] == nil
	}
	return m.table.Same(unset(d.Old), unset(d.New)) || isRequired(d.New) && d.Old.IsNull() ||
		isRequired(d.Old) && d.New.IsNull()
}

// IsAlways reports whether rounds are exactly one, whatever the call passes.
func (m *Mapping) IsAlways(rounds *term.Term) bool { return rounds == m.table.Once }

// Fallbacks spells what an output gives where its value cannot be read, if that is all that has changed.
func (m *Mapping) Fallbacks(old *model.Field) (before, after string) {
	x, y := m.old(m.Old.terms[old]), m.now(m.New.terms[m.Outputs.To[old]])
	last := len(x.Args) - 1
	if x.IsCall("try") && y.IsCall("try") && slices.Equal(x.Args[:last], y.Args[:len(y.Args)-1]) {
		return m.Spell(x.Args[last]), m.Spell(y.Args[last])
	}
	return "", ""
}

// Spell gives a term as it could be written, if it is short. Else it gives "".
func (m *Mapping) Spell(t *term.Term) string {
	if value, isConstant := t.Value(); isConstant {
		return SpellValue(value)
	}
	if path := m.Old.Path(t.Field); t.Op == term.Input && path != nil {
		return "var." + path.String()
	}
	return ""
}

// SpellValue gives a value on one line, if it is short. Else it gives "".
func SpellValue(value cty.Value) string {
	const longest = 60
	if text := tfexpr.Literal(value); len(text) <= longest {
		return strings.NewReplacer("{\n  ", "{ ", "\n}", " }", "\n  ", ", ").Replace(text)
	}
	return ""
}

func (m *Mapping) compareConditions() {
	restate := func(conditions []Condition, restate func(*term.Term) *term.Term) (kept []Condition) {
		for _, condition := range conditions {
			condition.Test, condition.Rounds = restate(condition.Test), restate(condition.Rounds)
			if condition.Test != m.table.Constant(cty.True) && condition.Rounds != m.table.Never {
				kept = append(kept, condition)
			}
		}
		return kept
	}
	without := func(conditions, others []Condition) []Condition {
		return slices.DeleteFunc(slices.Clone(conditions), func(c Condition) bool {
			return slices.ContainsFunc(others, func(other Condition) bool { return m.table.Same(c.Test, other.Test) })
		})
	}
	old, now := restate(m.Old.Conditions, m.old), restate(m.New.Conditions, m.now)
	m.Dropped, m.Added = without(old, now), without(now, old)
}

// DefaultChanges reports whether an old input that a call leaves out gets another value from the new module.
// Keys that its default leaves out have defaults of their own.
func (m *Mapping) DefaultChanges(old *model.Field) bool {
	now := m.Inputs.To[old]
	if now == nil || old.Role == model.Required || now.Role == model.Required {
		return false
	}
	if old.Shape == model.Plain || now.Shape == model.Plain {
		return m.table.Constant(asType(old.Default(), now)) != m.table.Constant(now.Default())
	}
	before, after := map[defaultPlace]*term.Term{}, map[defaultPlace]*term.Term{}
	m.flatten(before, old, old.Default(), "", func(field *model.Field) *model.Field { return m.Inputs.To[field] })
	m.flatten(after, now, now.Default(), "", func(field *model.Field) *model.Field { return field })
	return !maps.Equal(before, after)
}

// defaultPlace is a new field, in the elements that keys lead to.
type defaultPlace struct {
	field *model.Field
	keys  string
}

func (m *Mapping) flatten(into map[defaultPlace]*term.Term, field *model.Field, value cty.Value, keys string,
	asNew func(*model.Field) *model.Field,
) {
	if field.Shape == model.Plain {
		if !value.IsNull() {
			into[defaultPlace{asNew(field), keys}] = m.table.Constant(asType(value, field))
		}
		return
	}
	for _, element := range elementsOf(field, value) {
		place := fmt.Sprint(keys, " ", element.position)
		if field.Shape == model.Map {
			place = keys + " " + tfexpr.Literal(element.key)
		}
		into[defaultPlace{asNew(field), place}] = m.table.Once
		for _, key := range field.Fields {
			m.flatten(into, key, AttributeOf(element.value, key.Name), place, asNew)
		}
	}
}

// Feeds lists the arguments that an input goes into, by the old address of their resource.
type Feeds struct{ Old, New []string }

// Rewired lists the old inputs that have a match, which feeds none of what they fed.
func (m *Mapping) Rewired() map[*model.Field]Feeds {
	suspects := map[*model.Field]bool{}
	for _, d := range m.Differences {
		for _, field := range d.Old.Fields() {
			suspects[field] = m.Inputs.To[field] != nil && len(field.Fields)+len(m.Inputs.To[field].Fields) == 0
		}
	}
	fed := func(in *Module, resource *Resource, address string, into map[*model.Field][]string) {
		note := func(value *term.Term, place string) {
			fields, keysRead := value.Fields(), map[*model.Field]int{}
			for _, field := range fields {
				keysRead[in.Parent(field)]++
			}
			for _, field := range fields {
				// What takes an object whole, if only to test it, says little of each key.
				parent := in.Parent(field)
				isWhole := in == m.Old && parent != nil && keysRead[parent] > 1 && keysRead[parent] == len(parent.Fields)
				if in == m.New {
					field = m.Inputs.From[field]
				}
				if suspects[field] && !isWhole {
					into[field] = append(into[field], place)
				}
			}
		}
		if resource != nil && len(suspects) > 0 {
			note(roundsOf(m.table, resource.Repeats), address)
			m.eachArgument(resource.Body, address, note)
		}
	}
	before, after := map[*model.Field][]string{}, map[*model.Field][]string{}
	for _, pair := range m.Pairs {
		address := pair.Resource().Address.String()
		fed(m.Old, pair.Old, address, before)
		fed(m.New, pair.New, address, after)
	}
	rewired := map[*model.Field]Feeds{}
	for field, places := range before {
		isKept := slices.ContainsFunc(places, func(place string) bool {
			return slices.ContainsFunc(after[field], func(other string) bool {
				return strings.HasPrefix(place+".", other+".") || strings.HasPrefix(other+".", place+".")
			})
		})
		if !isKept {
			rewired[field] = Feeds{places, after[field]}
		}
	}
	return rewired
}

func (m *Mapping) eachArgument(value *term.Term, path string, visit func(value *term.Term, path string)) {
	switch rounds, body := m.table.AsLoop(value); {
	case value.Op == term.Object:
		for i, name := range value.Keys {
			m.eachArgument(value.Args[i], path+"."+name, visit)
		}
	case value.Op == term.Blocks:
		for _, list := range value.Args {
			m.eachArgument(list, path, visit)
		}
	case rounds != nil && len(keyOfMap(value)) == 0:
		visit(rounds, path)
		m.eachArgument(body, path, visit)
	default:
		visit(value, path)
	}
}
