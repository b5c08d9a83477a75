package releases

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/terraform/tfexpr"
)

// caller writes one call, in a file of its own, in one of the ways that people do.
type caller struct {
	*maker
	name string
	// others holds the locals and variables that the call reads.
	others string
	// hasInstance holds the members that the call is sure to make.
	hasInstance map[*member]bool
}

func (r *maker) call(name string, b *blueprint) string {
	c := &caller{maker: r, name: name, hasInstance: map[*member]bool{}}
	header, self := "", "module."+name
	switch r.IntN(10) {
	case 0:
		header, self = "for_each = toset([\"eu\"])\n", self+`["eu"]`
	case 1:
		header, self = "count = 1\n", self+"[0]"
	}
	var body string
	for _, argument := range c.arguments(b) {
		key, value, _ := strings.Cut(argument, " = ")
		body += key + " = " + c.handedOn(value) + pick(r, []string{"", "", " # " + key}) + "\n"
	}
	reads := []string{self + ".id", self + "." + b.output}
	for _, m := range b.members[1:] {
		switch read := self + "." + m.label; {
		case r.chance(40):
		case m.repeats == keyed && c.hasInstance[m] && r.chance(50):
			reads = append(reads, read+`["a"].id`)
		case m.repeats == keyed:
			reads = append(reads, "[for one in "+read+" : one.id]")
		case c.hasInstance[m]:
			reads = append(reads, read+".id")
		default:
			reads = append(reads, "try("+read+".id, null)")
		}
	}
	const file = "%smodule %q {\nsource = \"../modules/%s\"\n%s\n%s}\n\noutput %[2]q {\nvalue = [%[6]s]\n}\n"
	return string(hclwrite.Format(fmt.Appendf(nil, file, c.others, name, b.name, header, body, strings.Join(reads, ", "))))
}

// handedOn may put a value into a local, or into a variable of its type.
func (c *caller) handedOn(value string) string {
	name := c.name + "_" + c.maker.name()
	switch c.IntN(10) {
	case 0, 1:
		c.others += fmt.Sprintf("locals {\n%s = %s\n}\n\n", name, value)
		return "local." + name
	case 2:
		expr, _ := tfexpr.Parse(value)
		known, _ := expr.Value(nil)
		c.others += fmt.Sprintf("variable %q {\ntype = %s\ndefault = %s\n}\n\n", name, typeexpr.TypeString(known.Type()),
			value)
		return "var." + name
	}
	return value
}

func (c *caller) arguments(b *blueprint) []string {
	arguments, _ := c.settings(b.members[0])
	if c.chance(50) {
		arguments = append(arguments, b.variable+" = "+pick(c.maker, words))
	}
	for _, m := range b.members[1:] {
		object := func() string {
			keys, lifted := c.settings(m)
			arguments = append(arguments, lifted...)
			if len(keys) > 0 && c.chance(30) {
				return "{\n" + strings.Join(keys, "\n") + "\n}"
			}
			return "{ " + strings.Join(keys, ", ") + " }"
		}
		if m.repeats != once && c.chance(30) {
			continue
		}
		c.hasInstance[m] = true
		switch value := object(); {
		case m.repeats == keyed && c.chance(40):
			arguments = append(arguments, fmt.Sprintf("%s = { a = %s, b = %s }", m.label, value, object()))
		case m.repeats == keyed:
			arguments = append(arguments, fmt.Sprintf("%s = { a = %s }", m.label, value))
		case m.repeats == optional || value != "{  }":
			arguments = append(arguments, m.label+" = "+value)
		}
	}
	return arguments
}

// settings gives the keys of a member's object, and the inputs that have been moved out of it.
func (c *caller) settings(m *member) (keys, lifted []string) {
	if m.called != nil {
		return c.arguments(m.called), nil
	}
	for _, s := range m.settings {
		switch value := pick(c.maker, s.values); {
		case !s.isOpen(), (!s.required || s.fallback != "") && c.chance(50):
		case s.lifted != "":
			lifted = append(lifted, s.lifted+" = "+value)
		default:
			keys = append(keys, s.name+" = "+value)
		}
	}
	return keys, lifted
}
