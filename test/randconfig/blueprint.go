package randconfig

import (
	"cmp"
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
	// shared names the primary's attributes that are in `share`.
	shared []string
}

type blueprintResource struct {
	typ        dump.Type
	label      string
	repetition repetition
	choices    []choice
	// call is set for a call of another blueprint, which has no type and no choices.
	call *blueprintCall
}

func (r blueprintResource) isKeyed() bool {
	return r.repetition == mapOfNone || r.repetition == mapOfTwo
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
	shaping
}

type giver int

const (
	passed  giver = iota
	written       // in the blueprint, whole
	read          // passed, and written as an expression that reads the input
	opened
	ruled // a set rule takes the input away
	typed // passed as a new key of the member, which the blueprint reads
)

// NewBlueprint makes a blueprint whose primary has the first type. With one type and no name, nothing
// is written, and the call is of that type's plain module.
func NewBlueprint(name string, types []dump.Type, rules Rules, seed uint64, options Options) Blueprint {
	random := rand.New(rand.NewPCG(seed, 2))
	b := Blueprint{Name: name, rules: rules, options: options}
	for i, t := range types {
		resource := blueprintResource{typ: t, label: "this"}
		if i > 0 {
			resource.label, resource.repetition = fmt.Sprint("m", i), anyRepetition(random)
		}
		chooser := chooser{
			random:  random,
			isPlain: name == "",
			mayRead: !mayBeUntyped(dump.BlockType(t.Block)),
			rules:   rules.of(t),
		}
		resource.choices = chooser.choose(New(t, random.Uint64(), options).body, true)
		b.resources = append(b.resources, resource)
	}
	return b
}

func anyRepetition(random *rand.Rand) repetition {
	return []repetition{once, optionalMade, optionalNotMade, forcedOptional, twice, mapOfNone, mapOfTwo, mapOfTwo}[random.IntN(8)]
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
		isOnce := m.block != nil && len(m.value.members) == 1 && m.value.otherwise == "" &&
			hclsyntax.ValidIdentifier(m.name)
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

// withBodies gives other bodies to the blocks of one name.
func withBodies(m member, first *value, rest []member) member {
	m = onceOf(m, first)
	m.value.members = append(m.value.members, rest...)
	return m
}

// writtenPart is the body in the blueprint. inputOf spells the reference to the input of an argument or a block there,
// and newInput that to one which an input block makes.
func writtenPart(choices []choice, inputOf func(name string) string, newInput func(choice) string) *value {
	body := &value{form: object}
	for _, c := range choices {
		input := inputOf(c.name)
		if c.newName != "" {
			input = newInput(c)
		}
		switch c.giver {
		case written:
			body.members = append(body.members, c.member)
		case read, typed:
			body.members = append(body.members, member{name: c.name, value: &value{text: "[" + input + "][0]"}})
		case opened:
			first := writtenPart(c.inside, func(name string) string { return input + "." + name }, newInput)
			body.members = append(body.members, withBodies(c.member, first, c.value.members[1:]))
		}
	}
	return body
}

// bodies is one instance, as the raw block has it and as a call passes it.
type bodies struct {
	whole, given *value
	// moved holds what is passed under a name that an input block gives, and keys what is passed as a new key.
	moved, keys []member
}

func instance(choices []choice, isFirst bool) bodies {
	b := bodies{whole: &value{form: object}, given: &value{form: object}}
	for _, c := range choices {
		c.isDynamic = false
		whole, given := c.member, c.member
		switch {
		case c.giver == written || c.giver == ruled:
			given.value = nil
		case c.giver == opened:
			inside := instance(c.inside, isFirst)
			whole, b.moved = withBodies(c.member, inside.whole, c.value.members[1:]), append(b.moved, inside.moved...)
			if given.opened, given.value = true, nil; len(inside.given.members) > 0 {
				given = onceOf(given, inside.given)
			}
		case !isFirst && c.firstOnly:
			continue
		case c.hasDefault:
			given.value = null()
		}
		if c.added != nil {
			whole = withBodies(whole, whole.value.members[0].value, slices.Concat(whole.value.members[1:], c.added))
			added := member{
				name:  cmp.Or(c.addedName, c.name),
				block: c.block,
				value: &value{form: sequence, members: c.added},
			}
			if c.addedName == "" {
				given = added
			} else {
				b.moved = append(b.moved, added)
			}
		}
		b.whole.members = append(b.whole.members, whole)
		switch given.name = cmp.Or(c.newName, c.name); {
		case given.value == nil:
		case c.giver == typed:
			b.keys = append(b.keys, given)
		case c.newName != "":
			b.moved = append(b.moved, given)
		default:
			b.given.members = append(b.given.members, given)
		}
	}
	return b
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
		newInput := func(c choice) string {
			if r.isKeyed() || c.giver == typed {
				return variable + "." + c.newName
			}
			return "var." + c.newName
		}
		if r.call != nil {
			out.WriteString(r.call.code(r.label, meta))
		} else {
			out.WriteString(Config{r.typ, writtenPart(r.choices, inputOf, newInput)}.block(r.label, meta))
		}
	}
	if out.WriteString(Prelude); b.options.Ephemeral {
		out.WriteString(EphemeralPrelude)
	}
	return out.String()
}

