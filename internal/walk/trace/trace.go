// Package trace follows a module's inputs through locals, loops, conditionals and the functions that pass values on.
// It finds out which input `v.name` or `each.value.name` reads. Evaluating the code could not: one unknown condition
// hides all that is behind it.
package trace

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Tracer collects what the code of one module reads of its variables.
type Tracer struct {
	Reads []Read
	// NullTests holds the inputs that the code compares with null, or splats.
	NullTests []Read
	// Iterated holds a place for each variable that the code treats as a list or a map.
	Iterated map[string]hcl.Range

	// fieldOf gives a variable's field, or nil if there is no such variable.
	fieldOf func(variable string) *model.Field
	locals  map[string]hcl.Expression
	traced  map[string]trace
	// guards counts the calls of try, can and lookup around the code that is being traced.
	guards int
	// comparisons counts the operators around that code.
	comparisons int
}

// Read is a place in the code that reads a variable, or something inside it.
type Read struct {
	Variable string
	// Steps has an index for each list or map on the way.
	Steps hcl.Traversal
	Place hcl.Range
	// IsGuarded is set if the code is ready for the steps to lead nowhere.
	IsGuarded bool
	// IsCompared is set if the value goes into an operator, and so no further as it is.
	IsCompared bool
}

// trace lists what a value may be. It is empty for null, zero and an empty collection, which hold no input.
type trace []possibility

// possibility is one thing that a value may be. The zero value is something that the tracer cannot follow.
type possibility struct {
	// variable and steps are set for an input.
	variable string
	steps    hcl.Traversal
	// attributes is set for an object that the code writes out.
	attributes map[string]trace
	// isCollection marks a list or a map that the code makes, of elements under keys.
	isCollection   bool
	keys, elements trace
	// keyOf and lengthOf name the variable whose key, or whose length, the value is.
	keyOf, lengthOf string
	// isMergedIn marks an argument of merge. The value is then all such possibilities together.
	isMergedIn bool
}

var untraceable = trace{{}}

// mostPossibilities keeps locals that each read the last one twice from doubling the work.
const mostPossibilities = 32

func either(traces ...trace) trace {
	if all := slices.Concat(traces...); len(all) <= mostPossibilities {
		return all
	}
	return untraceable
}

func collection(keys, elements trace) trace {
	return trace{{isCollection: true, keys: keys, elements: elements}}
}

// New takes the module's locals, and a function that gives the field of a variable, or nil.
func New(locals map[string]hcl.Expression, fieldOf func(string) *model.Field) *Tracer {
	return &Tracer{fieldOf: fieldOf, locals: locals, traced: map[string]trace{}, Iterated: map[string]hcl.Range{}}
}

// Block traces one top-level block.
func (t *Tracer) Block(block *hclsyntax.Block) {
	if block.Type != "locals" {
		t.body(block.Body, "each", nil)
		return
	}
	for _, local := range load.InOrder(load.Attributes(block.Body)) {
		t.local(local.Name)
	}
}

// bound holds the names that loops and blocks give to values: each, an iterator, the symbols of a for expression.
type bound map[string]trace

func (b bound) with(name string, value trace) bound {
	inner := bound{}
	maps.Copy(inner, b)
	inner[name] = value
	return inner
}

// splatElement stands for the element of a splat. No identifier is spelled so.
const splatElement = "*"

// body traces all the arguments in a block. iterator is the name that the block's for_each binds.
func (t *Tracer) body(body *hclsyntax.Body, iterator string, names bound) {
	inner, forEach := names, body.Attributes["for_each"]
	if forEach != nil && iterator != "" {
		keys, values := t.entries(t.expr(forEach.Expr, names), forEach.Expr.Range())
		inner = names.with(iterator, trace{{attributes: map[string]trace{"key": keys, "value": values}}})
	}
	for _, attribute := range load.InOrder(load.Attributes(body)) {
		if attribute.Name != "for_each" || iterator == "" {
			t.expr(attribute.Expr, inner)
		}
	}
	for _, block := range body.Blocks {
		t.body(block.Body, iteratorOf(block), inner)
	}
}

func iteratorOf(block *hclsyntax.Block) string {
	if block.Type != "dynamic" {
		return ""
	}
	if iterator := block.Body.Attributes["iterator"]; iterator != nil {
		return hcl.ExprAsKeyword(iterator.Expr)
	}
	return tfexpr.BlockName(block)
}

