package randconfig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
)

// shaping is what a blueprint's settings do to one argument or block.
type shaping struct {
	// newName is that of the input which `from` or `type` makes.
	newName string
	// hasDefault means that the value is the input block's default, and that the call passes null.
	hasDefault bool
	// added holds the blocks that the call passes after the written ones: in addedName, or at their own path.
	added     []member
	addedName string
}

// blueprintCall is a call of another blueprint.
type blueprintCall struct {
	blueprint Blueprint
	style     Style
	// written names the variables that the call writes, and moved gives new names to others.
	written []string
	moved   map[string]string
}

// Calling adds a call of another blueprint as a member. It writes a few of that one's variables, and moves a few.
func (b Blueprint) Calling(called Blueprint, style Style, seed uint64) Blueprint {
	random := rand.New(rand.NewPCG(seed, 4))
	r := blueprintResource{label: fmt.Sprint("m", len(b.resources)), repetition: anyRepetition(random)}
	r.call = &blueprintCall{blueprint: called, style: style, moved: map[string]string{}}
	second := called.arguments(false)
	for i, m := range called.arguments(true) {
		isSame := func(other member) bool {
			return other.name == m.name && textOf(other, style) == textOf(m, style)
		}
		switch dice := random.IntN(8); {
		case dice == 0 && slices.ContainsFunc(second, isSame) && m.value.text != null().text:
			r.call.written = append(r.call.written, m.name)
		case dice == 1:
			r.call.moved[m.name] = fmt.Sprint("moved_", called.Name, "_", i)
		}
	}
	b.resources = append(slices.Clip(b.resources), r)
	return b
}

func textOf(m member, style Style) string {
	var text strings.Builder
	writeBody(&text, argumentsFor(m.name, m, style))
	return text.String()
}

func (c *blueprintCall) code(label, meta string) string {
	text := fmt.Sprintf("module %q {\nsource = \"../%s\"\n%s", label, c.blueprint.Name, meta)
	for _, m := range c.blueprint.arguments(true) {
		if slices.Contains(c.written, m.name) {
			text += textOf(m, c.style)
		}
	}
	return text + "}\n"
}

func (c *blueprintCall) passed(isFirst bool) bodies {
	passed := bodies{given: &value{form: object}}
	for _, m := range c.blueprint.arguments(isFirst) {
		if name := c.moved[m.name]; name != "" {
			m.name = name
			passed.moved = append(passed.moved, m)
		} else if !slices.Contains(c.written, m.name) {
			passed.given.members = append(passed.given.members, m)
		}
	}
	return passed
}

// WithCalled lists the blueprint and all that it calls.
func (b Blueprint) WithCalled() []Blueprint {
	all := []Blueprint{b}
	for _, r := range b.resources {
		if r.call != nil {
			all = append(all, r.call.blueprint.WithCalled()...)
		}
	}
	return all
}

// Shaped gives the blueprint random settings: `share`, `open` and input blocks. Only `share` changes the result.
func (b Blueprint) Shaped(seed uint64) Blueprint {
	// A called blueprint has a longer name, so its inputs get other numbers than those that its caller may share.
	s := shaper{random: rand.New(rand.NewPCG(seed, 5)), names: 100 * len(b.Name)}
	b.resources = slices.Clone(b.resources)
	for i := range b.resources {
		r := &b.resources[i]
		s.mayAddKeys = i > 0 && r.call == nil && !mayBeUntyped(dump.BlockType(r.typ.Block))
		r.choices = s.shape(r.choices, true)
	}
	for _, c := range b.resources[0].choices {
		if b.canShare(c) && s.random.IntN(4) > 0 {
			b.shared = append(b.shared, c.name)
		}
	}
	return b
}

type shaper struct {
	random     *rand.Rand
	mayAddKeys bool
	names      int
}

// name starts with the kind of the input, by which a planted fault finds it.
func (s *shaper) name(kind string) string {
	s.names++
	return fmt.Sprint(kind, s.names)
}

