package term

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

func (b *Table) failure() *Term { return b.node(Failure, "") }

func (b *Table) number(n int) *Term { return b.Constant(cty.NumberIntVal(int64(n))) }

// Attribute makes t.name.
func (b *Table) Attribute(t *Term, name string) *Term {
	switch {
	case t.Op == Object && t.Attribute(name) != nil:
		return t.Attribute(name)
	case t.Op == Object, t.Op == Primitive, t.Op == Tuple, t.Op == Failure:
		return b.failure()
	case t.Optional() != nil:
		return b.Attribute(t.Optional().Args[1], name)
	case t.Op == Loop && !t.isList() && isSingle(t.Args[0]) && t.Args[2] == b.Constant(cty.StringVal(name)):
		return t.Args[1]
	case t.Op == Index && t.Args[0].Op == Loop:
		return b.Index(b.attributeOfEach(t.Args[0], name), t.Args[1])
	case t.IsCall("merge"):
		if merged := b.merged(t, name); merged != nil {
			return merged
		}
	}
	return b.node(Attribute, name, t)
}

// attributeOfEach lets a read of one element depend on one attribute, and not on its neighbours.
func (b *Table) attributeOfEach(loop *Term, name string) *Term {
	return b.Loop(loop.Args[0], b.Attribute(loop.Args[1], name), loop.Args[2:]...)
}

// merged finds the argument of a merge that gives an attribute. It gives nil if it cannot tell.
func (b *Table) merged(merge *Term, name string) *Term {
	for i, arg := range slices.Backward(merge.Args) {
		if optional := arg.Optional(); optional != nil && i == 0 {
			arg = optional.Args[1]
		}
		if arg.Op != Object {
			return nil
		}
		if found := arg.Attribute(name); found != nil {
			return found
		}
	}
	return nil
}

// AttributeOrNull is Attribute for an object that may lack it.
func (b *Table) AttributeOrNull(t *Term, name string) *Term {
	if found := b.Attribute(t, name); found.Op != Failure {
		return found
	}
	return b.Null
}

// Index makes t[key].
func (b *Table) Index(t, key *Term) *Term {
	isConstant := key.Op == Primitive && !key.IsNull()
	switch {
	case isConstant && key.value.Type() == cty.String:
		return b.Attribute(t, key.value.AsString())
	case t.Op == Failure, t == b.Never, t.IsNull():
		return b.failure()
	case !isConstant && key == b.Key(t), t.Op == Loop && isSingle(t.Args[0]) && key.Name == "0":
		return b.Element(t)
	case t.Op == Object && len(t.Args) == 1 && key.Name == "0":
		// Only a block whose count became a for_each is read so.
		return t.Args[0]
	case t.Op == Tuple && isConstant && key.value.Type() == cty.Number:
		if i, _ := key.value.AsBigFloat().Int64(); i >= 0 && int(i) < len(t.Args) {
			return t.Args[i]
		}
		return b.failure()
	case t.Op == Tuple && len(t.Args) == 2 &&
		key == b.Call("?:", b.Call("==", t.Args[0], b.Null), b.number(1), b.number(0)):
		// A many/ folder chooses between an item's value and its default so.
		return b.Call("default", t.Args[0], t.Args[1])
	case t.IsCall("concat") && len(t.Args) == 2 && t.Args[0].isList() && t.Args[1] == b.Once && key.Name == "0":
		// Generated outputs write one() so.
		return b.Call("one", t.Args[0])
	}
	return b.node(Index, "", t, key)
}

func isSingle(rounds *Term) bool { return rounds.Op == Instances && rounds.Single }

// AtMostOnce reports whether there is one round or none, whatever the inputs.
func (b *Table) AtMostOnce(rounds *Term) bool {
	switch {
	case rounds.IsCall("where"):
		return b.AtMostOnce(rounds.Args[0])
	case rounds.IsCall("nested"):
		return b.AtMostOnce(rounds.Args[0]) && b.AtMostOnce(rounds.Args[1])
	}
	return rounds == b.Never || rounds == b.Once || isSingle(rounds)
}

// Loop makes a list of the body for each round, or with a key a map.
func (b *Table) Loop(rounds, body *Term, key ...*Term) *Term {
	switch isMap := len(key) > 0; {
	case rounds == b.Never && isMap:
		return b.Object(nil)
	case rounds == b.Never:
		return b.Never
	case rounds == b.Once && !isMap:
		return b.Tuple(body)
	case rounds == b.Once && key[0].Op == Primitive && key[0].value.Type() == cty.String:
		return b.Object(map[string]*Term{key[0].value.AsString(): body})
	}
	return b.node(Loop, "", append([]*Term{rounds, body}, key...)...)
}