func (t *Tracer) expr(expr hcl.Expression, names bound) trace {
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.IsNull() || expr.Val.RawEquals(cty.Zero) {
			return nil
		}
	case *hclsyntax.ScopeTraversalExpr:
		return t.reference(expr.Traversal, names)
	case *hclsyntax.RelativeTraversalExpr:
		return t.walk(t.expr(expr.Source, names), expr.Traversal, expr.Range())
	case *hclsyntax.AnonSymbolExpr:
		return names[splatElement]
	case *hclsyntax.IndexExpr:
		t.expr(expr.Key, names)
		_, elements := t.entries(t.expr(expr.Collection, names), expr.Range())
		return elements
	case *hclsyntax.SplatExpr:
		source := t.expr(expr.Source, names)
		t.noteNullTest(source, expr.Range())
		elements := t.flatten(source, 1)
		return collection(untraceable, t.expr(expr.Each, names.with(splatElement, elements)))
	case *hclsyntax.ConditionalExpr:
		t.expr(expr.Condition, names)
		return either(t.expr(expr.TrueResult, names), t.expr(expr.FalseResult, names))
	case *hclsyntax.ForExpr:
		return t.loop(expr, names)
	case *hclsyntax.ObjectConsExpr:
		return t.object(expr, names)
	case *hclsyntax.TupleConsExpr:
		if len(expr.Exprs) == 0 {
			return nil
		}
		return collection(untraceable, either(t.all(names, expr.Exprs...)...))
	case *hclsyntax.FunctionCallExpr:
		return t.call(expr, names)
	case *hclsyntax.ObjectConsKeyExpr:
		if hcl.ExprAsKeyword(expr.Wrapped) == "" || expr.ForceNonLiteral {
			return t.expr(expr.Wrapped, names)
		}
	case *hclsyntax.TemplateExpr:
		t.all(names, expr.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		t.expr(expr.Tuple, names)
	case *hclsyntax.BinaryOpExpr:
		t.operation(expr, names)
	case *hclsyntax.UnaryOpExpr:
		t.expr(expr.Val, names)
	}
	return untraceable
}

func (t *Tracer) operation(op *hclsyntax.BinaryOpExpr, names bound) {
	t.comparisons++
	operands := t.all(names, op.LHS, op.RHS)
	t.comparisons--
	if tfexpr.IsNull(op.LHS) || tfexpr.IsNull(op.RHS) {
		t.noteNullTest(either(operands...), op.Range())
	}
}

func (t *Tracer) noteNullTest(value trace, place hcl.Range) {
	if len(value) == 1 && value[0].variable != "" {
		t.NullTests = append(t.NullTests, Read{Variable: value[0].variable, Steps: value[0].steps, Place: place})
	}
}

func (t *Tracer) all(names bound, exprs ...hclsyntax.Expression) (traces []trace) {
	for _, expr := range exprs {
		traces = append(traces, t.expr(expr, names))
	}
	return traces
}

func (t *Tracer) reference(reference hcl.Traversal, names bound) trace {
	place := reference.SourceRange()
	if value, isBound := names[reference.RootName()]; isBound {
		return t.walk(value, reference[1:], place)
	}
	if name := tfexpr.Referenced(reference, "var"); name != "" {
		return t.read(possibility{variable: name, steps: reference[2:]}, place)
	}
	if name := tfexpr.Referenced(reference, "local"); t.locals[name] != nil {
		return t.walk(t.local(name), reference[2:], place)
	}
	return untraceable
}

func (t *Tracer) local(name string) trace {
	if _, isStarted := t.traced[name]; !isStarted {
		// What is around the first read of a local says nothing of the local's own code.
		guards, comparisons := t.guards, t.comparisons
		t.guards, t.comparisons = 0, 0
		t.traced[name] = untraceable // ends a cycle
		t.traced[name] = t.expr(t.locals[name], nil)
		t.guards, t.comparisons = guards, comparisons
	}
	return t.traced[name]
}

func (t *Tracer) read(input possibility, place hcl.Range) trace {
	t.Reads = append(t.Reads, Read{input.variable, input.steps, place, t.guards > 0, t.comparisons > 0})
	if !t.exists(input) {
		return untraceable
	}
	return trace{input}
}

