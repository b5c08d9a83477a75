package calls

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// round is one turn of a loop.
type round struct {
	key Value
	Entry
}

// iterator gives the object of key and value that `each`, or a dynamic block's iterator, holds in this round.
func (r round) iterator() Value {
	return collection(Object,
		[]Entry{{Name: "key", Key: &Key{}, Value: r.key}, {Name: "value", Key: &Key{}, Value: r.Value}}, false)
}

// rounds lists the turns of a loop over value. One turn with unknowns stands for all that cannot be listed.
func (e *evaluator) rounds(value Value, step string, place hcl.Range) []round {
	var rounds []round
	for _, shape := range value {
		exact := shape.isExact()
		for i, entry := range shape.Entries {
			key := unknown
			switch {
			case entry.Key != nil:
				key = constant(cty.StringVal(entry.Name), entry.Key)
			case shape.isSet:
				key = entry.Value
			case shape.Kind == List && exact:
				key = constant(cty.NumberIntVal(int64(i)), nil)
			}
			entry.Maybe = entry.Maybe || len(value) > 1
			rounds = append(rounds, round{key, entry})
		}
		if shape.Kind == Unknown || shape.Open {
			rounds = append(rounds, round{unread(shape.unreadable), Entry{Value: e.into(shape, step, place), Maybe: true}})
		}
	}
	e.state.spend(len(rounds))
	return rounds
}

func (e *evaluator) loop(expr *hclsyntax.ForExpr, in *scope) Value {
	source := e.eval(expr.CollExpr, in)
	if keepsKeys := expr.KeyExpr != nil && expr.KeyVar != "" &&
		hcl.ExprAsKeyword(expr.KeyExpr) == expr.KeyVar; !keepsKeys {
		for _, shape := range source {
			shape.shareKeys()
		}
	}
	rounds := e.rounds(source, EachElement, expr.CollExpr.Range())
	if len(rounds) == 0 {
		// The body is a template for items to come, and may name keys that are used nowhere else.
		rounds = e.rounds(unknown, EachElement, expr.CollExpr.Range())
	}
	var entries []Entry
	for _, round := range rounds {
		if !e.state.mayLoop() {
			source.Share()
			return tooLarge
		}
		inner := in.with(expr.KeyVar, round.key).with(expr.ValVar, round.Value)
		passes, known := true, true
		if expr.CondExpr != nil {
			passes, known = e.eval(expr.CondExpr, inner).truth()
		}
		if known && !passes {
			// Being left out on purpose is a use of the key.
			if round.Key != nil {
				round.Key.Shared = true
			}
			continue
		}
		entry := Entry{Value: e.eval(expr.ValExpr, inner)}
		if expr.Group {
			entry.Value = collection(List, []Entry{{Value: entry.Value}}, true)
		}
		if expr.KeyExpr != nil {
			entry = e.entry(e.eval(expr.KeyExpr, inner), expr.KeyExpr.Range(), entry.Value)
			entry.Doubtful = round.Doubtful
		}
		entry.Maybe = round.Maybe || !known
		if !known && inner.varies(expr.CondExpr) {
			entry.Doubtful = entry.Doubtful || entry.Key != nil && !expr.Range().Overlaps(entry.Key.Range)
			entry.Value = e.state.doubted(entry.Value, expr.Range())
		}
		entries = append(entries, entry)
	}
	if expr.KeyExpr != nil {
		return collection(Object, entries, false)
	}
	// Maps and sets are visited in sorted order, not as they are written.
	unordered := len(source) != 1 || source[0].Kind == Object || source[0].isSet
	return collection(List, entries, unordered && len(entries) > 1)
}

func (e *evaluator) splat(expr *hclsyntax.SplatExpr, in *scope) Value {
	var result Value
	for _, shape := range e.eval(expr.Source, in) {
		source := Value{shape}
		if shape.Kind == Object || shape.Kind == Constant && !shape.isNull() {
			source = collection(List, []Entry{{Value: source}}, false)
		}
		var entries []Entry
		for _, round := range e.rounds(source, Splat, expr.Range()) {
			if !e.state.mayLoop() {
				source.Share()
				return tooLarge
			}
			entries = append(entries, Entry{Value: e.eval(expr.Each, in.with(splatItem, round.Value)), Maybe: round.Maybe})
		}
		result = append(result, collection(List, entries, shape.isSet)...)
	}
	return result
}

// instances gives a scope for each instance of a block, and always at least one.
func (e *evaluator) instances(attributes hcl.Attributes) []*scope {
	var scopes []*scope
	if forEach, ok := attributes["for_each"]; ok {
		source := e.eval(forEach.Expr, nil)
		for _, shape := range source {
			shape.shareKeys()
		}
		for _, round := range e.rounds(source, EachElement, forEach.Expr.Range()) {
			scopes = append(scopes, &scope{name: "each", value: round.iterator()})
		}
		if len(scopes) == 0 {
			scopes = append(scopes, &scope{name: "each", value: unknown})
		}
		return scopes
	}
	if count, ok := attributes["count"]; ok {
		if value, known := e.eval(count.Expr, nil).Constant(); known {
			if n, ok := wholeNumber(value); ok && n <= maxInstances {
				for i := range n {
					index := Entry{Name: "index", Key: &Key{}, Value: constant(cty.NumberIntVal(int64(i)), nil)}
					scopes = append(scopes, &scope{name: "count", value: collection(Object, []Entry{index}, false)})
				}
			}
		}
		if len(scopes) == 0 {
			scopes = append(scopes, &scope{name: "count", value: unknown})
		}
		return scopes
	}
	return []*scope{nil}
}

const maxInstances = 1000
