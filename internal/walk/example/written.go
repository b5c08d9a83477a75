package example

import (
	"context"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/sample"
)

// anyWord stands in a string for a reference of which nothing is known. If it ends up as a whole value, the field
// that takes it tells more of what it should be.
const anyWord = "tfmodgen-any-word"

// reader works out the values in an example that a person wrote, with a made-up value for each reference.
type reader struct {
	scope *tfexpr.Scope
	// blocks holds the resources by address, and the variables as var.NAME.
	blocks map[string]*hclsyntax.Block
	// references holds all of them, by their first two names.
	references map[string][]hcl.Traversal
}

func newReader(blocks hclsyntax.Blocks) *reader {
	r := &reader{blocks: map[string]*hclsyntax.Block{}, references: map[string][]hcl.Traversal{}}
	locals := map[string]hcl.Expression{}
	for _, block := range blocks {
		switch {
		case block.Type == "locals":
			for name, attribute := range block.Body.Attributes {
				locals[name] = attribute.Expr
			}
		case block.Type == "variable" && len(block.Labels) == 1:
			r.blocks["var."+block.Labels[0]] = block
		case block.Type == "resource" && len(block.Labels) == 2:
			r.blocks[strings.Join(block.Labels, ".")] = block
		}
		r.noteReferences(block.Body)
	}
	r.scope = tfexpr.NewScope(tfexpr.NewEvaluator(context.Background()), locals, r.variable)
	r.scope.Block = r.block
	return r
}

func (r *reader) noteReferences(body *hclsyntax.Body) {
	for _, attribute := range body.Attributes {
		for _, reference := range attribute.Expr.Variables() {
			address := reference.RootName() + "." + tfexpr.Referenced(reference, reference.RootName())
			r.references[address] = append(r.references[address], reference)
		}
	}
	for _, block := range body.Blocks {
		r.noteReferences(block.Body)
	}
}

func (r *reader) variable(name string) cty.Value {
	if value := r.literal("var."+name, "default"); value != cty.NilVal {
		return value
	}
	return r.block("var", name)
}

// literal gives the value of an argument of another block, or cty.NilVal.
func (r *reader) literal(address, name string) cty.Value {
	if block := r.blocks[address]; block != nil && block.Body.Attributes[name] != nil {
		if value := r.scope.Value(block.Body.Attributes[name].Expr); value.IsWhollyKnown() {
			return value
		}
	}
	return cty.NilVal
}

// block makes up an object with all that the code reads of ROOT.NAME.
func (r *reader) block(root, name string) cty.Value {
	return r.madeUpBelow(root+"."+name, r.references[root+"."+name], 2)
}

// madeUpBelow takes references that agree in their first depth steps.
func (r *reader) madeUpBelow(address string, references []hcl.Traversal, depth int) cty.Value {
	byKey := map[string][]hcl.Traversal{}
	for _, reference := range references {
		if len(reference) > depth {
			key := keyOf(reference[depth])
			byKey[key] = append(byKey[key], reference)
		}
	}
	if len(byKey) == 0 {
		return madeUpFor(references)
	}
	members := map[string]cty.Value{}
	for key, inner := range byKey {
		if depth == 2 {
			members[key] = r.literal(address, key)
		}
		if members[key] == cty.NilVal {
			members[key] = r.madeUpBelow(address, inner, depth+1)
		}
	}
	return cty.ObjectVal(members)
}

// keyOf spells an index too, since HCL finds [0] in an object that has the key "0".
func keyOf(step hcl.Traverser) string {
	if index, isIndex := step.(hcl.TraverseIndex); isIndex && index.Key.Type() == cty.Number {
		return tfexpr.Literal(index.Key)
	}
	name, _ := tfexpr.StepName(step)
	return name
}

func madeUpFor(references []hcl.Traversal) cty.Value {
	if len(references) == 0 {
		return cty.NilVal
	}
	typeName, names := references[0].RootName(), tfexpr.AttributeNames(references[0])
	if len(names) == 0 {
		return cty.NilVal
	}
	if typeName == "data" || typeName == "module" {
		typeName = names[0]
	}
	if text := sample.Attribute(typeName, names[len(names)-1]); text != sample.Word {
		return cty.StringVal(text)
	}
	return cty.StringVal(anyWord)
}

// value is unknown in the parts that cannot be worked out, such as a call of file.
func (r *reader) value(expr hcl.Expression) cty.Value {
	switch expr := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		elements := make([]cty.Value, len(expr.Exprs))
		for i, element := range expr.Exprs {
			elements[i] = r.value(element)
		}
		return cty.TupleVal(elements)
	case *hclsyntax.ObjectConsExpr:
		members := map[string]cty.Value{}
		for _, item := range expr.Items {
			if key := r.scope.Value(item.KeyExpr); key.IsKnown() && key.Type() == cty.String && !key.IsNull() {
				members[strings.ReplaceAll(key.AsString(), anyWord, sample.Word)] = r.value(item.ValueExpr)
			}
		}
		return cty.ObjectVal(members)
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "jsonencode" && len(expr.Args) == 1 {
			return tfexpr.EncodeDocument(r.value(expr.Args[0]))
		}
	}
	return r.scope.Value(expr)
}
