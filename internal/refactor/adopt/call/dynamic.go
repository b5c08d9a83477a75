package call

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// DynamicParts gives a dynamic block's collection and content. Both are nil if a module cannot take the block.
func (w *Writer) DynamicParts(dynamic *hclsyntax.Block) (hclsyntax.Expression, *hclsyntax.Block) {
	forEach, blocks := dynamic.Body.Attributes["for_each"], dynamic.Body.Blocks
	if forEach == nil || len(blocks) != 1 || blocks[0].Type != "content" || dynamic.Body.Attributes["labels"] != nil {
		w.Refuse(NoInput, dynamic.DefRange(), "a dynamic block must have for_each, one content block and no labels")
		return nil, nil
	}
	// A sensitive for_each marks each argument that the content sets, and the module's content sets them all.
	if w.secrets.OnWhole(w.dir, forEach.Expr) {
		w.Refuse(Sensitive, forEach.Expr.Range(), "this for_each may be sensitive, and through the module would make "+
			"more values so; put nonsensitive() around it, and apply, if it is no secret")
	}
	if tfexpr.CallsFunction(forEach.Expr, tfexpr.Impure) {
		w.Refuse(NoInput, forEach.Expr.Range(), "this for_each has another value each time that it is worked out, "+
			"and the call may repeat it; move it into a local")
	}
	return forEach.Expr, blocks[0]
}

// forExpression turns a dynamic block into a list. Over maps and sets, `for` gives the same keys in the same order.
func (w *Writer) forExpression(field *model.Field, dynamic *hclsyntax.Block) (Value, hclsyntax.Expression) {
	forEach, content := w.DynamicParts(dynamic)
	if content == nil {
		return Value{}, &hclsyntax.TupleConsExpr{}
	}
	element := refs.IteratorName(dynamic)
	key := element + "_key"
	for original := w.verbatim(dynamic.Range()); strings.Contains(original, key); {
		key += "_"
	}
	names := element
	for _, u := range w.dir.BoundUses[dynamic] {
		w.edits = append(w.edits, ToLoopVariables(u, key, element))
		if part, _ := IteratorPart(u); part != "value" {
			names = key + ", " + element
		}
	}
	return w.object(field, content).Between("[for "+names+" in "+w.Operand(forEach)+" : ", "]"), forEach
}

// ToLoopVariables rewrites a use of `each`, or of a dynamic block's iterator, for the inside of a for expression.
func ToLoopVariables(u *refs.Use, key, value string) edit.Edit {
	switch part, place := IteratorPart(u); part {
	case "key":
		return edit.Replace(place, key)
	case "value":
		return edit.Replace(place, value)
	default:
		return edit.Replace(place, "{ key = "+key+", value = "+value+" }")
	}
}

// IteratorPart gives "key" or "value" with the range of ITERATOR.key or ITERATOR.value. If the iterator is used as a
// whole, it gives "" with the range of the name.
func IteratorPart(u *refs.Use) (string, hcl.Range) {
	steps := u.Expr.Traversal
	if len(steps) > 1 {
		if part, _ := tfexpr.StepName(steps[1]); part == "key" || part == "value" {
			return part, hcl.RangeBetween(steps[0].SourceRange(), steps[1].SourceRange())
		}
	}
	return "", steps[0].SourceRange()
}

// optionalObject turns a dynamic block that makes one block at most into an object or null.
// one() would read better than concat, but it makes the whole object sensitive if one value in it is.
func (w *Writer) optionalObject(field *model.Field, dynamic *hclsyntax.Block) Value {
	forEach, content := w.DynamicParts(dynamic)
	if choice, ok := tfexpr.Unwrap(forEach).(*hclsyntax.ConditionalExpr); ok {
		condition := w.Operand(choice.Condition)
		if tfexpr.IsEmpty(choice.FalseResult) && w.inlineElement(dynamic, choice.TrueResult) {
			return w.object(field, content).Between(condition+" ? ", " : null")
		}
		if tfexpr.IsEmpty(choice.TrueResult) && w.inlineElement(dynamic, choice.FalseResult) {
			return w.object(field, content).Between(condition+" ? null : ", "")
		}
	}
	list, _ := w.forExpression(field, dynamic)
	return list.Between("concat(", ", [null])[0]")
}

// inlineElement is for a dynamic block over a list of one element. It reports whether the content can do without the
// iterator: either it never reads it, or the element is a plain reference, which then replaces ITERATOR.value.
func (w *Writer) inlineElement(dynamic *hclsyntax.Block, list hcl.Expression) bool {
	tuple, ok := tfexpr.Unwrap(list).(*hclsyntax.TupleConsExpr)
	if !ok || len(tuple.Exprs) != 1 {
		return false
	}
	element, uses := tuple.Exprs[0], w.dir.BoundUses[dynamic]
	reference, isReference := element.(*hclsyntax.ScopeTraversalExpr)
	if len(uses) == 0 {
		// Dropping a reference to anything but a variable would drop a dependency.
		return len(element.Variables()) == 0 || isReference && reference.Traversal.RootName() == "var"
	}
	text := w.text(element.Range())
	cannotTake := func(u *refs.Use) bool {
		for inner := u.Scope; inner.Binder != hclsyntax.Node(dynamic); inner = inner.Outer {
			if inner.Name != "" && strings.Contains(text, inner.Name) {
				return true
			}
		}
		part, _ := IteratorPart(u)
		return part != "value"
	}
	if !isReference || slices.ContainsFunc(uses, cannotTake) {
		return false
	}
	for _, u := range uses {
		_, place := IteratorPart(u)
		w.edits = append(w.edits, edit.Replace(place, text))
	}
	return true
}
