package learn

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/model"
)

func join(above, name string) string {
	if above == "" {
		return name
	}
	return above + "." + name
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// within reports whether path is outer or lies below it. Everything lies below "".
func within(path, outer string) bool {
	rest, found := strings.CutPrefix(path, outer)
	return found && (outer == "" || rest == "" || rest[0] == '.')
}

// fieldAt returns nil if there is no such field.
func fieldAt(module *model.Module, path string) *model.Field {
	if fields := module.Primary.Lookup(path); fields != nil {
		return fields[len(fields)-1]
	}
	return nil
}

// readPaths reads a comma-separated list of paths as providers print them, and drops their
// indexes: a.0.b from the old SDK, and a[0].b.<.c or a[Value({...})].b from the framework.
func readPaths(list string) (paths []string) {
	var flat strings.Builder
	depth := 0
	for _, letter := range list {
		switch {
		case letter == '[':
			if depth++; depth == 1 {
				flat.WriteString(".0")
			}
		case letter == ']':
			depth--
		case depth == 0 && !strings.ContainsRune("\"`' \\", letter):
			flat.WriteRune(letter)
		}
	}
	for text := range strings.SplitSeq(flat.String(), ",") {
		var steps []string
		for step := range strings.SplitSeq(text, ".") {
			if step == "<" {
				steps = steps[:max(len(steps)-1, 0)]
			} else {
				steps = append(steps, step)
			}
		}
		steps = slices.DeleteFunc(steps, func(step string) bool { return strings.Trim(step, "0123456789") == "" })
		if path := strings.Join(steps, "."); path != "" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// placeOf corrects a diagnostic's place by the one nested path that its message spells out. The first SDK gives
// no place at all, and deep inside a block the second may give a neighbour's, since its paths share memory.
func placeOf(resource *model.Resource, place, message string) string {
	spelled := verify.SpelledPaths(message)
	outermost, _, isNested := strings.Cut(place, ".")
	if len(spelled) == 1 && resource.Lookup(spelled[0]) != nil &&
		(place == "" || isNested && within(spelled[0], outermost)) {
		return spelled[0]
	}
	return place
}

// setInput is an input that a probe sets.
type setInput struct {
	path  string
	field *model.Field
	value cty.Value
}

// inputsOf lists what a probe sets, each object before its members. Of a list of objects, it lists the first one's.
func inputsOf(p *probe) (inputs []setInput) {
	var add func(above string, fields []*model.Field, members map[string]cty.Value)
	add = func(above string, fields []*model.Field, members map[string]cty.Value) {
		for _, field := range fields {
			value := members[field.Name]
			if !model.IsPresent(value) {
				value = field.Value
			}
			if !model.IsPresent(value) {
				continue
			}
			path := join(above, field.Name)
			inputs = append(inputs, setInput{path, field, value})
			if field.Shape != model.Plain && len(field.Objects(value)) > 0 {
				add(path, field.Fields, field.Objects(value)[0].AsValueMap())
			}
		}
	}
	add("", p.module.Primary.Fields, p.arguments)
	return inputs
}

func findInput(inputs []setInput, path string) *setInput {
	if i := slices.IndexFunc(inputs, func(input setInput) bool { return input.path == path }); i >= 0 {
		return &inputs[i]
	}
	return nil
}

// scalarType is the type of a Plain field, or of its innermost elements.
func scalarType(field *model.Field) cty.Type {
	ty := field.Type
	for field.Shape == model.Plain && ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty
}

// scalarText is the first string or number in a value, or "".
func scalarText(value cty.Value) string {
	switch {
	case value.IsNull():
		return ""
	case value.Type() == cty.String:
		return value.AsString()
	case value.Type() == cty.Number:
		return value.AsBigFloat().Text('f', -1)
	case value.CanIterateElements() && value.LengthInt() > 0:
		return scalarText(value.AsValueSlice()[0])
	default:
		return ""
	}
}
