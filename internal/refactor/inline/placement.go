package inline

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// form is what becomes of a member's count or for_each. A block can have only one, and the call's own comes first.
type form uint8

const (
	// single members have none.
	single form = iota
	// kept members keep theirs.
	kept
	// unrolled members get a block for each key, which may be none.
	unrolled
	// filtered members have a count of 0 or 1, which becomes a filter on the call's instances.
	filtered
)

// A member with more instances than this is not written out once for each.
const mostUnrolled = 200

// placement is the new blocks for one member.
type placement struct {
	form   form
	blocks []*block
}

// block is a new top-level block, or a nested module that gives some.
type block struct {
	*member
	form form
	// key is the member's own instance key, if it is unrolled or filtered.
	key cty.Value
	// old is the address inside the call.
	old  string
	name string
}

func (b *block) address() string { return b.kind() + b.name }

// place decides a member's blocks, alike for all instances of the call.
func (i *instance) place(m *member) *placement {
	id := i.path + m.address
	placed, isStarted := i.placements[id]
	if isStarted && placed == nil {
		i.refuse(Invalid, m.DefRange, "the instances of %s depend on itself", m.address)
		return &placement{form: unrolled}
	} else if isStarted {
		return placed
	}
	i.placements[id] = nil
	general := i.general().at(i.path)
	form, keys := general.formOf(m)
	placed = &placement{form: form}
	for _, key := range keys {
		b := &block{member: m, form: form, key: key, old: id, name: general.nameOf(m)}
		if key != cty.NilVal {
			b.old += "[" + tfexpr.Literal(key) + "]"
		}
		if form == unrolled && (len(keys) > 1 || key.Type() == cty.String) {
			b.name += "_" + nameFromKey(key)
		}
		if m.child == nil {
			b.name = i.pass.names.forBlock(i.expansion, b)
		}
		placed.blocks = append(placed.blocks, b)
	}
	i.placements[id] = placed
	return placed
}

// at gives the instance of the module that is nested at a path.
func (i *instance) at(path string) *instance {
	for _, m := range i.module.members {
		if m.child == nil || !strings.HasPrefix(path, i.path+m.address) || i.placements[i.path+m.address] == nil {
			continue
		}
		for _, b := range i.place(m).blocks {
			if strings.HasPrefix(path, b.old+".") {
				return i.enter(b).at(path)
			}
		}
	}
	return i
}

func (i *instance) formOf(m *member) (form, []cty.Value) {
	repetition := refs.Repetition(m.Block)
	if repetition == nil {
		return single, []cty.Value{cty.NilVal}
	}
	canKeep := i.repetition == nil && m.child == nil
	collection := i.repetitionOf(m)
	keys, isStatic := staticKeys(repetition.Name, collection, !canKeep)
	// Objects are written out, so that each is seen as it was given. A count or a set of names reads better as it is.
	readsWell := len(keys) > 1 && (repetition.Name == "count" || partial.IsSet(collection))
	_, isCondition := partial.Condition(collection)
	switch {
	case isStatic && len(keys) <= mostUnrolled && (!canKeep || !readsWell), isStatic && m.child != nil:
		return unrolled, keys
	case canKeep:
		return kept, []cty.Value{cty.NilVal}
	case m.child != nil:
		i.refuse(DynamicKeys, i.DefRange, "the keys of %s in its module are not static; write the items out, or put for_each on a call of the module itself", m.address)
	case isCondition && repetition.Name == "count":
		return filtered, []cty.Value{cty.Zero}
	default:
		i.refuse(NestedRepetition, i.repetition.Range, "it has %s, and the %s of %s in its module is not static; a resource cannot have both", i.repetition.Name, repetition.Name, m.address)
	}
	return unrolled, nil
}

// staticKeys lists the instances of a count or a for_each. If they are needed, it also looks into a map that is defined elsewhere.
func staticKeys(argument string, collection partial.Term, needed bool) (keys []cty.Value, ok bool) {
	if argument == "count" {
		n, ok := partial.StaticInt(collection)
		for index := range min(n, mostUnrolled+1) {
			keys = append(keys, cty.NumberIntVal(int64(index)))
		}
		return keys, ok && n <= mostUnrolled
	}
	pairs, ok := partial.Pairs(collection)
	if needed {
		pairs, ok = partial.KeyedPairs(collection)
	}
	for _, pair := range pairs {
		key, _ := partial.Static(pair.Key)
		if key.Type() != cty.String || key.IsNull() {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, ok
}

// nameOf gives a member the call's name, with its label if it shares its type with another.
func (i *instance) nameOf(m *member) string {
	sharesType := slices.ContainsFunc(i.module.members, func(other *member) bool { return other != m && other.kind() == m.kind() })
	if m.Name == model.Label || m.resource != nil && !sharesType {
		return i.name
	}
	return i.name + "_" + m.Name
}

// mainBlock is the first resource that each instance of the call has exactly once, or nil.
func (e *expansion) mainBlock() *block {
	var main *member
	for _, m := range e.module.members {
		if m.resource != nil && refs.Repetition(m.Block) == nil && (main == nil || m.hasState() && !main.hasState()) {
			main = m
		}
	}
	if main == nil {
		return nil
	}
	return e.general().place(main).blocks[0]
}

// eachBlock visits the new blocks of a module and of those nested in it.
func (i *instance) eachBlock(visit func(in *instance, b *block)) {
	for _, m := range i.module.members {
		i.eachBlockOf(m, visit)
	}
}

func (i *instance) eachBlockOf(m *member, visit func(in *instance, b *block)) {
	for _, b := range i.place(m).blocks {
		if b.child != nil {
			i.enter(b).eachBlock(visit)
		} else {
			visit(i, b)
		}
	}
}
