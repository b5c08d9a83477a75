package wiring

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
)

// Mapping says what has become of each part of a module. Its terms all speak of the old inputs and addresses, and
// hold for a call that has been carried over by Inputs, Was and the old defaults. It is not safe for concurrent use.
type Mapping struct {
	Old, New        *Module
	Inputs, Outputs Matches
	Pairs           []*Pair
	// Was holds, for a new input, the value that the old module had in its place, where that is not its default.
	// For an object it is Once: the old module acted as if the object were given.
	Was map[*model.Field]*term.Term
	// Keys holds, for a new input that has become a map, the key of each element: a constant, the Position in the old
	// list, or an old Input.
	Keys        map[*model.Field]*term.Term
	Differences []*Difference
	// Dropped holds the conditions that only the old module has, and Added those that only the new one has and that can
	// fail.
	Dropped, Added []Condition

	table *term.Table
	// byOld and byNew are by address.
	byOld, byNew map[string]*Pair
	// old and now put a term of that module into the common words.
	old, now func(*term.Term) *term.Term
}

// SoleKey is the key that an object gets when it becomes the one entry of a map, and nothing decides on another.
const SoleKey = "this"

// Compare reads two versions of a module and matches them. successors names the types that take the place of others,
// and may be nil. The mapping is never nil: it is of the files that could be read.
func Compare(old, now Folder, successors map[string]string) (*Mapping, hcl.Diagnostics) {
	table := term.NewTable()
	before, oldDiags := read(table, old)
	after, newDiags := read(table, now)
	return match(table, before, after, successors), slices.Concat(oldDiags, newDiags)
}

func match(table *term.Table, old, now *Module, successors map[string]string) *Mapping {
	m := &Mapping{
		Old: old, New: now, Pairs: pairResources(old, now, successors), table: table,
		Was: map[*model.Field]*term.Term{}, Keys: map[*model.Field]*term.Term{},
		byOld: map[string]*Pair{}, byNew: map[string]*Pair{},
	}
	m.old, m.now = table.Rewriter(m.ofOld), table.Rewriter(m.ofNew)
	a := &alignment{
		mapping: m, seen: map[[2]*term.Term]bool{}, ballot: m.newBallot(old.Inputs(), now.Inputs()),
		was: map[*model.Field]*term.Term{}, keys: map[*model.Field]*term.Term{},
	}
	for _, pair := range m.Pairs {
		if pair.Old != nil {
			m.byOld[pair.Old.Address.String()] = pair
		}
		if pair.New != nil {
			m.byNew[pair.New.Address.String()] = pair
		}
		if pair.Old != nil && pair.New != nil {
			a.weight = sure
			if !pair.Reached && !pair.Old.HasState {
				// No moved block confirms that a data source was renamed.
				a.weight = likely
			}
			a.align(roundsOf(table, pair.Old.Repeats), roundsOf(table, pair.New.Repeats))
			a.align(pair.Old.Body, pair.New.Body)
		}
	}
	// An input may go to an output alone.
	a.weight = sure
	for _, output := range old.Results() {
		if namesake := model.Find(now.Results(), output.Name); namesake != nil && old.terms[output].Op == term.Input {
			a.align(old.terms[output], now.terms[namesake])
		}
	}
	m.Inputs = a.ballot.count()
	for field, value := range a.was {
		if value != nil && m.Inputs.From[field] == nil && m.untyped(field) == nil && m.needsWriting(field, value) {
			m.Was[field] = value
		}
	}
	m.chooseKeys(a.keys)
	m.Outputs = m.matchOutputs()
	m.findDifferences()
	m.compareConditions()
	return m
}

func (m *Mapping) newBallot(old, now []*model.Field) *ballot {
	return &ballot{old: m.Old, now: m.New, oldRoot: old, newRoot: now, votes: map[[2]*model.Field]int{}}
}

// needsWriting reports whether a call must, and can, give a new input the value that the old module had.
func (m *Mapping) needsWriting(field *model.Field, value *term.Term) bool {
	switch {
	case field.Shape != model.Plain:
		return field.Shape != model.Object || !field.HasDefault()
	case value.IsNull():
		return field.HasDefault() && !field.NotNull
	}
	if constant, isConstant := value.Value(); isConstant {
		value = m.table.Constant(asType(constant, field))
	}
	return value != m.table.Constant(field.Default())
}

