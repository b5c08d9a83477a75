package call

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// inspect checks an argument's value against the house rules, at any depth. It cuts the fixed and the write-only
// attributes out of the value's text. It returns the write-only ones, nested as they were, or "" if there are none.
func (w *Writer) inspect(field *model.Field, expr hcl.Expression) (writeOnly string) {
	const advice = "; a variable with nullable = false is never null"
	mayBeNull := field.IsInput() && (field.HasDefault() || field.NotNull) && w.dir.MayBeNull(expr)
	if mayBeNull && field.HasDefault() {
		w.differ(expr.Range(), fmt.Sprintf("%q may be null here, which a house rule would replace", field.Name), advice)
	} else if mayBeNull {
		w.Refuse(HouseRules, expr.Range(), "%q may be null here, which a house rule would refuse"+advice, field.Name)
	}
	if tfexpr.IsNull(expr) || !field.IsInput() || !needsInspection(field) {
		return ""
	}
	if field.Shape == model.Object {
		return w.inspectObject(field, expr)
	}
	var items []edit.Entry
	found := false
	add := func(key string, element hcl.Expression) {
		inner := w.inspectObject(field, element)
		found = found || inner != ""
		items = append(items, edit.Entry{Code: key + cmp.Or(inner, "{}")})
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
	return edit.Layout{}.Enclose(brackets[:1], items, ",", brackets[1:])
}

// needsInspection reports whether an argument holds an attribute that is write-only, or that a house rule governs.
func needsInspection(field *model.Field) bool {
	return field.HoldsWriteOnly || slices.ContainsFunc(field.Fields, func(inner *model.Field) bool {
		return inner.Role == model.Fixed || inner.Role == model.Hidden || inner.HasDefault() || inner.NotNull ||
			hasSetRule(inner) || needsInspection(inner)
	})
}

func (w *Writer) inspectObject(field *model.Field, expr hcl.Expression) string {
	object, ok := tfexpr.Unwrap(expr).(*hclsyntax.ObjectConsExpr)
	if !ok {
		if !tfexpr.IsNull(expr) {
			w.refuseOpaque(field, expr)
		}
		return ""
	}
	var writeOnly []Entry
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
			w.edits = append(w.edits, edit.Cut(w.resource.File, place))
		case inner.NestedWriteOnly && !field.NestedWriteOnly:
			w.edits = append(w.edits, edit.Cut(w.resource.File, place))
			moved = text
		}
		if moved != "" {
			writeOnly = append(writeOnly, Entry{Key: ObjectKey(name), Value: moved})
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
	return Object(edit.Layout{}, writeOnly)
}

func (w *Writer) refuseOpaque(field *model.Field, expr hcl.Expression) {
	if field.HoldsWriteOnly {
		w.Refuse(NoInput, expr.Range(), "the write-only values in %q go to an input of their own, "+
			"and cannot be taken out of this expression; write the object out", field.Name)
	} else {
		w.Refuse(HouseRules, expr.Range(), "house rules apply inside %q, "+
			"and this expression does not show whether they would change it; write the object out", field.Name)
	}
}
