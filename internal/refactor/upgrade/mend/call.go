package mend

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// instance is one instance of a module block. Its key is cty.DynamicVal if it stands for all of them.
type instance struct {
	key, arguments cty.Value
}

// Call mends a module block, but for its source and version. It must be in native syntax.
func Call(m *wiring.Mapping, in *refs.Module, call *load.Block, allowChanges bool) (*Result, *refactor.Refusal) {
	o := &outcome{mapping: m, allowChanges: allowChanges}
	result := &Result{}
	var arguments []cty.Value
	for _, one := range instancesOf(in, call) {
		if fitsOnlyNew(m, one.arguments) {
			return current(), nil
		}
		arguments = append(arguments, one.arguments)
		if moves := o.judge(one.arguments, call.DefRange); len(moves) > 0 {
			result.Moves = append(result.Moves, o.inCaller(in, call, one.key, moves)...)
		}
	}
	write := func(o *outcome, inner []edit.Edit) []edit.Edit {
		text := &source{bytes: call.File.Bytes, inner: inner, showsNull: in.ShowsNull}
		place := hcl.RangeBetween(call.Syntax.OpenBraceRange, call.Syntax.CloseBraceRange)
		body := text.body(call.Syntax, arguments)
		if code, isChanged := (&carrier{outcome: o, place: call.DefRange}).root(body); isChanged {
			return []edit.Edit{edit.Replace(place, edit.WithLineEnd(edit.Format(code), edit.LineEnd(call.File, call.Syntax)))}
		}
		return nil
	}
	write(o, nil)
	result.Arguments = func(inner []edit.Edit) []edit.Edit { return write(&outcome{mapping: m}, inner) }
	result.Reads = o.reads(in, call, result.Moves)
	isWritten := func(move addrs.Move) bool {
		return slices.ContainsFunc(in.Moved, func(written refs.Moved) bool { return slices.Equal(written.From, move.From) })
	}
	if o.readsNew || slices.ContainsFunc(result.Moves, isWritten) {
		return current(), nil
	}
	if result.Changes = o.changes; o.refusal != nil {
		return nil, o.refusal
	}
	return result, nil
}

// inCaller gives the moves of one instance as its caller has to write them.
func (o *outcome) inCaller(in *refs.Module, call *load.Block, key cty.Value, inner []addrs.Move) (moves []addrs.Move) {
	block, keys := addrs.CallBlock(call.Name), []addrs.Key{addrs.NoKey}
	switch {
	case !key.IsKnown():
		found, err := in.Instances(block)
		if err != nil {
			o.refuse(Destroys, call.DefRange, "each of its instances needs moved blocks, but %v", err)
		}
		keys = found.Keys
	case key != cty.NilVal:
		keys[0] = addrs.KeyOf(key)
	}
	for _, key := range keys {
		for _, move := range inner {
			moves = append(moves, move.In(addrs.Instance(block, key)))
		}
	}
	return moves
}

// mostInstances is far more than Terraform can plan.
const mostInstances = 10_000

func instancesOf(in *refs.Module, call *load.Block) (instances []instance) {
	add := func(key cty.Value, names map[string]cty.Value) {
		arguments := map[string]cty.Value{}
		for name, attribute := range call.Attributes {
			if addrs.CallMeta(name) != addrs.MetaArgument {
				arguments[name] = evaluate(in, attribute.Expr, names)
			}
		}
		instances = append(instances, instance{key, cty.ObjectVal(arguments)})
	}
	addEach := func(key, value cty.Value) {
		add(key, map[string]cty.Value{"each": cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})})
	}
	repetition := refs.Repetition(call)
	if repetition == nil {
		add(cty.NilVal, nil)
		return instances
	}
	switch value := evaluate(in, repetition.Expr, nil); {
	case value.IsKnown() && !value.IsNull() && value.Type() == cty.Number:
		count, _ := value.AsBigFloat().Int64()
		for i := range min(count, mostInstances) {
			index := cty.NumberIntVal(i)
			add(index, map[string]cty.Value{"count": cty.ObjectVal(map[string]cty.Value{"index": index})})
		}
	case value.IsKnown() && tfexpr.IsMapping(value), value.Type().IsSetType() && value.IsWhollyKnown() && !value.IsNull():
		for key, each := range value.Elements() {
			addEach(key, each)
		}
	case value.Type().IsCollectionType():
		addEach(cty.DynamicVal, cty.UnknownVal(value.Type().ElementType()))
	}
	// The arguments of a call that has no instance now must still fit the module.
	if len(instances) == 0 {
		add(cty.DynamicVal, nil)
	}
	return instances
}

