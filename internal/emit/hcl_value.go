package emit

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"tfmodgen/internal/tfexpr"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const longestInlineValue = 60

// quote makes a string literal in which nothing is interpolated.
func quote(text string) string {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '{' }
	if !strings.ContainsFunc(text, needsEscape) {
		return `"` + text + `"`
	}
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// oneLine turns each run of white space or control characters into one space.
func oneLine(text string) string {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }
	if isPlainLine(text) {
		return text
	}
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), isBreak), " ")
}

func isPlainLine(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && previous == ' ' {
			return false
		}
		previous = text[i]
	}
	return previous != ' '
}

// objectKey spells a key of an object value. A bare `for` would start a for expression.
func objectKey(name string) string {
	if name != "for" && tfexpr.IsIdentifier(name) {
		return name
	}
	return quote(name)
}

// member reads a field of an object.
func member(object, name string) string {
	if tfexpr.IsIdentifier(name) {
		return object + "." + name
	}
	return object + "[" + quote(name) + "]"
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
	case value.Type() == cty.String:
		return quote(value.AsString())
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
		return string(hclwrite.TokensForValue(value).Bytes())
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

// value ends a line with a value, over as many lines as a person would give it.
func (w *hclWriter) value(value cty.Value) { w.wrappedValue("", value, "") }

func (w *hclWriter) wrappedValue(before string, value cty.Value, after string) {
	switch {
	case fitsOnLine(value):
		w.line(before, inlineValue(value), after)
	case tfexpr.IsMapping(value):
		w.open(before, "{")
		w.members(value.AsValueMap(), objectKey)
		w.close("}", after)
	case value.LengthInt() == 1 && tfexpr.IsMapping(value.AsValueSlice()[0]):
		w.wrappedValue(before+"[", value.AsValueSlice()[0], "]"+after)
	default:
		w.open(before, "[")
		for _, element := range value.AsValueSlice() {
			w.wrappedValue("", element, ",")
		}
		w.close("]", after)
	}
}

// members writes the one-line values first, so that they align.
func (w *hclWriter) members(values map[string]cty.Value, spell func(string) string) {
	var long []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if fitsOnLine(values[name]) {
			w.key(spell(name)).value(values[name])
		} else {
			long = append(long, name)
		}
	}
	for _, name := range long {
		w.key(spell(name)).value(values[name])
	}
}
