package adopt

import (
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// inspect checks an attribute's value against the house rules, at any depth. It cuts out what is
// fixed or write-only inside, and returns the write-only part, which has the same shape, or "".
func (w *callWriter) inspect(field *model.Field, expr hcl.Expression) (writeOnly string) {
	const advice = "; a variable with nullable = false is never null"
	if mayBeNull := field.IsInput() && (field.HasDefault() || field.NotNull) && w.MayBeNull(expr); mayBeNull && field.HasDefault() {
		w.differ(expr.Range(), fmt.Sprintf("%q may be null here, which a house rule would replace", field.Name), advice)
	} else if mayBeNull {
		w.refuse(HouseRules, expr.Range(), "%q may be null here, which a house rule would refuse"+advice, field.Name)
	}
	if tfexpr.IsNull(expr) || !field.IsInput() || !needsInspection(field) {
		return ""
	}
	if field.Shape == model.Object {
		return w.inspectObject(field, expr)
	}
	var items []string
	found := false
	add := func(key string, element hcl.Expression) {
		inner := w.inspectObject(field, element)
		if found = found || inner != ""; inner == "" {
			inner = "{}"
		}
		items = append(items, key+inner)
	}
	brackets := "[]"
	switch collection := tfexpr.Unwrap(expr).(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range collection.Exprs {
			add("", element)
		}
	case *hclsyntax.ObjectConsExpr:
		brackets = "{}"
		for _, item := range collection.Items {
			add(w.text(item.KeyExpr.Range())+" = ", item.ValueExpr)
		}
	default:
		w.refuseOpaque(field, expr)
	}
	if !found {
		return ""
	}
	return brackets[:1] + w.eol + strings.Join(items, ","+w.eol) + "," + w.eol + brackets[1:]
}

// needsInspection reports whether the module treats anything inside an attribute otherwise than the raw type does.
func needsInspection(field *model.Field) bool {
	return field.HoldsWriteOnly || slices.ContainsFunc(field.Fields, func(inner *model.Field) bool {
		return inner.Role == model.Fixed || inner.Role == model.Hidden || inner.HasDefault() || inner.NotNull || hasSetRule(inner) || needsInspection(inner)
	})
}

func (w *callWriter) inspectObject(field *model.Field, expr hcl.Expression) string {
	object, ok := tfexpr.Unwrap(expr).(*hclsyntax.ObjectConsExpr)
	if !ok {
		if !tfexpr.IsNull(expr) {
			w.refuseOpaque(field, expr)
		}
		return ""
	}
	var writeOnly []entry
	given := map[*model.Field]bool{}
	for _, item := range object.Items {
		name, isStatic := tfexpr.KeyName(item)
		if !isStatic {
			w.refuseOpaque(field, item.KeyExpr)
		}
		inner := model.Find(field.Fields, name)
		if inner == nil {
			continue
		}
		given[inner] = true
		place := hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
		moved := w.inspect(inner, item.ValueExpr)
		switch text := w.text(item.ValueExpr.Range()); {
		case !w.isPassed(inner, text, item.ValueExpr, place):
			w.edits = append(w.edits, edit.Cut(w.File, place))
		case inner.NestedWriteOnly && !field.NestedWriteOnly:
			w.edits, moved = append(w.edits, edit.Cut(w.File, place)), text
		}
		if moved != "" {
			writeOnly = append(writeOnly, entry{key: objectKey(name), value: moved})
		}
	}
	for _, inner := range field.Fields {
		if !given[inner] {
			w.checkUnset(inner, object.OpenRange)
		}
	}
	if len(writeOnly) == 0 {
		return ""
	}
	return w.braces("", w.lines(writeOnly), false)
}

func (w *callWriter) refuseOpaque(field *model.Field, expr hcl.Expression) {
	if field.HoldsWriteOnly {
		w.refuse(NoInput, expr.Range(), "the write-only values in %q go to an input of their own, and cannot be taken out of this expression; write the object out", field.Name)
	} else {
		w.refuse(HouseRules, expr.Range(), "house rules apply inside %q, and this expression does not show whether they would change it; write the object out", field.Name)
	}
}
