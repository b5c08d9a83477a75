package randconfig

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/test/dump"
)

// RulesPrelude declares what set rules read. It goes into a module block, and into the root module of the raw blocks.
const RulesPrelude = `variable "suffix" {
  type    = string
  default = "house"
}
locals {
  stamp  = { by = var.suffix }
  always = "always-${var.suffix}"
}
`

// The expressions of set rules. Only the last takes the input away.
const (
	suffixRule   = `input == null ? null : "${input}-${var.suffix}"`
	stampRule    = `merge(input, local.stamp)`
	constantRule = `local.always`
)

// Rules holds random set rules: for each type's name, the expressions by path.
type Rules map[string]map[string]string

// NewRules gives most of the types a few rules, at any depth of blocks.
func NewRules(types []dump.Type, seed uint64) Rules {
	random, rules := rand.New(rand.NewPCG(seed, 1)), Rules{}
	for _, t := range types {
		candidates := map[string]string{}
		addCandidates(candidates, random, t.Block, "", true)
		paths := slices.Sorted(maps.Keys(candidates))
		rules[t.Name] = map[string]string{}
		for _, i := range random.Perm(len(paths))[:min(len(paths), random.IntN(5))] {
			rules[t.Name][paths[i]] = candidates[paths[i]]
		}
	}
	return rules
}

// of gives a type's rules. A data source has none, even if a resource of its name has.
func (r Rules) of(t dump.Type) map[string]string {
	if t.Kind != dump.Resource {
		return nil
	}
	return r[t.Name]
}

// addCandidates keeps a rule that always gives a value out of single blocks, which it would bring into being.
func addCandidates(candidates map[string]string, random *rand.Rand, block *tfjson.SchemaBlock, above string, mayAlwaysSet bool) {
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		switch a := block.Attributes[name]; {
		case !settable(name, a, scope{top: above == ""}) || a.Deprecated || a.AttributeNestedType != nil || name == "id" || name == "tags_all":
		case a.AttributeType == cty.String && above == "" && random.IntN(4) == 0:
			candidates[name] = constantRule
		case a.AttributeType == cty.String:
			candidates[above+name] = suffixRule
		case a.AttributeType.Equals(cty.Map(cty.String)) && mayAlwaysSet:
			candidates[above+name] = stampRule
		}
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		if b := block.NestedBlocks[name]; expressible(name, b) && hclsyntax.ValidIdentifier(name) && !b.Block.Deprecated && strings.Count(above, ".") < 3 {
			addCandidates(candidates, random, b.Block, above+name+".", !single(b))
		}
	}
}

// String writes the rules as module blocks of tfmodgen.hcl.
func (r Rules) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "module \"*\" {\n%s}\n", RulesPrelude)
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintf(&out, "module %q {\nset = {\n", name)
		for _, path := range slices.Sorted(maps.Keys(r[name])) {
			fmt.Fprintf(&out, "%q = %s\n", path, r[name][path])
		}
		out.WriteString("}\n}\n")
	}
	return out.String()
}

// applied is the configuration that a person would write to follow the rules.
func (r Rules) applied(c Config) Config {
	for _, path := range slices.Sorted(maps.Keys(r.of(c.Type))) {
		c.body = wrapped(c.body, strings.Split(path, "."), r[c.Type.Name][path])
	}
	return c
}

func wrapped(body *value, path []string, rule string) *value {
	result := *body
	result.members = slices.Clone(body.members)
	i := slices.IndexFunc(result.members, func(m member) bool { return m.name == path[0] })
	switch {
	case len(path) == 1:
		if i < 0 {
			i, result.members = len(result.members), append(result.members, member{name: path[0], value: null()})
		}
		var given strings.Builder
		writeExpression(&given, result.members[i].value)
		result.members[i].value = &value{text: strings.ReplaceAll(rule, "input", "("+given.String()+")")}
	case i >= 0:
		blocks := *result.members[i].value
		blocks.members = slices.Clone(blocks.members)
		for j := range blocks.members {
			blocks.members[j].value = wrapped(blocks.members[j].value, path[1:], rule)
		}
		result.members[i].value = &blocks
	}
	return &result
}