func (t *Tracer) exists(input possibility) bool {
	field := t.fieldOf(input.variable)
	if field == nil {
		return false
	}
	_, missing := Input(field, input.steps)
	return missing == ""
}

func (p possibility) then(step hcl.Traverser) possibility {
	return possibility{variable: p.variable, steps: append(slices.Clip(p.steps), step)}
}

func (t *Tracer) walk(value trace, steps hcl.Traversal, place hcl.Range) trace {
	for _, step := range steps {
		value = t.step(value, step, place)
	}
	return value
}

// step goes into a value by a name or an index. An input that lacks the name is at fault only if nothing else that
// the value may be has it.
func (t *Tracer) step(value trace, step hcl.Traverser, place hcl.Range) (result trace) {
	name, _ := tfexpr.StepName(step)
	var lacking []possibility
	isFound := false
	for _, p := range value {
		inner, hasName := p.attributes[name]
		switch {
		case p.variable != "" && !t.exists(p.then(step)):
			lacking = append(lacking, p.then(step))
			continue
		case p.variable != "":
			inner = t.read(p.then(step), place)
		case p.attributes != nil && !hasName:
			continue
		case p.isCollection:
			inner = p.elements
		case p.attributes == nil:
			inner = untraceable
		}
		result, isFound = either(result, inner), true
	}
	if isFound {
		return result
	}
	if len(lacking) > 0 {
		t.read(lacking[0], place)
	}
	return untraceable
}

// anyIndex stands for a key or an index that the code computes.
var anyIndex = hcl.TraverseIndex{Key: cty.Zero}

// entries gives the keys and the elements of a collection.
func (t *Tracer) entries(value trace, place hcl.Range) (keys, elements trace) {
	for _, p := range value {
		key, element := untraceable, untraceable
		switch {
		case p.isCollection:
			key, element = p.keys, p.elements
		case p.attributes != nil:
			element = nil
			for _, name := range slices.Sorted(maps.Keys(p.attributes)) {
				element = either(element, p.attributes[name])
			}
		case p.variable != "" && t.exists(p.then(anyIndex)):
			element = trace{p.then(anyIndex)}
		}
		if p.variable != "" && len(p.steps) == 0 {
			key = trace{{keyOf: p.variable}}
			if _, isKnown := t.Iterated[p.variable]; !isKnown {
				t.Iterated[p.variable] = place
			}
		}
		keys, elements = either(keys, key), either(elements, element)
	}
	return keys, elements
}

// flatten takes the elements out of lists, to some depth. What is no list stays as it is, as under a splat.
func (t *Tracer) flatten(value trace, depth int) (flat trace) {
	for _, p := range value {
		inner := trace{p}
		switch {
		case depth == 0:
		case p.isCollection:
			inner = t.flatten(p.elements, depth-1)
		case p.variable != "":
			path, _ := Input(t.fieldOf(p.variable), p.steps)
			if shape := path.Last().Shape; shape != model.List && shape != model.Object {
				inner = untraceable
			} else if t.exists(p.then(anyIndex)) {
				inner = trace{p.then(anyIndex)}
			}
		}
		flat = either(flat, inner)
	}
	return flat
}

func (t *Tracer) loop(loop *hclsyntax.ForExpr, names bound) trace {
	keys, elements := t.entries(t.expr(loop.CollExpr, names), loop.CollExpr.Range())
	inner := names.with(loop.ValVar, elements).with(loop.KeyVar, keys)
	keys = untraceable
	if loop.KeyExpr != nil {
		keys = t.expr(loop.KeyExpr, inner)
	}
	if loop.CondExpr != nil {
		t.expr(loop.CondExpr, inner)
	}
	elements = t.expr(loop.ValExpr, inner)
	if loop.Group {
		elements = collection(untraceable, elements)
	}
	return collection(keys, elements)
}

func (t *Tracer) object(object *hclsyntax.ObjectConsExpr, names bound) trace {
	if len(object.Items) == 0 {
		return nil
	}
	attributes, isPlain := map[string]trace{}, true
	for _, item := range object.Items {
		t.expr(item.KeyExpr, names)
		name, isConstant := tfexpr.KeyName(item)
		attributes[name], isPlain = t.expr(item.ValueExpr, names), isPlain && isConstant
	}
	if !isPlain {
		return untraceable
	}
	return trace{{attributes: attributes}}
}
