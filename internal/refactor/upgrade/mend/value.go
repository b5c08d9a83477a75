package mend

import (
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfexpr"
)

// source is the text that values are written in.
type source struct {
	bytes     []byte
	inner     []edit.Edit
	showsNull func(hcl.Expression) bool
}

func (s *source) text(place hcl.Range) string {
	return edit.Apply(s.bytes, place.Start.Byte, place.End.Byte, s.inner)
}

// value is what a call passes for one input.
type value struct {
	code string
	// expr and source are nil for a part of a value that is not written out, such as local.web.port.
	expr   hclsyntax.Expression
	source *source
	// known holds the value in each instance of the call and each element around it, as far as the files decide it.
	known []cty.Value
}

func (s *source) value(expr hclsyntax.Expression, known []cty.Value) value {
	return value{s.text(expr.Range()), expr, s, known}
}

func constant(known cty.Value) value {
	text := &source{bytes: []byte(tfexpr.Literal(known))}
	expr, _ := hclsyntax.ParseExpression(text.bytes, "", hcl.InitialPos)
	return text.value(expr, []cty.Value{known})
}

func (v value) isNull() bool {
	return v.code == "null"
}

// mayBeNull is false for an unknown value unless the files provide for a null in it.
func (v value) mayBeNull() bool {
	return slices.ContainsFunc(v.known, func(known cty.Value) bool {
		return known.IsNull() || !known.IsKnown() && (v.expr == nil || v.source.showsNull(v.expr))
	})
}

var plainOperand = regexp.MustCompile(`^[\w.-]+(\[[\w."-]+\][\w.-]*)*$`)

// operand gives code that a step or an operator can follow.
func (v value) operand() string {
	if _, isCall := v.expr.(*hclsyntax.FunctionCallExpr); isCall || plainOperand.MatchString(v.code) {
		return v.code
	}
	if edit.EndsInHeredoc(v.code) {
		return "(" + v.code + "\n)"
	}
	return "(" + v.code + ")"
}

func (v value) attribute(name string) (known []cty.Value) {
	for _, object := range v.known {
		if !object.IsNull() {
			known = append(known, wiring.AttributeOf(object, name))
		}
	}
	return known
}

func (v value) elements(field *model.Field) (known []cty.Value) {
	for _, collection := range v.known {
		known = append(known, wiring.Elements(field, collection)...)
	}
	return known
}

// item is an argument, a key of an object, or an element.
type item struct {
	// key is the name as it is written.
	name, key string
	value     value
	note      *edit.Note
	// isOther marks a meta-argument or a block, whose whole text is in the value.
	isOther bool
	// isElsewhere marks an input that another file gives, and that cannot be edited.
	isElsewhere bool
	// isDefault marks a value that the call leaves out.
	isDefault bool
}

// object is a value taken apart.
type object struct {
	items    []item
	layout   edit.Layout
	original string
	isBlock  bool
}

func (s *source) body(block *hclsyntax.Block, known []cty.Value) object {
	nodes, notes, layout := edit.NotesIn(s.bytes, block)
	body := object{layout: layout, isBlock: true,
		original: s.text(hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange))}
	for i, node := range nodes {
		one := item{value: value{code: s.text(node.Range())}, note: notes[i], isOther: true}
		if attribute, ok := node.(*hclsyntax.Attribute); ok && addrs.CallMeta(attribute.Name) != addrs.MetaArgument {
			name := attribute.Name
			one = item{name: name, key: name, value: s.value(attribute.Expr, value{known: known}.attribute(name)),
				note: notes[i]}
		}
		body.items = append(body.items, one)
	}
	return body
}

// literal takes apart an object, a map or a list that is written out. The name of an item is "" if it is computed.
func (v value) literal() (parts object, isLiteral bool) {
	var places []hcl.Range
	var opening hcl.Range
	switch expr := v.expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		opening = expr.OpenRange
		for _, written := range expr.Items {
			name, isConstant := tfexpr.KeyName(written)
			known := []cty.Value{cty.DynamicVal}
			if isConstant {
				known = v.attribute(name)
			}
			key := v.source.text(written.KeyExpr.Range())
			parts.items = append(parts.items, item{name: name, key: key, value: v.source.value(written.ValueExpr, known)})
			places = append(places, hcl.RangeBetween(written.KeyExpr.Range(), written.ValueExpr.Range()))
		}
	case *hclsyntax.TupleConsExpr:
		opening = expr.OpenRange
		for i, written := range expr.Exprs {
			var known []cty.Value
			for _, list := range v.known {
				element, _ := hcl.Index(list, cty.NumberIntVal(int64(i)), nil)
				known = append(known, element)
			}
			parts.items, places = append(parts.items, item{value: v.source.value(written, known)}),
				append(places, written.Range())
		}
	default:
		return parts, false
	}
	closing := v.expr.Range().End
	closing.Byte--
	notes, layout := edit.NotesBetween(v.source.bytes, opening, places, closing)
	for i := range parts.items {
		parts.items[i].note = notes[i]
	}
	parts.layout, parts.original = layout, v.code
	return parts, true
}

// object lists the keys of an object. Of one that is not written out, each is read by its name.
func (v value) object() (parts object, isListed bool) {
	if parts, isLiteral := v.literal(); isLiteral {
		return parts, !slices.ContainsFunc(parts.items, func(i item) bool { return i.name == "" })
	}
	names := map[string]bool{}
	for _, known := range v.known {
		switch {
		case known.IsNull():
		case known.Type().IsObjectType():
			for name := range known.Type().AttributeTypes() {
				names[name] = true
			}
		case known.IsKnown() && known.Type().IsMapType():
			for name := range known.AsValueMap() {
				names[name] = true
			}
		default:
			return parts, false
		}
	}
	parts.original = v.code
	for _, name := range slices.Sorted(maps.Keys(names)) {
		key := value{code: v.operand() + "." + name, known: v.attribute(name)}
		if slices.ContainsFunc(key.known, func(known cty.Value) bool { return known == cty.NilVal }) {
			key.code = "try(" + key.code + ", null)"
		}
		if tfexpr.IsIdentifier(name) {
			parts.items = append(parts.items, item{name: name, key: name, value: key})
		}
	}
	return parts, true
}