// evaluate knows of a variable that is read directly its type, and so which keys it has.
func evaluate(in *refs.Module, expr hcl.Expression, names map[string]cty.Value) cty.Value {
	variables := map[string]cty.Value{}
	for _, reference := range expr.Variables() {
		if name := tfexpr.Referenced(reference, "var"); in.Blocks["var."+name] != nil {
			declared, _ := load.DecodeVariable(name, in.Blocks["var."+name].Attributes)
			variables[name] = cty.UnknownVal(declared.Type.WithoutOptionalAttributesDeep())
		}
	}
	all := map[string]cty.Value{"var": cty.ObjectVal(variables)}
	maps.Copy(all, names)
	value, _ := in.Scope.Evaluate(expr, all)
	return value
}

// Inputs mends the inputs of a Terragrunt unit. inputs is nil if its own file has none. values is all that the unit
// passes, with what it includes.
func Inputs(
	m *wiring.Mapping, file *load.File, inputs *hclsyntax.ObjectConsExpr, values cty.Value, allowChanges bool,
) (*Result, *refactor.Refusal) {
	o, place := &outcome{mapping: m, allowChanges: allowChanges}, file.Syntax.Range()
	if inputs != nil {
		place = inputs.Range()
	}
	// A unit is also given inputs that are meant for others.
	declared := map[string]cty.Value{}
	for _, field := range slices.Concat(m.Old.Inputs(), m.New.Inputs()) {
		if value := wiring.AttributeOf(values, field.Name); value != cty.NilVal && values.IsKnown() {
			declared[field.Name] = value
		}
	}
	if fitsOnlyNew(m, cty.ObjectVal(declared)) {
		return current(), nil
	}
	if moves := o.judge(values, place); len(moves) > 0 {
		o.refuse(Destroys, place, "%s must be moved to %s, and a unit has no place for a moved block; "+
			"add the block to the module, or use terragrunt state mv", moves[0].From, moves[0].To)
	}
	write := func(o *outcome, inner []edit.Edit) []edit.Edit {
		text := &source{bytes: file.Bytes, inner: inner, showsNull: func(hcl.Expression) bool { return false }}
		body := object{original: "{}"}
		isListed := true
		if inputs != nil {
			body, isListed = text.value(inputs, []cty.Value{values}).object()
		}
		for _, field := range m.Old.Inputs() {
			given := wiring.AttributeOf(values, field.Name)
			if given != cty.NilVal && !slices.ContainsFunc(body.items, func(i item) bool { return i.name == field.Name }) {
				elsewhere := value{code: "var", known: []cty.Value{given}}
				body.items = append(body.items, item{name: field.Name, key: field.Name, value: elsewhere, isElsewhere: true})
			}
		}
		code, isChanged := (&carrier{outcome: o, place: place, isUnit: true}).root(body)
		if isChanged && !isListed {
			o.refuse(Input, place, "a key of its inputs is computed; write it out")
		}
		code = edit.WithLineEnd(code, lineEndOf(file))
		switch last := len(file.Bytes) - 1; {
		case !isChanged:
			return nil
		case inputs == nil:
			added := edit.WithLineEnd("\ninputs = "+code+"\n", lineEndOf(file))
			return []edit.Edit{{Start: last, End: last + 1, Text: string(file.Bytes[last:]) + edit.Format(added)}}
		}
		return []edit.Edit{edit.Replace(place, edit.Format(code))}
	}
	if write(o, nil); o.refusal != nil {
		return nil, o.refusal
	}
	arguments := func(inner []edit.Edit) []edit.Edit { return write(&outcome{mapping: m}, inner) }
	return &Result{Arguments: arguments, Changes: o.changes}, nil
}

func lineEndOf(file *load.File) string { return edit.LineEnd(file, &hclsyntax.Block{}) }