// chooseKeys takes the keys of a new map from what they feed, else from a moved block, and else makes them up.
func (m *Mapping) chooseKeys(fed map[*model.Field]*term.Term) {
	b := m.table
	for _, pair := range m.Pairs {
		if pair.Old == nil || pair.New == nil || !pair.Keyed {
			continue
		}
		field := roundsOf(b, pair.New.Repeats).Field
		if old := m.Inputs.From[field]; fed[field] != nil || old != nil && old.Shape != model.Object {
			continue
		}
		for _, step := range m.Moved(pair.Old.firstInstance()) {
			if key, isName := keyName(step.Key); isName {
				fed[field] = b.Constant(cty.StringVal(key))
			}
		}
	}
	model.Visit(m.New.Inputs(), func(field *model.Field, _ model.Path) bool {
		switch old := m.Inputs.From[field]; {
		case field.Shape != model.Map, old != nil && (old.Shape == model.Map || old.Shape == model.Plain),
			old == nil && m.Was[field] == nil:
		case fed[field] != nil:
			m.Keys[field] = fed[field]
		case old == nil || old.Shape == model.Object:
			m.Keys[field] = b.Constant(cty.StringVal(SoleKey))
		default:
			m.Keys[field] = b.Position(instancesOf(b, old, false))
		}
		return true
	})
}

func isNeverNull(field *model.Field) bool { return field.Shape == model.Object && field.NotNull }

// roundsOver gives the rounds over an old input. They are single if it is one object in either version.
func (m *Mapping) roundsOver(old *model.Field) *term.Term {
	if isNeverNull(old) {
		return m.table.Once
	}
	now := m.Inputs.To[old]
	return instancesOf(m.table, old, old.Shape == model.Object || now != nil && now.Shape == model.Object)
}

func (m *Mapping) ofOld(t *term.Term) *term.Term {
	switch {
	case t.Op == term.Instances && t.Field != nil:
		return m.roundsOver(t.Field)
	case t.Op == term.Instances:
		return m.roundsOfResource(m.byOld[t.Name])
	case t.Op == term.Key && t.Args[0].Op == term.Instances && t.Args[0].Field == nil:
		return m.old(m.byOld[t.Args[0].Name].Old.own().Key)
	}
	return nil
}

func (m *Mapping) ofNew(t *term.Term) *term.Term {
	b, old := m.table, m.Inputs.From[t.Field]
	switch {
	case t.Op == term.Key && t.Args[0].Op == term.Instances && t.Args[0].Field == nil:
		return m.now(m.byNew[t.Args[0].Name].New.own().Key)
	case t.Op == term.Key && m.Keys[t.Args[0].Field] != nil:
		return m.old(m.Keys[t.Args[0].Field])
	case t.Op == term.Resource && m.byNew[t.Name].Old != nil:
		return b.Leaf(term.Term{Op: term.Resource, Name: m.byNew[t.Name].Old.Address.String()})
	case t.Op == term.Instances && t.Field == nil:
		return m.roundsOfResource(m.byNew[t.Name])
	case t.Op == term.Key && t.Args[0].Op == term.Instances && m.untyped(t.Args[0].Field) != nil:
		return b.Key(m.untyped(t.Args[0].Field))
	case t.Field == nil:
		return nil
	case t.Op == term.Input && old == nil && m.untyped(t.Field) != nil:
		if t.Field.Role == model.Required {
			return m.untyped(t.Field)
		}
		return b.Call("try", m.untyped(t.Field), b.Constant(t.Field.Default()))
	case t.Op == term.Instances && m.untyped(t.Field) != nil:
		if t.Field.Shape == model.Object {
			return nil
		}
		return b.Rounds(m.untyped(t.Field))
	case m.Was[t.Field] != nil:
		return m.old(m.Was[t.Field])
	case t.Op == term.Instances && isNeverNull(t.Field):
		return b.Once
	case old == nil:
		return m.leftOut(t)
	case old.Shape != model.Plain && t.Op == term.Input:
		return nil
	case t.Op == term.Instances:
		return m.roundsOver(old)
	case t.Field.Type.IsSetType() && !old.Type.IsSetType():
		return b.Call("toset", b.Leaf(term.Term{Op: term.Input, Field: old}))
	}
	return b.Leaf(term.Term{Op: term.Input, Field: old})
}

