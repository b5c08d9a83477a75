package learn

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/tfexpr"
)

// rawSource is a probe as HCL, with the path of the input on each line.
type rawSource struct {
	probe *probe
	text  bytes.Buffer
	paths []string
}

// writeRaw spells a probe as the block that the module would make of it, house rules included.
func writeRaw(probe *probe, label string) *rawSource {
	s, module := &rawSource{probe: probe}, probe.module
	s.line("", fmt.Sprintf("%s %q %q {", module.Kind, module.Type, label))
	s.line("", "provider = "+module.Provider.LocalName())
	isEscaped := func(field *model.Field) bool { return field.Escaped }
	s.body("", slices.DeleteFunc(slices.Clone(module.Fields), isEscaped), probe.arguments)
	if slices.ContainsFunc(module.Fields, isEscaped) {
		s.line("", "_ {")
		s.body("", slices.DeleteFunc(slices.Clone(module.Fields), func(field *model.Field) bool { return !field.Escaped }), probe.arguments)
		s.line("", "}")
	}
	s.line("", "}")
	return s
}

func (s *rawSource) pathAt(line int) string {
	if line < 1 || line > len(s.paths) {
		return ""
	}
	return s.paths[line-1]
}

func (s *rawSource) line(path, text string) {
	s.text.WriteString(text + "\n")
	for range strings.Count(text, "\n") + 1 {
		s.paths = append(s.paths, path)
	}
}

// effective is what the module passes on for a field, or cty.NilVal.
func effective(field *model.Field, members map[string]cty.Value) cty.Value {
	for _, value := range []cty.Value{members[field.Name], field.Value} {
		if value != cty.NilVal && !value.IsNull() {
			return value
		}
	}
	return cty.NilVal
}

func (s *rawSource) body(above string, fields []*model.Field, members map[string]cty.Value) {
	for _, field := range fields {
		value, path := effective(field, members), join(above, field.Name)
		switch {
		case value == cty.NilVal:
		case field.Syntax != model.Block:
			s.attribute(path, field.Name, field, value)
		default:
			for _, object := range field.Objects(value) {
				opening, closing := field.Name+" {", "}"
				if !tfexpr.IsIdentifier(field.Name) {
					opening, closing = fmt.Sprintf("dynamic %s {\nfor_each = [1]\ncontent {", tfexpr.Quote(field.Name)), "}\n}"
				}
				s.line(path, opening)
				s.body(path, field.Fields, object.AsValueMap())
				s.line(path, closing)
			}
		}
	}
}

func (s *rawSource) attribute(path, key string, field *model.Field, value cty.Value) {
	switch field.Shape {
	case model.Plain:
		s.line(path, key+" = "+tfexpr.Literal(value))
	case model.Object:
		s.object(path, key+" = ", field, value, "")
	case model.Map:
		s.line(path, key+" = {")
		elements := value.AsValueMap()
		for _, name := range slices.Sorted(maps.Keys(elements)) {
			s.object(path, tfexpr.Quote(name)+" = ", field, elements[name], "")
		}
		s.line(path, "}")
	default:
		s.line(path, key+" = [")
		for _, element := range value.AsValueSlice() {
			s.object(path, "", field, element, ",")
		}
		s.line(path, "]")
	}
}

func (s *rawSource) object(path, before string, field *model.Field, object cty.Value, after string) {
	s.line(path, before+"{")
	members := object.AsValueMap()
	for _, inner := range field.Fields {
		if value := effective(inner, members); value != cty.NilVal {
			s.attribute(join(path, inner.Name), tfexpr.Quote(inner.Name), inner, value)
		} else if field.Syntax == model.ObjectAttribute {
			s.line(join(path, inner.Name), tfexpr.Quote(inner.Name)+" = null")
		}
	}
	s.line(path, "}"+after)
}
