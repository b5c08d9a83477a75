package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
)

// houseRules is what the matching module blocks add up to for one type, later ones overriding earlier ones.
type houseRules struct {
	byField      map[*model.Field]*config.Rule
	examples     []*config.Rule
	validations  map[*model.Field][]*config.Validation
	maxDepth     *int
	minTerraform *version.Version
	jsonSchema   bool
	many, tests  bool
	lifecycle    model.Lifecycle
}

func matches(block *config.Module, target model.Target) bool {
	return block.Kind == target.Kind && block.Glob.Matches(target.Type)
}

func rulesFor(m *builder, blocks []*config.Module) *houseRules {
	rules := &houseRules{minTerraform: m.Provider.MinTerraform, tests: true}
	override(&rules.tests, m.Provider.Tests)
	for _, block := range blocks {
		if matches(block, m.Target) {
			rules.add(m, block)
		}
	}
	return rules
}

func (h *houseRules) add(m *builder, block *config.Module) {
	if h.byField == nil {
		h.byField, h.validations = map[*model.Field]*config.Rule{}, map[*model.Field][]*config.Validation{}
	}
	for _, rule := range block.Rules {
		path, found := m.resolve(rule.Path)
		switch {
		case !found || repeats(h.byField[path.Last()], rule, block):
		case m.Kind == schema.Resource && len(path) == 1 && path[0].Name == "id" && path[0].Role == model.Hidden && block.Glob.Pattern != m.Type && rule.Action != config.Hide:
			m.Warnings = append(m.Warnings, fmt.Sprintf(`%s: resources that match %q get no "id" input, because providers refuse it on nearly all `+
				`resources, set or not; name a type in full to insist`, rule.Range, block.Glob.Pattern))
		default:
			h.byField[path.Last()] = rule
		}
	}
	h.examples = append(h.examples, block.Example...)
	own := map[*model.Field][]*config.Validation{}
	for _, validation := range block.Validations {
		if path, found := m.resolve(validation.Variable); found {
			own[path[0]] = append(own[path[0]], validation)
			h.validations[path[0]] = own[path[0]]
		}
	}
	override(&h.many, block.Many)
	override(&h.jsonSchema, block.JSONSchema)
	override(&h.tests, block.Tests)
	override(&h.lifecycle.PreventDestroy, block.Lifecycle.PreventDestroy)
	override(&h.lifecycle.CreateBeforeDestroy, block.Lifecycle.CreateBeforeDestroy)
	if block.MaxDepth != nil {
		h.maxDepth = block.MaxDepth
	}
	if block.MinTerraform != nil {
		h.minTerraform = block.MinTerraform
	}
	if ignore := block.Lifecycle.IgnoreChanges; ignore != nil {
		h.lifecycle.IgnoreAllChanges = ignore.All
		h.lifecycle.IgnoreChanges = slices.DeleteFunc(slices.Clone(ignore.Paths), func(path hcl.Traversal) bool {
			return m.checkIgnored(path) != nil
		})
	}
}

// repeats reports whether a rule only repeats what an earlier one implies, and so must not replace it.
func repeats(earlier, rule *config.Rule, block *config.Module) bool {
	if earlier == nil {
		return false
	}
	return earlier.Action == config.Fix && rule.Action == config.Hide ||
		rule.Action == config.Expose && slices.Contains(block.Rules, earlier)
}

func override(setting, given *bool) {
	if given != nil {
		*setting = *given
	}
}

// resolve follows a dotted path to something that the raw type lets one set. If there is
// no such thing, it returns the fields as far as the path goes. A path may start with the
// variable's name where that differs from the schema's.
func (m *builder) resolve(dotted string) (path model.Path, found bool) {
	if top, _, _ := strings.Cut(dotted, "."); model.Find(m.Fields, top) == nil {
		if field := m.renamedField(top); field != nil {
			dotted = field.Name + dotted[len(top):]
		}
	}
	path, found = model.Resolve(m.Fields, dotted)
	if i := slices.IndexFunc(path, func(f *model.Field) bool { return f.Role == model.ReadOnly || f.Inexpressible }); i >= 0 {
		return path[:i], false
	}
	return path, found
}

func (m *builder) renamedField(variable string) *model.Field {
	names := newNamer(m.Type, m.Fields, reservedVariables)
	for _, field := range m.Fields {
		if variableName(names, field) == variable {
			return field
		}
	}
	return nil
}
