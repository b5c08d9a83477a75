package randconfig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Style is a value of --single-blocks.
type Style string

// The styles.
const (
	Objects Style = "object"
	Lists   Style = "list"
)

// Raw writes the configuration as a resource, data or ephemeral block with static nested blocks. The text is not
// formatted; hclwrite.Format does that.
func (c Config) Raw(label string) string { return c.block(label, "") }

// block takes a line of meta-arguments.
func (c Config) block(label, meta string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %q %q {\n%s", c.Type.Kind, c.Type.Name, label, meta)
	if prefix, _, _ := strings.Cut(c.Type.Name, "_"); prefix != c.Type.LocalName() {
		fmt.Fprintf(&out, "provider = %s\n", c.Type.LocalName())
	}
	var plain, escaped []member
	for _, m := range c.body.members {
		if slices.Contains(metaArguments, m.name) {
			escaped = append(escaped, m)
		} else {
			plain = append(plain, m)
		}
	}
	writeBody(&out, plain)
	if len(escaped) > 0 {
		out.WriteString("_ {\n")
		writeBody(&out, escaped)
		out.WriteString("}\n")
	}
	return out.String() + "}\n"
}

func writeBody(out *strings.Builder, members []member) {
	for _, m := range members {
		if m.block == nil {
			out.WriteString(m.name + " = ")
			writeExpression(out, m.value)
			out.WriteString("\n")
			continue
		}
		opening, closing := m.name+" {\n", "}\n"
		if m.isDynamic || m.value.otherwise != "" || !hclsyntax.ValidIdentifier(m.name) { // No static block can say this.
			once := "[0]"
			if m.value.otherwise != "" {
				once = unknownTrue + " ? [0] : []"
			}
			opening, closing = fmt.Sprintf("dynamic %q {\nfor_each = %s\niterator = once\ncontent {\n", m.name, once), "}\n}\n"
		}
		for _, body := range m.value.members {
			out.WriteString(opening)
			writeBody(out, body.value.members)
			out.WriteString(closing)
		}
	}
}

func writeExpression(out *strings.Builder, v *value) {
	if v.otherwise != "" {
		out.WriteString("(" + unknownTrue + " ? ")
		defer out.WriteString(" : " + v.otherwise + ")")
	}
	if v.sensitive {
		out.WriteString("sensitive(")
		defer out.WriteString(")")
	}
	if v.form == leaf {
		out.WriteString(v.text)
		return
	}
	brackets := map[form]string{sequence: "[]", object: "{}"}[v.form]
	out.WriteByte(brackets[0])
	for i, m := range v.members {
		if i > 0 {
			out.WriteString(", ")
		}
		if v.form == object {
			key := m.name
			if !hclsyntax.ValidIdentifier(key) || slices.Contains([]string{"for", "null", "true", "false"}, key) {
				key = strconv.Quote(key)
			}
			out.WriteString(key + " = ")
		}
		writeExpression(out, m.value)
	}
	out.WriteByte(brackets[1])
}

// Call writes the configuration as a call of the type's module, which was generated in the given style.
func (c Config) Call(label, source string, style Style) string {
	return call(label, source, c.arguments(style))
}

func (c Config) arguments(style Style) (arguments []member) {
	for _, m := range c.body.members {
		arguments = append(arguments, argumentsFor(variableName(c.Type, m.name), m, style)...)
	}
	return arguments
}

func argumentsFor(variable string, m member, style Style) []member {
	arguments := []member{{name: variable, value: input(m, style)}}
	if secrets := secretInput(m, style); secrets != nil && !m.writeOnly {
		arguments = append(arguments, member{name: variable + "_write_only", value: secrets})
	}
	return arguments
}

func call(label, source string, arguments []member) string {
	var out strings.Builder
	fmt.Fprintf(&out, "module %q {\nsource = %q\n", label, source)
	writeBody(&out, arguments)
	return out.String() + "}\n"
}

func unwrapped(m member, style Style) bool {
	return m.opened || m.block != nil && single(m.block) && style == Objects
}

// input is m's value as the module takes it, without the write-only values inside unless m is one itself.
func input(m member, style Style) *value {
	if unwrapped(m, style) {
		if len(m.value.members) == 0 {
			return null()
		}
		body := input(m.value.members[0], style)
		if m.value.otherwise != "" {
			body.otherwise = "null"
		}
		return body
	}
	v := *m.value
	v.members = nil
	for _, inner := range m.value.members {
		if (m.writeOnly || !inner.writeOnly) && !inner.rawOnly {
			inner.writeOnly = m.writeOnly
			v.members = append(v.members, member{name: inner.name, value: input(inner, style)})
		}
	}
	return &v
}

// secretInput has the shape of input and only the write-only values. It is nil if there are none.
func secretInput(m member, style Style) *value {
	if m.writeOnly {
		return input(m, style)
	}
	if unwrapped(m, style) && len(m.value.members) > 0 {
		return secretInput(m.value.members[0], style)
	}
	v, found := &value{form: m.value.form}, false
	for _, inner := range m.value.members {
		if secrets := secretInput(inner, style); secrets != nil {
			v.members, found = append(v.members, member{name: inner.name, value: secrets}), true
		} else if v.form == sequence { // The later elements keep their index.
			v.members = append(v.members, member{value: &value{form: object}})
		}
	}
	if !found {
		return nil
	}
	return v
}
