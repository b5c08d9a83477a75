// Package randconfig makes seeded random configurations of a type, and writes each both as the raw block and as the
// call of the type's module.
//
// It is the tests' oracle, so it works from terraform-json's schema and the documented module contract alone, and
// imports nothing from the product.
package randconfig

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
)

// Fill says how much of a type a configuration sets.
type Fill int

// The fills.
const (
	Random  Fill = iota // any mix of set, unset, null, empty and repeated
	Minimal             // only what is required
	Full                // every attribute and block, none null or empty
)

// Options shape a configuration. The zero value gives a random one made of literals.
type Options struct {
	Fill Fill
	// Limit is the number of attributes and blocks after which only required ones are set. Zero means 150 for Random
	// and no limit for Full.
	Limit int
	// Sensitive wraps some values in sensitive().
	Sensitive bool
	// Unknown takes some values from the resource in Prelude.
	Unknown bool
	// Ephemeral makes some write-only values, and some inputs of an ephemeral resource, depend on the variable in
	// EphemeralPrelude.
	Ephemeral bool
	// NullObjects puts null among the objects of some nested attributes, on which Terraform 1.3 can crash.
	NullObjects bool
}

// Config is one configuration of a type.
type Config struct {
	Type dump.Type
	body *value
}

// value is an expression, a block's body, or the blocks of one name.
type value struct {
	form      form
	text      string   // of a leaf
	members   []member // of the other forms; a sequence's have no names
	sensitive bool
	otherwise string // if set, an unknown condition chooses between the value and this, so the whole is unknown
}

type form int

const (
	leaf form = iota
	sequence
	object
)

type member struct {
	name      string
	value     *value
	block     *tfjson.SchemaBlockType // set if value is a sequence of bodies
	attribute *tfjson.SchemaAttribute // set for an attribute of a block
	opened    bool                    // a block that a blueprint writes once, or a member: an object in every style
	isDynamic bool                    // blocks that a blueprint writes as dynamic ones of one element
	writeOnly bool
	rawOnly   bool // a null that the module's caller leaves out
}

func null() *value { return &value{text: "null"} }

// New returns the configuration that seed gives for t. It does not depend on what else has been generated.
func New(t dump.Type, seed uint64, options Options) Config {
	name := fnv.New64a()
	name.Write([]byte(t.Dir()))
	g := generator{Options: options, rand: rand.New(rand.NewPCG(seed, name.Sum64())), density: 0.6}
	if g.Fill == Random {
		g.density = 0.3 + 0.6*g.rand.Float64()
		if g.Limit == 0 {
			g.Limit = 150
		}
	}
	return Config{t, g.body(t.Block, scope{top: true, mayBeEphemeral: t.Kind == dump.Ephemeral})}
}

type generator struct {
	Options
	rand    *rand.Rand
	density float64 // the share of optional members that are set
	made    int     // attributes and blocks so far
	serial  int     // keeps leaves apart
}

type scope struct {
	top            bool
	inExpression   bool // below an attribute, where keys can be quoted
	mayBeEphemeral bool
	untyped        bool // the variable is `any`, which cannot fill in the fields of an object type
	unified        bool // inside a collection value, whose elements Terraform converts to one type
}

// sometimes is true with probability p in a Random configuration, and never in another.
func (g *generator) sometimes(p float64) bool { return g.Fill == Random && g.rand.Float64() < p }

func (g *generator) spent() bool { return g.Fill == Minimal || g.Limit > 0 && g.made >= g.Limit }

func (g *generator) wanted() bool { return !g.spent() && !g.sometimes(1-g.density) }

func (g *generator) count(least, most uint64) int {
	n := 1
	if !g.spent() && g.Fill == Random {
		n = []int{0, 1, 1, 2, 2, 3}[g.rand.IntN(6)]
	}
	if most > 0 {
		n = min(n, int(most))
	}
	return max(n, int(least))
}

// repeat makes n elements, of which some equal the one before.
func (g *generator) repeat(n int, element func() *value) *value {
	list := &value{form: sequence}
	for i := range n {
		if i > 0 && g.sometimes(0.25) {
			list.members = append(list.members, list.members[i-1])
		} else {
			list.members = append(list.members, member{value: element()})
		}
	}
	return list
}

func (g *generator) keyed(list *value) *value {
	keys := []string{"key", "for", "example.com/Name", "0", "a b", "value"}
	first := g.rand.IntN(len(keys))
	for i := range list.members {
		list.members[i].name = keys[(first+i)%len(keys)]
	}
	list.form = object
	return list
}

func (g *generator) body(block *tfjson.SchemaBlock, outer scope) *value {
	body := &value{form: object}
	names := slices.AppendSeq(slices.Collect(maps.Keys(block.Attributes)), maps.Keys(block.NestedBlocks))
	slices.Sort(names)
	// Shuffled, so that Limit does not always fall on the same members.
	g.rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		in := outer
		in.top = false
		if a := block.Attributes[name]; a != nil && settable(name, a, outer) {
			in.untyped = in.untyped || outer.top && mayBeUntyped(dump.AttributeType(a))
			in.mayBeEphemeral = in.mayBeEphemeral || a.WriteOnly
			if a.Required || g.wanted() {
				g.made++
				body.members = append(body.members, member{name: name, value: g.attribute(a, in), attribute: a, writeOnly: a.WriteOnly})
			}
		} else if b := block.NestedBlocks[name]; b != nil && expressible(name, b) {
			in.untyped = in.untyped || outer.top && mayBeUntyped(dump.BlockType(b.Block))
			if b.MinItems > 0 || g.wanted() {
				g.made++
				body.members = append(body.members, member{name: name, value: g.blocks(b, in), block: b})
			}
		}
	}
	slices.SortFunc(body.members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	return body
}