// Splat makes t[*].
func (b *Table) Splat(t *Term) *Term { return b.Call("[*]", t) }

// switched takes apart a conditional of which one branch is empty, or a count of 0. It gives nil for anything else.
func (b *Table) switched(t *Term) (condition, on *Term) {
	isOff := func(branch *Term) bool {
		return branch == b.Never || branch == b.Object(nil) || branch == b.number(0)
	}
	switch {
	case t.IsCall("?:") && isOff(t.Args[2]):
		return t.Args[0], t.Args[1]
	case t.IsCall("?:") && isOff(t.Args[1]):
		return b.Call("!", t.Args[0]), t.Args[2]
	}
	return nil, nil
}

// Count gives the rounds of a count, and its count.index.
func (b *Table) Count(count *Term) (rounds, index *Term) {
	if condition, on := b.switched(count); on != nil {
		rounds, index = b.Count(on)
		return b.Call("where", rounds, condition), index
	}
	rounds = b.Call("times", count)
	return rounds, b.Position(rounds)
}

// Rounds gives the rounds over a collection, in any order.
func (b *Table) Rounds(t *Term) *Term {
	switch condition, on := b.switched(t); {
	case on != nil:
		return b.Call("where", b.Rounds(on), condition)
	case t.Op == Loop:
		return t.Args[0]
	case t.IsNull(), (t.Op == Tuple || t.Op == Object) && len(t.Args) == 0:
		return b.Never
	case (t.Op == Tuple || t.Op == Object) && len(t.Args) == 1:
		return b.Once
	case t.IsCall("toset"), t.IsCall("values"):
		return b.Rounds(t.Args[0])
	case isFlattened(t):
		return b.Call("nested", t.Args[0].Args[0], t.Args[0].Args[1].Args[0])
	}
	return b.node(Rounds, "", t)
}

// isFlattened tells flatten([for a in A : [for b in B : {…}]]).
func isFlattened(t *Term) bool {
	if !t.IsCall("flatten") || len(t.Args) != 1 || !t.Args[0].isList() {
		return false
	}
	inner := t.Args[0].Args[1]
	return inner.isList() && inner.Args[1].Op == Object
}

// RoundsInOrder is Rounds for a loop that makes a list: a set or a map runs in the order of its keys.
func (b *Table) RoundsInOrder(t *Term) *Term {
	if key := b.Key(t); key.Op != Key && key.Op != Position {
		return b.Call("sorted", b.Rounds(t), key)
	}
	return b.Rounds(t)
}

// Element gives the current element in a loop over t.
func (b *Table) Element(t *Term) *Term {
	switch _, on := b.switched(t); {
	case on != nil:
		return b.Element(on)
	case t.Op == Loop:
		return t.Args[1]
	case (t.Op == Tuple || t.Op == Object) && len(t.Args) == 1:
		return t.Args[0]
	case t.IsCall("toset"), t.IsCall("values"):
		return b.Element(t.Args[0])
	case isFlattened(t):
		return b.Element(b.Element(t.Args[0]))
	}
	return b.node(Element, "", t)
}

// Key gives the current key in a loop over t.
func (b *Table) Key(t *Term) *Term {
	switch _, on := b.switched(t); {
	case on != nil:
		return b.Key(on)
	case t.Op == Loop && !t.isList():
		return t.Args[2]
	case t.Op == Object && len(t.Args) == 1:
		return b.Constant(cty.StringVal(t.Keys[0]))
	case t.IsCall("toset"), t.Op == Input && t.Field.Type.IsSetType():
		return b.Element(t)
	case t.Op == Loop, t.Op == Tuple, t.Op == Input && t.Field.Type.IsListType():
		return b.Position(b.Rounds(t))
	}
	return b.node(Key, "", t)
}

// Position gives the number of the current round.
func (b *Table) Position(rounds *Term) *Term {
	if b.AtMostOnce(rounds) {
		return b.number(0)
	}
	return b.node(Position, "", rounds)
}

// Blocks joins lists of nested blocks. With no block it is null, as an argument that is left out is.
func (b *Table) Blocks(lists ...*Term) *Term {
	lists = slices.DeleteFunc(slices.Clone(lists), func(list *Term) bool { return list == b.Never })
	if len(lists) == 0 {
		return b.Null
	}
	return b.node(Blocks, "", lists...)
}

// AsLoop takes apart a Loop, a value that may be null, or a list of one element. The rounds are nil for anything else.
func (b *Table) AsLoop(t *Term) (rounds, body *Term) {
	switch {
	case t.Optional() != nil:
		return b.AsLoop(t.Optional())
	case t.Op == Loop:
		return t.Args[0], t.Args[1]
	case t.Op == Tuple && len(t.Args) == 1:
		return b.Once, t.Args[0]
	}
	return nil, nil
}
