package adopt_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
)

// endingRule stands in for the transparency test's rule on strings, which changes every value.
const endingRule = `input == null ? null : "${trimsuffix(input, var.suffix)}${var.suffix}"`

var metaArguments = strings.Fields("count for_each depends_on provider lifecycle _")

// chooseRules gives a tfmodgen.hcl with random set, only and outputs. The resources written afterwards mostly obey it.
func (s *scrambler) chooseRules(types []dump.Type) string {
	s.rules = randconfig.NewRules(types, s.Uint64())
	var choices strings.Builder
	for _, typ := range types {
		for path, rule := range s.rules[typ.Name] {
			if strings.Contains(rule, "var.suffix") {
				s.rules[typ.Name][path] = endingRule
			}
		}
		fmt.Fprintf(&choices, "module %q {\n  outputs = %s\n", typ.Name, pick(s, `"all"`, `"read_only"`, `["this"]`))
		if names := slices.Sorted(maps.Keys(typ.Block.Attributes)); s.IntN(4) == 0 {
			names = slices.DeleteFunc(names, func(name string) bool {
				attribute := typ.Block.Attributes[name]
				return !attribute.Optional && !attribute.Required || name == "id" || s.IntN(8) == 0
			})
			for name, block := range typ.Block.NestedBlocks {
				if block.NestingMode != "map" && name != "dynamic" {
					names = append(names, name)
				}
			}
			if slices.Sort(names); len(names) > 0 {
				fmt.Fprintf(&choices, "  only = [\"%s\"]\n", strings.Join(names, `", "`))
			}
		}
		choices.WriteString("}\n")
	}
	return s.rules.String() + choices.String()
}

// obeying gives a value that an argument's set rule keeps as it is. It gives "" if there is no rule, and now and then.
func (s *scrambler) obeying(name, text string) string {
	switch rule := s.rules[s.typeName][s.path+name]; {
	case rule == "" || s.IntN(10) == 0:
		return ""
	case rule == endingRule:
		return pick(s, `"a-house"`, `lower("B-HOUSE")`)
	case strings.HasPrefix(rule, "merge"):
		return "merge(" + text + `, { by = "house" })`
	default:
		return `"always-house"`
	}
}
