package randconfig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/test/dump"
)

// Separator stands between a blueprint's name and a resource's label in the label of the raw block.
const Separator = "__"

// Blueprint is random resources, of whose arguments a blueprint writes some and a call passes the rest.
type Blueprint struct {
	Name      string
	resources []blueprintResource
	rules     Rules
	options   Options
}

type blueprintResource struct {
	typ        dump.Type
	label      string
	repetition repetition
	choices    []choice
}

type repetition int

const (
	once repetition = iota
	optionalMade
	optionalNotMade
	forcedOptional // its count reads its variable, and is 1 whatever that holds
	twice
	mapOfNone
	mapOfTwo
)

// choice says who gives one argument or block.
type choice struct {
	member
	giver giver
	// firstOnly leaves the value out of a map's second entry.
	firstOnly bool
	inside    []choice // of an opened block
}

type giver int

const (
	passed  giver = iota
	written       // in the blueprint, whole
	read          // passed, and written as an expression that reads the input
	opened
	ruled // a set rule takes the input away
)

// NewBlueprint makes a blueprint whose primary has the first type. With one type and no name, nothing
// is written, and the call is of that type's plain module.
func NewBlueprint(name string, types []dump.Type, rules Rules, seed uint64, options Options) Blueprint {
	random := rand.New(rand.NewPCG(seed, 2))
	b := Blueprint{Name: name, rules: rules, options: options}
	for i, t := range types {
		resource := blueprintResource{typ: t, label: "this"}
		if i > 0 {
			resource.label, resource.repetition = fmt.Sprint("m", i), []repetition{once, optionalMade, optionalNotMade, forcedOptional, twice, mapOfNone, mapOfTwo, mapOfTwo}[random.IntN(8)]
		}
		chooser := chooser{random: random, isPlain: name == "", mayRead: !mayBeUntyped(dump.BlockType(t.Block)), rules: rules[t.Name]}
		resource.choices = chooser.choose(New(t, random.Uint64(), options).body, true)
		b.resources = append(b.resources, resource)
	}
	return b
}

type chooser struct {
	random           *rand.Rand
	isPlain, mayRead bool
	rules            map[string]string
}

func (c chooser) choose(body *value, isTop bool) (choices []choice) {
	for _, m := range body.members {
		one := choice{member: m}
		dice := c.random.IntN(10)
		isOnce := m.block != nil && len(m.value.members) == 1 && m.value.otherwise == "" && hclsyntax.ValidIdentifier(m.name)
		switch {
		case isTop && c.rules[m.name] == constantRule:
			one.giver = ruled
		case c.isPlain || m.block != nil && len(m.value.members) == 0 && !m.block.Block.Deprecated:
		case isTop && (m.name == "id" || m.name == "tags_all") || holdsDeprecated(m) || dice < 3:
			one.giver = written
		case isOnce && dice < 8:
			one.giver, one.inside = opened, c.choose(m.value.members[0].value, false)
		case m.attribute != nil && c.mayRead && !attributeHas(m.attribute, isWriteOnly) && m.attribute.AttributeNestedType == nil && dice < 5:
			one.giver = read
		}
		isRequired := m.attribute != nil && m.attribute.Required || m.block != nil && m.block.MinItems > 0
		one.firstOnly = !isRequired && c.random.IntN(2) == 0
		choices = append(choices, one)
	}
	return choices
}

func holdsDeprecated(m member) bool {
	isDeprecated := func(a *tfjson.SchemaAttribute) bool { return a.Deprecated }
	if m.attribute != nil {
		return attributeHas(m.attribute, isDeprecated)
	}
	var holdsBlock func(*tfjson.SchemaBlock) bool
	holdsBlock = func(block *tfjson.SchemaBlock) bool {
		for _, b := range block.NestedBlocks {
			if holdsBlock(b.Block) {
				return true
			}
		}
		return block.Deprecated
	}
	return blockHas(m.block.Block, isDeprecated) || holdsBlock(m.block.Block)
}

func onceOf(m member, body *value) member {
	m.value = &value{form: sequence, members: []member{{value: body}}}
	return m
}

// writtenPart is the body in the blueprint. inputOf spells the reference to an input.
func writtenPart(choices []choice, inputOf func(name string) string) *value {
	body := &value{form: object}
	for _, c := range choices {
		switch c.giver {
		case written:
			body.members = append(body.members, c.member)
		case read:
			body.members = append(body.members, member{name: c.name, value: &value{text: "[" + inputOf(c.name) + "][0]"}})
		case opened:
			body.members = append(body.members, onceOf(c.member, writtenPart(c.inside, func(name string) string { return inputOf(c.name) + "." + name })))
		}
	}
	return body
}

