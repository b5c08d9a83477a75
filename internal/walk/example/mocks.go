package example

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/walk/sample"
)

var attributeStep = regexp.MustCompile(`\.([a-z]\w*)`)

// chooseMocks gives values to the computed strings that a blueprint's code may read. A mock provider would make
// them random, which fails the validation of an argument that takes one as a policy or an ARN.
func chooseMocks(m *model.Module) (mocks []model.Mock) {
	// A name after any dot counts, since a reference can reach its attribute through splats, functions and locals.
	isRead := map[string]bool{}
	isWired := map[*model.Resource]bool{}
	learned := map[string]string{}
	var blocks []*model.Resource
	for _, module := range slices.Backward(append([]*model.Module{m}, m.CalledModules()...)) {
		for name, text := range module.Blueprint.Files {
			if load.IsConfig(name) {
				for _, match := range attributeStep.FindAllSubmatch(text, -1) {
					isRead[string(match[1])] = true
				}
			}
		}
		sources := map[string]bool{}
		for _, wire := range module.Blueprint.Wiring {
			sources[wire.From] = true
		}
		own := slices.Concat(module.Blueprint.DataSources, module.Resources)
		for _, block := range own {
			// A caller, or an example of the blueprint's own, may read the primary through an output.
			isPassedOn := block == module.Primary && (module != m || len(m.WrittenExamples()) > 0)
			isWired[block] = sources[block.Reference()] || isPassedOn || module != m
		}
		blocks = append(own, blocks...)
		maps.Copy(learned, module.OwnHints().Mocks)
	}
	byType := map[model.Target][]*model.Resource{}
	for _, block := range blocks {
		byType[block.Target] = append(byType[block.Target], block)
	}
	for _, block := range m.Blueprint.ExampleBlocks {
		byType[block.Target] = append(byType[block.Target], block)
		blocks, isWired[block] = append(blocks, block), true
	}
	for _, block := range blocks {
		alike := byType[block.Target]
		if block.Kind == schema.Ephemeral || !isWired[block] || alike == nil {
			continue
		}
		delete(byType, block.Target)
		if defaults := mockDefaults(alike, isRead, learned); len(defaults) > 0 {
			mocks = append(mocks, model.Mock{Resource: block, Defaults: cty.ObjectVal(defaults)})
		}
	}
	return mocks
}

// mockDefaults takes all blocks of one type.
func mockDefaults(blocks []*model.Resource, isRead map[string]bool, learned map[string]string) map[string]cty.Value {
	defaults := map[string]cty.Value{}
	for _, field := range blocks[0].Fields {
		// OpenTofu refuses a default for an attribute that the configuration sets.
		isSet := slices.ContainsFunc(blocks, func(block *model.Resource) bool {
			same := model.Find(block.Fields, field.Name)
			return same != nil && (same.IsBound() || same.Binding.Written != nil)
		})
		if field.Computed && field.Type == cty.String && isRead[field.Name] && !isSet {
			text := cmp.Or(learned[blocks[0].MockKey(field.Name)], sample.Attribute(blocks[0].Type, field.Name))
			defaults[field.Name] = cty.StringVal(text)
		}
	}
	return defaults
}
