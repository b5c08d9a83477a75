package example

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk/sample"
)

var attributeStep = regexp.MustCompile(`\.([a-z]\w*)`)

// chooseMocks gives values to the computed strings that a blueprint's code may read. A mock provider would make
// them random, which fails the validation of an argument that takes one as a policy or an ARN.
func chooseMocks(m *model.Module) (mocks []model.Mock) {
	// A name after any dot counts, since a reference can reach its attribute through splats, functions and locals.
	isRead := map[string]bool{}
	for _, file := range m.Blueprint.Code.Files {
		for _, match := range attributeStep.FindAllSubmatch(file.Bytes, -1) {
			isRead[string(match[1])] = true
		}
	}
	blocks := slices.Concat(m.Blueprint.DataSources, m.Resources)
	for _, block := range blocks {
		isSameType := func(other *model.Resource) bool { return other.Kind == block.Kind && other.Type == block.Type }
		isWired := slices.ContainsFunc(m.Blueprint.Wiring, func(wire model.Wire) bool { return wire.From == block.Reference() })
		if block.Kind == schema.Ephemeral || !isWired || slices.ContainsFunc(mocks, func(mock model.Mock) bool { return isSameType(mock.Resource) }) {
			continue
		}
		defaults := map[string]cty.Value{}
		for _, field := range block.Fields {
			// OpenTofu refuses a default for an attribute that the configuration sets.
			isSet := slices.ContainsFunc(blocks, func(other *model.Resource) bool {
				same := model.Find(other.Fields, field.Name)
				return isSameType(other) && same != nil && (same.IsBound() || same.Binding.Written != nil)
			})
			if field.Computed && field.Type == cty.String && isRead[field.Name] && !isSet {
				defaults[field.Name] = cty.StringVal(sample.Attribute(block.Type, field.Name))
			}
		}
		if len(defaults) > 0 {
			mocks = append(mocks, model.Mock{Resource: block, Defaults: cty.ObjectVal(defaults)})
		}
	}
	return mocks
}