// instance gives one instance's whole body, and the part of it that the call passes.
func instance(choices []choice, isFirst bool) (whole, given *value) {
	whole, given = &value{form: object}, &value{form: object}
	for _, c := range choices {
		switch {
		case c.giver == written || c.giver == ruled:
			whole.members = append(whole.members, c.member)
		case c.giver == opened:
			wholeInside, givenInside := instance(c.inside, isFirst)
			whole.members = append(whole.members, onceOf(c.member, wholeInside))
			if c.opened = true; len(givenInside.members) > 0 {
				given.members = append(given.members, onceOf(c.member, givenInside))
			}
		case isFirst || !c.firstOnly:
			whole.members, given.members = append(whole.members, c.member), append(given.members, c.member)
		}
	}
	return whole, given
}

// Code is the blueprint's main.tf, less its terraform block.
func (b Blueprint) Code() string {
	var out strings.Builder
	for i, r := range b.resources {
		variable := "var." + r.label
		inputOf, meta := func(name string) string { return variable + "." + name }, ""
		switch r.repetition {
		case once:
			if i == 0 {
				inputOf = func(name string) string { return "var." + variableName(r.typ, name) }
			}
		case optionalMade, optionalNotMade:
			meta = "count = " + variable + " == null ? 0 : 1\n"
		case forcedOptional:
			meta = "count = " + variable + " == null ? 1 : 1\n"
		case twice:
			meta = "count = 2\n"
		default:
			meta, variable = "for_each = "+variable+"\n", "each.value"
		}
		out.WriteString(Config{r.typ, writtenPart(r.choices, inputOf)}.block(r.label, meta))
	}
	if out.WriteString(Prelude); b.options.Ephemeral {
		out.WriteString(EphemeralPrelude)
	}
	return out.String()
}

// Call calls the module at source.
func (b Blueprint) Call(label, source string, style Style) string {
	_, given := instance(b.resources[0].choices, true)
	arguments := Config{b.resources[0].typ, given}.arguments(style)
	for _, r := range b.resources[1:] {
		_, first := instance(r.choices, true)
		_, second := instance(r.choices, false)
		switch {
		case r.repetition == mapOfTwo:
			arguments = append(arguments, argumentsFor(r.label, member{value: &value{form: object, members: []member{{name: "a", value: first}, {name: "b", value: second}}}}, style)...)
		case r.repetition == optionalNotMade || r.repetition == mapOfNone:
		case r.repetition == optionalMade || len(first.members) > 0:
			arguments = append(arguments, argumentsFor(r.label, onceOf(member{opened: true}, first), style)...)
		}
	}
	return call(label, source, arguments)
}

// Instance is one resource that a call of a blueprint makes.
type Instance struct {
	Type dump.Type
	// Label is the resource's in the blueprint, and Key the instance's as JSON has it, or "".
	Label, Key string
	config     Config
}

// Raw writes the instance as a block of its own, with the rules worked in.
func (i Instance) Raw(call string) string { return i.config.Raw(i.RawLabel(call)) }

// RawLabel tells the call, the resource and the instance.
func (i Instance) RawLabel(call string) string { return call + Separator + i.Label + i.Key }

// Instances lists what a call makes, the primary first.
func (b Blueprint) Instances() (instances []Instance) {
	for _, r := range b.resources {
		keys := map[repetition][]string{once: {""}, optionalMade: {"0"}, forcedOptional: {"0"}, twice: {"0", "1"}, mapOfTwo: {"a", "b"}}[r.repetition]
		for _, key := range keys {
			whole, _ := instance(r.choices, key != "b")
			instances = append(instances, Instance{r.typ, r.label, key, b.rules.applied(Config{r.typ, whole})})
		}
	}
	return instances
}

// Output reads an instance from the outputs of a call.
func (b Blueprint) Output(call string, i Instance) string {
	if _, all := Outputs(i.Type); i.Label == "this" {
		return "module." + call + "." + all
	}
	output := "module." + call + "." + i.Label
	switch b.resources[slices.IndexFunc(b.resources, func(r blueprintResource) bool { return r.label == i.Label })].repetition {
	case twice:
		return output + "[" + i.Key + "]"
	case mapOfTwo:
		return output + "." + i.Key
	default:
		return output
	}
}
