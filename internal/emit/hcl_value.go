package emit

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/zclconf/go-cty/cty"
)

const longestInlineValue = 60

// oneLine turns each run of white space or control characters into one space.
func oneLine(text string) string {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), isBreak), " ")
}

// objectKey spells a key of an object value. A bare `for` would start a for expression.
func objectKey(name string) string {
	if name != "for" && tfexpr.IsIdentifier(name) {
		return name
	}
	return tfexpr.Quote(name)
}

// member reads a field of an object.
func member(object, name string) string {
	if tfexpr.IsIdentifier(name) {
		return object + "." + name
	}
	return object + "[" + tfexpr.Quote(name) + "]"
}

func isSequence(value cty.Value) bool {
	return !value.IsNull() && !value.Type().IsPrimitiveType() && !tfexpr.IsMapping(value)
}

// inlineValue spells a value on one line.
func inlineValue(value cty.Value) string {
	var items []string
	switch {
	case value.IsNull():
		return "null"
	case isSequence(value):
		for _, element := range value.AsValueSlice() {
			items = append(items, inlineValue(element))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case tfexpr.IsMapping(value):
		members := value.AsValueMap()
		for _, name := range slices.Sorted(maps.Keys(members)) {
			items = append(items, objectKey(name)+" = "+inlineValue(members[name]))
		}
		return inlineObject(items)
	default:
		return tfexpr.Literal(value)
	}
}

func inlineObject(items []string) string {
	if len(items) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(items, ", ") + " }"
}

// fitsOnLine holds for a primitive, and for a short value that has no object inside an object.
func fitsOnLine(value cty.Value) bool {
	if value.ContainsMarked() {
		return false
	}
	if !tfexpr.IsMapping(value) && !isSequence(value) {
		return true
	}
	return objectDepth(value) <= 1 && len(inlineValue(value)) <= longestInlineValue
}

func objectDepth(value cty.Value) (depth int) {
	if !tfexpr.IsMapping(value) && !isSequence(value) {
		return 0
	}
	for _, element := range value.AsValueSlice() {
		depth = max(depth, objectDepth(element))
	}
	if tfexpr.IsMapping(value) {
		depth++
	}
	return depth
}

func (b *body) setValue(name string, value cty.Value) { b.setTokens(name, tokens{}.value(value)) }

// value adds a value, over as many lines as a person would give it. hclwrite.TokensForValue
// would break every object and no list.
func (t tokens) value(value cty.Value) tokens {
	switch {
	case value.IsMarked():
		document, _ := value.Unmark()
		return t.call("jsonencode").value(document).marks(")")
	case fitsOnLine(value):
		return t.text(inlineValue(value))
	case tfexpr.IsMapping(value):
		members := value.AsValueMap()
		t = t.marks("{\n")
		for _, name := range shortFirst(members) {
			t = t.key(objectKey(name)).value(members[name]).marks("\n")
		}
		return t.marks("}")
	case value.LengthInt() == 1 && !value.AsValueSlice()[0].IsMarked() && tfexpr.IsMapping(value.AsValueSlice()[0]):
		return t.marks("[").value(value.AsValueSlice()[0]).marks("]")
	default:
		t = t.marks("[\n")
		for _, element := range value.AsValueSlice() {
			t = t.value(element).marks(",\n")
		}
		return t.marks("]")
	}
}

// shortFirst sorts the names with those of one-line values first, so that they align.
func shortFirst(values map[string]cty.Value) []string {
	var short, long []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if fitsOnLine(values[name]) {
			short = append(short, name)
		} else {
			long = append(long, name)
		}
	}
	return append(short, long...)
}

func (b *body) setValues(values map[string]cty.Value) {
	for _, name := range shortFirst(values) {
		b.setValue(name, values[name])
	}
}

// withDocuments decodes and marks the strings that jsonencode would give, so that they are written as calls of it.
func withDocuments(value cty.Value) cty.Value {
	switch {
	case value.IsNull():
	case tfexpr.IsMapping(value):
		members := value.AsValueMap()
		for name, member := range members {
			members[name] = withDocuments(member)
		}
		return cty.ObjectVal(members)
	case isSequence(value):
		elements := value.AsValueSlice()
		for i, element := range elements {
			elements[i] = withDocuments(element)
		}
		return cty.TupleVal(elements)
	case value.Type() == cty.String:
		document := tfexpr.DecodeDocument(value.AsString())
		if document != cty.NilVal && tfexpr.EncodeDocument(document).RawEquals(value) {
			return document.Mark("jsonencode")
		}
	}
	return value
}