// untyped gives a new input as a part of an old one that had no typed objects, such as one of type any. Else it
// gives nil.
func (m *Mapping) untyped(field *model.Field) *term.Term {
	b, parent := m.table, m.New.Parent(field)
	switch old := m.Inputs.From[field]; {
	case old != nil && old.Shape == model.Plain:
		return b.Leaf(term.Term{Op: term.Input, Field: old})
	case old != nil || parent == nil || m.untyped(parent) == nil:
		return nil
	case parent.Shape == model.Object:
		return b.Attribute(m.untyped(parent), field.Name)
	}
	return b.Attribute(b.Element(m.untyped(parent)), field.Name)
}

// leftOut gives the value of a new input for a call that does not set it, or nil if that is not one constant.
func (m *Mapping) leftOut(t *term.Term) *term.Term {
	path := m.New.Path(t.Field)
	start := len(path) - 1
	for start > 0 && m.Inputs.From[path[start-1]] == nil && m.Was[path[start-1]] == nil {
		start--
	}
	return constantOf(m.table, t, valuesAt([]cty.Value{cty.EmptyObjectVal}, path[start:]))
}

// roundsOfResource spells out the rounds of a resource that is read, unless they have changed: that is told of the
// resource itself, and not again of all that read it.
func (m *Mapping) roundsOfResource(pair *Pair) *term.Term {
	b := m.table
	switch {
	case pair.New == nil:
		return m.old(pair.Old.own().Rounds)
	case pair.Old == nil:
		return m.now(pair.New.own().Rounds)
	}
	old, now := m.old(pair.Old.own().Rounds), m.now(pair.New.own().Rounds)
	switch {
	case b.Same(old, now):
		return old
	case old == b.Once || now == b.Once:
		return b.Once
	}
	single := b.AtMostOnce(old) && b.AtMostOnce(now)
	return b.Leaf(term.Term{Op: term.Instances, Name: pair.Old.Address.String(), Single: single})
}

// matchOutputs pairs outputs that read the same value. One that is new goes before one that was there already.
func (m *Mapping) matchOutputs() Matches {
	ballot := m.newBallot(m.Old.Results(), m.New.Results())
	readers := map[*term.Term][]*model.Field{}
	model.Visit(ballot.newRoot, func(field *model.Field, _ model.Path) bool {
		if value := m.now(m.New.terms[field]); field.Nesting == model.Plain {
			readers[value] = append(readers[value], field)
		}
		return true
	})
	model.Visit(ballot.oldRoot, func(field *model.Field, path model.Path) bool {
		value := m.old(m.Old.terms[field])
		if _, isConstant := value.Value(); isConstant || field.Nesting != model.Plain {
			return true
		}
		for _, reader := range readers[value] {
			weight := sure - len(m.New.Path(reader))
			if reader.Name == field.Name {
				weight += sure
			}
			if len(m.New.Path(reader)) == len(path) {
				weight += sure
			}
			if _, wasThere := model.Resolve(ballot.oldRoot, m.New.Path(reader).String()); !wasThere {
				weight += sure
			}
			ballot.vote(field, reader, weight)
		}
		return true
	})
	return ballot.count()
}

// ReadsOther reports whether an old output, or a key in one, gives another value than its match does. Of an object
// it compares only which instances there are.
func (m *Mapping) ReadsOther(old *model.Field) bool {
	before, after := m.Old.terms[old], m.New.terms[m.Outputs.To[old]]
	if old.Nesting == model.Plain || m.Outputs.To[old].Nesting == model.Plain {
		return m.old(before) != m.now(after)
	}
	outline := func(t *term.Term) *term.Term {
		if t.Op != term.Loop {
			return m.table.Null
		}
		return m.table.Loop(t.Args[0], m.table.Null, t.Args[2:]...)
	}
	return old.Nesting == m.Outputs.To[old].Nesting && !m.table.Same(m.old(outline(before)), m.now(outline(after)))
}

// IsRenamed reports whether an old field that has a match does more than go along with the object around it.
func (m *Mapping) IsRenamed(matches Matches, old *model.Field) bool {
	now := matches.To[old]
	oldParent, newParent := m.Old.Parent(old), m.New.Parent(now)
	return old.Name != now.Name || (oldParent == nil) != (newParent == nil) || matches.To[oldParent] != newParent
}

// OutputKey gives the one key of a new output that is a map, if it is the same for every call.
func (m *Mapping) OutputKey(output *model.Field) (string, bool) {
	return asKey(m.now(m.New.terms[output].Args[2]))
}