func (s *shaper) shape(choices []choice, isTop bool) []choice {
	choices = slices.Clone(choices)
	for i := range choices {
		c := &choices[i]
		isPrimitive := c.attribute != nil && c.attribute.AttributeNestedType == nil &&
			c.attribute.AttributeType.IsPrimitiveType()
		isRepeated := c.block != nil && len(c.value.members) > 1 && hclsyntax.ValidIdentifier(c.name) &&
			!holdsDeprecated(c.member)
		switch dice := s.random.IntN(12); {
		case isRepeated && dice < 9:
			s.shapeBlocks(c)
		case c.giver == written || c.giver == ruled:
		case c.giver == opened && dice == 0:
			c.isDynamic = true
		case isPrimitive && !c.writeOnly && isTop && s.mayAddKeys && dice < 3:
			c.giver, c.newName = typed, s.name("key")
		case dice < 5:
			c.newName = s.name("moved")
		}
		if c.giver == opened {
			c.inside = s.shape(c.inside, false)
		}
		if c.newName != "" && isPrimitive && !c.writeOnly && isLiteral(c.value) && s.random.IntN(3) == 0 {
			c.newName, c.hasDefault, c.firstOnly = s.name("preset"), true, false
		}
	}
	return choices
}

// shapeBlocks lets the blueprint write the first of several blocks. The others are written too, or the call adds them.
func (s *shaper) shapeBlocks(c *choice) {
	first, rest := c.value.members[0].value, c.value.members[1:]
	c.giver, c.isDynamic = opened, s.random.IntN(2) == 0
	c.inside = chooser{random: s.random}.choose(first, false)
	switch s.random.IntN(3) {
	case 0:
		return
	case 1:
		c.addedName = s.name("added")
	default:
		c.giver, c.inside, c.isDynamic = written, nil, true
	}
	c.member, c.added = onceOf(c.member, first), rest
}

// isLiteral is false for null, and for a value with anything sensitive, unknown or ephemeral in it.
func isLiteral(v *value) bool {
	var text strings.Builder
	writeExpression(&text, v)
	return v.text != null().text &&
		!slices.ContainsFunc([]string{"sensitive(", UnknownType.Name, "var."}, func(word string) bool {
			return strings.Contains(text.String(), word)
		})
}

// Settings is the blueprint's blueprint.hcl.
func (b Blueprint) Settings() string {
	var s settings
	for i, r := range b.resources {
		s.above = ""
		if r.isKeyed() {
			s.above = r.label + "."
		}
		switch {
		case i == 0:
			s.add(r.choices, r.typ.Address(r.label), func(name string) string { return variableName(r.typ, name) })
		case r.call != nil:
			for _, m := range r.call.blueprint.arguments(true) {
				if name := r.call.moved[m.name]; name != "" {
					s.input(s.above+name, fmt.Sprintf("from = %q", r.label+"."+m.name))
				}
			}
		default:
			if r.typ.Kind == dump.Data {
				s.open = append(s.open, r.typ.Address(r.label))
			}
			s.add(r.choices, r.typ.Address(r.label), func(name string) string { return r.label + "." + name })
		}
	}
	return "share = " + quotedList(b.shared) + "\nopen = " + quotedList(s.open) + "\n" + s.inputs
}

func quotedList(items []string) (text string) {
	for _, item := range items {
		text += fmt.Sprintf("%q, ", item)
	}
	return "[" + text + "]"
}

type settings struct {
	open   []string
	inputs string
	// above starts the path of a moved input, which cannot leave a map.
	above string
}

func (s *settings) input(path, body string) {
	s.inputs += fmt.Sprintf("input %q {\n%s\n}\n", path, body)
}

func (s *settings) add(choices []choice, address string, pathOf func(name string) string) {
	for _, c := range choices {
		path := pathOf(c.name)
		var preset strings.Builder
		if c.hasDefault {
			preset.WriteString("\ndefault = ")
			writeExpression(&preset, c.value)
		} else if c.giver == typed && !c.attribute.Required {
			preset.WriteString("\ndefault = null")
		}
		switch {
		case c.giver == typed:
			kind := map[cty.Type]string{cty.String: "string", cty.Number: "number", cty.Bool: "bool"}
			s.input(pathOf(c.newName), "type = "+kind[c.attribute.AttributeType]+preset.String())
		case c.newName != "":
			s.input(s.above+c.newName, fmt.Sprintf("from = %q%s", path, preset.String()))
		case c.addedName != "":
			s.input(s.above+c.addedName, fmt.Sprintf("adds = %q", path))
		case c.added != nil:
			s.input(path, fmt.Sprintf("adds = %q", path))
		}
		if c.giver == opened && (c.isDynamic || len(c.value.members) > 1) {
			s.open = append(s.open, address+"."+c.name)
		}
		if c.newName != "" {
			path = s.above + c.newName
		}
		s.add(c.inside, address+"."+c.name, func(name string) string { return path + "." + name })
	}
}