func (g *generator) blocks(b *tfjson.SchemaBlockType, in scope) *value {
	most := b.MaxItems
	if single(b) {
		most = 1
	}
	n := g.count(b.MinItems, most)
	if n == 0 && g.sometimes(0.5) {
		return null()
	}
	bodies := g.repeat(n, func() *value { return g.body(b.Block, in) })
	if n == 1 && b.MinItems == 0 && !blockHas(b.Block, isWriteOnly) && g.undecided() {
		bodies.otherwise = "[]"
		// An unknown object does not tell which keys it will have, so a module plans them all as unknown. The raw
		// block does that only for the arguments that it writes. A list of blocks is unknown as a whole in both.
		if b.NestingMode == tfjson.SchemaNestingModeSingle || b.NestingMode == tfjson.SchemaNestingModeGroup {
			whole := *g
			whole.Fill, whole.Limit = Full, 0
			bodies.members[0].value = whole.body(b.Block, in)
		}
	}
	return bodies
}

func (g *generator) attribute(a *tfjson.SchemaAttribute, in scope) *value {
	if !a.Required && g.sometimes(0.08) {
		return null()
	}
	v := g.present(a, in)
	if v.form != leaf && !attributeHas(a, isWriteOnly) && g.undecided() {
		v.otherwise = "null"
	}
	return v
}

func (g *generator) undecided() bool { return g.Unknown && g.rand.Float64() < 0.04 }

func (g *generator) present(a *tfjson.SchemaAttribute, in scope) *value {
	in.inExpression = true
	nested := a.AttributeNestedType
	if nested == nil {
		return g.expression(a.AttributeType, in)
	}
	element := func() *value { return g.body(&tfjson.SchemaBlock{Attributes: nested.Attributes}, in) }
	if nested.NestingMode == tfjson.SchemaNestingModeSingle {
		return g.mark(element(), 0.03)
	}
	in.unified = true
	list := g.repeat(g.count(nested.MinItems, nested.MaxItems), func() *value {
		// Beside write-only or dynamic values, a null element makes the raw block crash Terraform or cty.
		if g.NullObjects && g.sometimes(0.03) && !attributeHas(a, isWriteOnly) && !dump.AttributeType(a).HasDynamicTypes() {
			return null()
		}
		return element()
	})
	if nested.NestingMode == tfjson.SchemaNestingModeMap {
		list = g.keyed(list)
	}
	return g.mark(list, 0.03)
}

func (g *generator) mark(v *value, p float64) *value {
	v.sensitive = g.Sensitive && g.rand.Float64() < p
	return v
}

func (g *generator) expression(t cty.Type, in scope) *value {
	if t == cty.DynamicPseudoType {
		t = g.anyType(in)
		in.untyped = true
	}
	for _, source := range unknowns {
		if g.Unknown && source.fits.Equals(t) && g.rand.Float64() < 0.08 {
			return g.mark(&value{text: UnknownType.Address("this") + "." + source.name}, 0.1)
		}
	}
	v := &value{form: sequence}
	switch {
	case t.IsPrimitiveType():
		v = &value{text: g.literal(t)}
		if g.Ephemeral && in.mayBeEphemeral && g.rand.IntN(2) == 0 {
			v.text = fmt.Sprintf("(var.ephemeral_true ? %s : null)", v.text)
		}
		return g.mark(v, 0.1)
	case t.IsCollectionType():
		in.unified = true
		v = g.repeat(g.count(0, 0), func() *value {
			if t.ElementType().IsPrimitiveType() && g.sometimes(0.04) {
				return null()
			}
			return g.expression(t.ElementType(), in)
		})
		if t.IsMapType() {
			v = g.keyed(v)
		}
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes() {
			v.members = append(v.members, member{value: g.expression(element, in)})
		}
	default:
		v.form = object
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			field := member{name: name, value: null(), rawOnly: !in.untyped && !g.sometimes(0.2)}
			if g.wanted() {
				g.made++
				field = member{name: name, value: g.expression(t.AttributeType(name), in)}
			}
			v.members = append(v.members, field)
		}
	}
	return g.mark(v, 0.04)
}

// anyType picks the type of a dynamic value.
func (g *generator) anyType(in scope) cty.Type {
	types := []cty.Type{
		cty.String, cty.Number, cty.Bool,
		cty.Tuple([]cty.Type{cty.Number, cty.String}),
		cty.Object(map[string]cty.Type{"n": cty.Number, "s": cty.String, "inner": cty.Map(cty.Bool)}),
	}
	if in.unified {
		types = types[:2] // Terraform refuses the raw block if the elements have no common type.
	}
	return types[g.rand.IntN(len(types))]
}

func (g *generator) literal(t cty.Type) string {
	g.serial++
	odd := []string{`""`, `"null"`, `"007"`, `"true"`, `" é\n\"$${x}\" %%{y} "`}
	// The serial is not in front, so that a list's order is not also its sorted order.
	text := fmt.Sprintf(`"%c%d"`, 'a'+g.rand.IntN(26), g.serial)
	switch t {
	case cty.Bool:
		return fmt.Sprint(g.rand.IntN(2) == 0)
	case cty.Number:
		odd = []string{"0", "-1", "0.1", "9007199254740993"}
		text = fmt.Sprint(g.rand.IntN(90)*1000 + g.serial)
	}
	if g.sometimes(0.15) {
		return odd[g.rand.IntN(len(odd))]
	}
	return text
}

// settable reports whether the module takes an attribute.
func settable(name string, a *tfjson.SchemaAttribute, in scope) bool {
	if in.top && name == "id" && a.Optional && a.Computed && a.Description == "" {
		return false
	}
	return (a.Required || a.Optional) && (in.inExpression || hclsyntax.ValidIdentifier(name))
}
