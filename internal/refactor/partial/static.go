package partial

import (
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

func isNullConstant(t Term) bool {
	switch s := t.shape.(type) {
	case converted:
		return isNullConstant(s.from)
	case approximate:
		return isNullConstant(s.folded)
	case constant:
		return s.value.IsNull()
	}
	return false
}

// Static gives the term's value if it is wholly known, and has no mark.
func Static(t Term) (value cty.Value, ok bool) {
	if t.marked {
		return cty.NilVal, false
	}
	switch s := t.shape.(type) {
	case constant:
		return s.value, true
	case approximate:
		return Static(s.exact)
	case converted:
		if value, ok = Static(s.from); ok {
			return s.to.apply(value)
		}
	case tuple:
		values, ok := allStatic(s.items)
		if ok && s.isSet && len(values) > 0 {
			return cty.SetVal(values), true
		} else if ok {
			return cty.TupleVal(values), true
		}
	case object:
		values := make(map[string]cty.Value, len(s.items))
		for name, item := range s.items {
			if values[name], ok = Static(item); !ok {
				return cty.NilVal, false
			}
		}
		return cty.ObjectVal(values), true
	}
	return cty.NilVal, false
}

func allStatic(terms []Term) (values []cty.Value, ok bool) {
	values = make([]cty.Value, len(terms))
	for i, t := range terms {
		if values[i], ok = Static(t); !ok {
			return nil, false
		}
	}
	return values, true
}

// open gives the form of a term that shows its outermost structure. That form does not tell a list from a tuple,
// nor a map from an object.
func open(t Term) Term {
	switch s := t.shape.(type) {
	case converted:
		return s.to.push(s.from).replacing(t)
	case approximate:
		if opened, ok := s.open(); ok {
			return opened.replacing(t)
		}
	case record:
		items := make(map[string]Term, len(s.names))
		for _, name := range s.names {
			items[name] = s.item(name)
		}
		return Term{shape: object{names: s.names, items: items}}.replacing(t)
	case constant:
		if !s.value.IsNull() && s.value.CanIterateElements() {
			return expand(s.value).replacing(t)
		}
	}
	return t
}

func expand(collection cty.Value) Term {
	if tfexpr.IsMapping(collection) {
		items := map[string]Term{}
		for key, element := range collection.Elements() {
			items[key.AsString()] = Constant(element)
		}
		return Object(items)
	}
	list := tuple{isSet: collection.Type().IsSetType(), layout: edit.Layout{OneLine: true}}
	for _, element := range collection.Elements() {
		list.items = append(list.items, Constant(element))
	}
	return Term{shape: list}
}
