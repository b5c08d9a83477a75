package adopt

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

// dynamicParts gives a dynamic block's collection and content. Both are nil if it has other parts than a module can take.
func (w *callWriter) dynamicParts(dynamic *hclsyntax.Block) (hclsyntax.Expression, *hclsyntax.Block) {
	forEach, blocks := dynamic.Body.Attributes["for_each"], dynamic.Body.Blocks
	if forEach == nil || len(blocks) != 1 || blocks[0].Type != "content" || dynamic.Body.Attributes["labels"] != nil {
		w.refuse(NoInput, dynamic.DefRange(), "a dynamic block must have for_each, one content block and no labels")
		return nil, nil
	}
	// Its mark goes to each argument that the block has, and the module's block has them all.
	if w.maySensitiveAsWhole(forEach.Expr) {
		w.refuse(Sensitive, forEach.Expr.Range(), "this for_each may be sensitive, and through the module would make more values so; put nonsensitive() around it, and apply, if it is no secret")
	}
	return forEach.Expr, blocks[0]
}

// forExpression turns a dynamic block into a list. Over maps and sets, `for` gives the same keys in the same order.
func (w *callWriter) forExpression(field *model.Field, dynamic *hclsyntax.Block) (value, hclsyntax.Expression) {
	forEach, content := w.dynamicParts(dynamic)
	if content == nil {
		return value{}, &hclsyntax.TupleConsExpr{}
	}
	element := refs.IteratorName(dynamic)
	key := element + "_key"
	for original := w.verbatim(dynamic.Range()); strings.Contains(original, key); {
		key += "_"
	}
	names := element
	for _, u := range w.BoundUses[dynamic] {
		switch member, place := iteratorMember(u); member {
		case "value":
			w.edits = append(w.edits, edit.Replace(place, element))
		case "key":
			w.edits, names = append(w.edits, edit.Replace(place, key)), key+", "+element
		default:
			w.edits, names = append(w.edits, edit.Replace(place, "{ key = "+key+", value = "+element+" }")), key+", "+element
		}
	}
	return w.object(field, content).between("[for "+names+" in "+w.operand(forEach)+" : ", "]"), forEach
}

// iteratorMember gives "key" or "value" and the range of ITERATOR.MEMBER, or else "" and the range of the iterator.
func iteratorMember(u *refs.Use) (string, hcl.Range) {
	steps := u.Expr.Traversal
	if len(steps) > 1 {
		if member, _ := tfexpr.StepName(steps[1]); member == "key" || member == "value" {
			return member, hcl.RangeBetween(steps[0].SourceRange(), steps[1].SourceRange())
		}
	}
	return "", steps[0].SourceRange()
}

func (v value) between(before, after string) value {
	if v.plain = before + v.plain + after; v.writeOnly != "" {
		v.writeOnly = before + v.writeOnly + after
	}
	return v
}

// optionalObject turns a dynamic block that makes one block at most into an object or null.
// one() would read better than concat, but it makes the whole object sensitive if one value in it is.
func (w *callWriter) optionalObject(field *model.Field, dynamic *hclsyntax.Block) value {
	forEach, content := w.dynamicParts(dynamic)
	if choice, ok := tfexpr.Unwrap(forEach).(*hclsyntax.ConditionalExpr); ok {
		condition := w.operand(choice.Condition)
		if tfexpr.IsEmpty(choice.FalseResult) && w.inlineElement(dynamic, choice.TrueResult) {
			return w.object(field, content).between(condition+" ? ", " : null")
		}
		if tfexpr.IsEmpty(choice.TrueResult) && w.inlineElement(dynamic, choice.FalseResult) {
			return w.object(field, content).between(condition+" ? null : ", "")
		}
	}
	list, _ := w.forExpression(field, dynamic)
	return list.between("concat(", ", [null])[0]")
}

// inlineElement does away with the iterator of a list of one element, if that is a constant which
// is not used or a plain reference. It reports whether it did.
func (w *callWriter) inlineElement(dynamic *hclsyntax.Block, list hcl.Expression) bool {
	tuple, ok := tfexpr.Unwrap(list).(*hclsyntax.TupleConsExpr)
	if !ok || len(tuple.Exprs) != 1 {
		return false
	}
	element, uses := tuple.Exprs[0], w.BoundUses[dynamic]
	reference, isReference := element.(*hclsyntax.ScopeTraversalExpr)
	if len(uses) == 0 {
		// Dropping any other reference would drop a dependency.
		return len(element.Variables()) == 0 || isReference && reference.Traversal.RootName() == "var"
	}
	text := w.text(element.Range())
	cannotTake := func(u *refs.Use) bool {
		for inner := u.Scope; inner.Binder != hclsyntax.Node(dynamic); inner = inner.Outer {
			if inner.Name != "" && strings.Contains(text, inner.Name) {
				return true
			}
		}
		member, _ := iteratorMember(u)
		return member != "value"
	}
	if !isReference || slices.ContainsFunc(uses, cannotTake) {
		return false
	}
	for _, u := range uses {
		_, place := iteratorMember(u)
		w.edits = append(w.edits, edit.Replace(place, text))
	}
	return true
}