// Call calls the module at source.
func (b Blueprint) Call(label, source string, style Style) string {
	var arguments []member
	for _, m := range b.arguments(true) {
		arguments = append(arguments, argumentsFor(m.name, m, style)...)
	}
	return call(label, source, arguments)
}

// arguments gives a call's values, by the names of the variables. Write-only ones are still in their objects.
func (b Blueprint) arguments(isFirst bool) (arguments []member) {
	primary := instance(b.resources[0].choices, isFirst)
	for _, m := range primary.given.members {
		m.name = variableName(b.resources[0].typ, m.name)
		arguments = append(arguments, m)
	}
	arguments = append(arguments, primary.moved...)
	for _, r := range b.resources[1:] {
		first, moved := r.entry(true)
		arguments = append(arguments, moved...)
		switch {
		case r.repetition == mapOfTwo:
			second, _ := r.entry(false)
			entries := &value{form: object, members: []member{{name: "a", value: first}, {name: "b", value: second}}}
			arguments = append(arguments, member{name: r.label, value: entries})
		case r.repetition == optionalNotMade || r.repetition == mapOfNone:
		case r.repetition == optionalMade || len(first.members) > 0:
			arguments = append(arguments, onceOf(member{name: r.label, opened: true}, first))
		}
	}
	return arguments
}

// entry gives the object for one instance of a member, and what is moved from there to the top level.
func (r blueprintResource) entry(isFirst bool) (entry *value, moved []member) {
	passed := instance(r.choices, isFirst)
	if r.call != nil {
		passed = r.call.passed(isFirst)
	}
	entry = &value{form: object, members: slices.Concat(passed.given.members, passed.keys)}
	if r.isKeyed() {
		entry.members = append(entry.members, passed.moved...)
		return entry, nil
	}
	return entry, passed.moved
}

// Instance is one resource or data source that a call of a blueprint makes.
type Instance struct {
	Type dump.Type
	// Name joins the label and the key of each call on the way, and then the block's own: m1a, or m20this.
	Name string
	// outputs leads from the module's outputs to the instance's attributes.
	outputs []outputStep
	config  Config
}

// outputStep is an output, and what picks one instance from it: "", "[0]" or ".a".
type outputStep struct{ name, index string }

// Raw writes the instance as a block of its own, with the rules worked in.
func (i Instance) Raw(call string) string { return i.config.Raw(i.RawLabel(call)) }

// RawLabel tells the call, the resource and the instance.
func (i Instance) RawLabel(call string) string { return call + Separator + i.Name }

var instanceKeys = map[repetition][]string{
	once: {""}, optionalMade: {"0"}, forcedOptional: {"0"}, twice: {"0", "1"}, mapOfTwo: {"a", "b"},
}

// Instances lists what a call makes, the primary first.
func (b Blueprint) Instances() []Instance { return b.instances(true, nil) }

// instances takes the values that a calling blueprint shares.
func (b Blueprint) instances(isFirst bool, inherited []member) (instances []Instance) {
	primary := b.resources[0].withShared(instance(b.resources[0].choices, isFirst).whole, inherited)
	shared := slices.DeleteFunc(slices.Clone(primary.members), func(m member) bool {
		return !slices.Contains(b.shared, m.name) || m.value.text == null().text
	})
	_, all := Outputs(b.resources[0].typ)
	instances = []Instance{b.instanceOf(b.resources[0], primary, "", outputStep{name: all})}
	for _, r := range b.resources[1:] {
		for _, key := range instanceKeys[r.repetition] {
			step := outputStep{
				r.label,
				map[repetition]string{twice: "[" + key + "]", mapOfTwo: "." + key}[r.repetition],
			}
			if r.call == nil {
				whole := r.withShared(instance(r.choices, key != "b").whole, shared)
				instances = append(instances, b.instanceOf(r, whole, key, step))
				continue
			}
			for _, inner := range r.call.blueprint.instances(key != "b", r.call.reached(shared)) {
				inner.Name, inner.outputs = r.label+key+inner.Name, append([]outputStep{step}, inner.outputs...)
				instances = append(instances, inner)
			}
		}
	}
	return instances
}

func (b Blueprint) instanceOf(r blueprintResource, whole *value, key string, step outputStep) Instance {
	return Instance{
		Type:    r.typ,
		Name:    r.label + key,
		outputs: []outputStep{step},
		config:  b.rules.applied(Config{r.typ, whole}),
	}
}

// Output reads an instance from the outputs of a call. A member's secrets are not in it.
func (b Blueprint) Output(call string, i Instance) string {
	output := "module." + call
	for _, step := range i.outputs {
		output += "." + step.name + step.index
	}
	return output
}

// OutputWithSecrets reads NAME_sensitive, wherever there is one.
func (b Blueprint) OutputWithSecrets(call string, i Instance) string {
	output := "module." + call
	for _, step := range i.outputs {
		output = fmt.Sprintf(`[for o in [%s] : lookup(o, "%s_sensitive", o.%[2]s)][0]%s`, output, step.name, step.index)
	}
	return output
}
