package walk

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// houseRules is what the matching module blocks add up to for one type, later ones overriding earlier ones.
type houseRules struct {
	byField      map[*model.Field]*config.Rule
	sets         map[*model.Field][]*config.Rule
	exposed      map[*model.Field]bool
	declarations declarations
	examples     []*config.Rule
	only         []*config.Rule
	outputs      *config.Outputs
	validations  map[*model.Field][]*config.Validation
	maxDepth     *int
	minTerraform *version.Version
	jsonSchema   bool
	many, tests  bool
	lifecycle    model.Lifecycle
}

func matches(block *config.Module, target model.Target) bool {
	return block.Kind == target.Kind && block.Glob.Matches(target.Type) && !config.AnyMatches(block.Except, target.Type)
}

func newHouseRules(provider *model.Provider) *houseRules {
	rules := &houseRules{
		byField: map[*model.Field]*config.Rule{}, sets: map[*model.Field][]*config.Rule{},
		validations: map[*model.Field][]*config.Validation{},
		exposed:     map[*model.Field]bool{}, outputs: &config.Outputs{All: true}, minTerraform: provider.MinTerraform,
		tests: true,
	}
	override(&rules.tests, provider.Tests)
	return rules
}

func rulesFor(m *builder, blocks []*config.Module) *houseRules {
	rules := newHouseRules(m.module.Primary.Provider)
	for _, block := range blocks {
		if matches(block, m.module.Primary.Target) {
			rules.add(m, block)
		}
	}
	return rules
}

func (h *houseRules) add(m *builder, block *config.Module) {
	for _, rule := range block.Rules {
		if field := m.exposedResult(rule); field != nil {
			h.exposed[field] = true
		}
		path, found := m.resolve(rule.Path)
		switch {
		case !found || repeats(h.byField[path.Last()], rule, block):
		case m.module.Primary.Kind == schema.Resource && m.module.Blueprint == nil && len(path) == 1 &&
			path[0].Name == "id" &&
			path[0].Role == model.Hidden && block.Glob.Pattern != m.module.Primary.Type && rule.Action != config.Hide:
			m.module.Warnings = append(m.module.Warnings, fmt.Sprintf(`%s: resources that match %q get no "id" input, `+
				`because providers refuse it on nearly all `+
				`resources, set or not; name a type in full to insist`, rule.Range, block.Glob.Pattern))
		default:
			h.byField[path.Last()] = rule
			if sets := h.sets[path.Last()]; rule.Action == config.Fix || rule.Action == config.Expose && len(sets) > 0 &&
				!readsInput(sets[0]) {
				delete(h.sets, path.Last())
			}
		}
	}
	for _, rule := range block.Sets {
		if path, found := m.resolve(rule.Path); found && readsInput(rule) {
			h.sets[path.Last()] = append(h.sets[path.Last()], rule)
		} else if found {
			h.sets[path.Last()] = []*config.Rule{rule}
		}
	}
	h.declarations.variables = append(h.declarations.variables, block.Variables...)
	h.declarations.locals = append(h.declarations.locals, block.Locals...)
	h.outputs = cmp.Or(block.Outputs, h.outputs)
	if block.Only != nil {
		h.only = block.Only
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

// reaches reports whether a rule names a field or something inside it.
func (h *houseRules) reaches(field *model.Field) bool {
	return h.byField[field] != nil || h.sets[field] != nil || len(h.byField)+len(h.sets) > 0 &&
		slices.ContainsFunc(field.Fields, h.reaches)
}

// valueRuleInside returns a rule that gives or demands a value somewhere below a field, or nil.
func (h *houseRules) valueRuleInside(field *model.Field) (found *config.Rule) {
	model.Visit(field.Fields, func(inner *model.Field, _ model.Path) bool {
		if rule := h.byField[inner]; rule != nil && rule.Action != config.Hide && rule.Action != config.Expose {
			found = rule
		} else if sets := h.sets[inner]; sets != nil {
			found = sets[0]
		}
		return found == nil
	})
	return found
}

// repeats reports whether a rule must leave an earlier one in place: hide after fixed, or expose beside another rule
// of the same block.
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
