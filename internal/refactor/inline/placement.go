package inline

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/addrs"
)

// form is what becomes of a member's count, for_each or enabled. A block can have only one of the three, and the
// call's own count or for_each comes first.
type form uint8

const (
	// unrolled members get a block for each instance, which may be none.
	unrolled form = iota
	// kept members keep their count or for_each.
	kept
	// optional members keep their enabled.
	optional
	// filtered members have one instance or none. The test for that becomes a filter on the call's instances.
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
	member *member
	form   form
	// key is the member's own instance key. It is cty.NilVal if the member has none, or keeps them all.
	key cty.Value
	// path is that of the module which declares the member. old is the whole address inside the call.
	path, old string
	name      string
	text      string
	// eachValue records how the text reads each.value, if the member keeps its for_each.
	eachValue partial.Demand
	// isOnDemand is set for a block that is written only if the new code reads it.
	isOnDemand bool
}

func (b *block) address() string { return b.member.kind() + b.name }

// place decides a member's blocks, alike for all instances of the call.
func (i *instance) place(m *member) *placement {
	e, address := i.expansion, i.path+m.address
	placed, isStarted := e.placements[address]
	if isStarted && placed == nil {
		e.refuse(Invalid, m.block.DefRange, "the instances of %s depend on itself", m.address)
		return &placement{}
	} else if isStarted {
		return placed
	}
	e.placements[address] = nil
	general := e.general().at(i.path)
	form, keys := general.formOf(m)
	placed = &placement{form: form}
	for _, key := range keys {
		b := &block{member: m, form: form, key: key, path: i.path, old: address, name: general.nameOf(m)}
		// General-purpose modules look up much that only some of their callers need.
		b.isOnDemand = !i.module.isGenerated && !m.hasState() && !hasLifecycle(m)
		if key != cty.NilVal {
			b.old += addrs.KeyOf(key).String()
		}
		if len(keys) > 1 || key.Type() == cty.String {
			b.name += "_" + nameFromKey(key)
		}
		if m.child == nil {
			b.name = e.pass.names.forBlock(e, b)
		} else {
			e.nestedAt[b.old+"."] = b
		}
		placed.blocks = append(placed.blocks, b)
	}
	e.placements[address] = placed
	return placed
}

// hasLifecycle reports whether a member may have conditions, which count even if nothing reads it.
func hasLifecycle(m *member) bool { return partial.LifecycleOf(m.block.Syntax) != nil }

// noKey is the list of keys for one block that stands for the whole member.
var noKey = []cty.Value{cty.NilVal}

// formOf gives a member's form, and a key for each of its new blocks.
func (i *instance) formOf(m *member) (form, []cty.Value) {
	if m.enabled != nil {
		return i.formOfEnabled(m)
	} else if m.repetition == nil {
		return unrolled, noKey
	}
	e, collection := i.expansion, i.repetitionOf(m).Value
	canKeep := e.repetition == nil && m.child == nil
	keys, isStatic := staticKeys(m.repetition.Name, collection, !canKeep)
	// Objects are written out, so that each is seen as it was given. A count or a set of names reads better as it is.
	readsWell := len(keys) > 1 && (m.repetition.Name == "count" || partial.IsSet(collection))
	_, isCondition := partial.Condition(collection)
	switch {
	case isStatic && len(keys) <= mostUnrolled && (!canKeep || !readsWell), isStatic && m.child != nil:
		return unrolled, keys
	case canKeep:
		return kept, noKey
	case m.child != nil:
		e.refuseDynamicCall(m)
	case isCondition && m.repetition.Name == "count":
		return filtered, []cty.Value{cty.Zero}
	default:
		e.refuse(NestedRepetition, e.repetition.Range,
			"it has %s, and the %s of %s in its module is not static; a resource cannot have both, "+
				"so write a call for each instance", e.repetition.Name, m.repetition.Name, m.address)
	}
	return unrolled, nil
}

func (i *instance) formOfEnabled(m *member) (form, []cty.Value) {
	switch isEnabled, isStatic := partial.StaticBool(i.condition(m)); {
	case isStatic && isEnabled:
		return unrolled, noKey
	case isStatic:
	case m.child != nil:
		i.expansion.refuseDynamicCall(m)
	case i.expansion.repetition != nil:
		return filtered, noKey
	default:
		return optional, noKey
	}
	return unrolled, nil
}

func (e *expansion) refuseDynamicCall(m *member) {
	e.refuse(DynamicKeys, e.call.Block.DefRange, "the keys of %s in its module are not static; "+
		"write the items out, or put for_each on a call of the module itself", m.address)
}

// staticKeys lists the instances of a count or a for_each. If there is no way to do without the keys, it also looks
// into a map that is defined elsewhere, such as in a local.
func staticKeys(argument string, collection partial.Term, areNeeded bool) (keys []cty.Value, ok bool) {
	if argument == "count" {
		n, ok := partial.StaticInt(collection)
		for index := range min(n, mostUnrolled+1) {
			keys = append(keys, cty.NumberIntVal(int64(index)))
		}
		return keys, ok && n <= mostUnrolled
	}
	list := partial.Pairs
	if areNeeded {
		list = partial.KeyedPairs
	}
	pairs, ok := list(collection)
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
	isAlike := func(other *member) bool { return other != m && other.kind() == m.kind() }
	if m.block.Name == model.Label || m.resource != nil && !slices.ContainsFunc(i.module.members, isAlike) {
		return i.name
	}
	return i.name + "_" + m.block.Name
}

// mainBlock is the first resource that each instance of the call has exactly once, or nil.
func (e *expansion) mainBlock() *block {
	var main *member
	for _, m := range e.module.members {
		isSingle := m.resource != nil && m.repetition == nil && m.enabled == nil
		// A data source is the main block only of a generated module, whose purpose it may be.
		if isSingle && (main == nil && e.module.isGenerated || m.hasState() && (main == nil || !main.hasState())) {
			main = m
		}
	}
	if main == nil {
		return nil
	}
	return e.general().place(main).blocks[0]
}

// eachBlock visits the new blocks of a module and of those nested in it.
func (i *instance) eachBlock(visit func(*block)) {
	for _, m := range i.module.members {
		i.eachBlockOf(m, visit)
	}
}

func (i *instance) eachBlockOf(m *member, visit func(*block)) {
	for _, b := range i.place(m).blocks {
		if m.child != nil {
			i.enter(b).eachBlock(visit)
		} else {
			visit(b)
		}
	}
}
