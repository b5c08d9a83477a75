package emit

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// mocksFile holds the mock values for verify, which does not read a module's tests.
const mocksFile = "examples/basic/defaults.tfmock.hcl"

func (r renderer) allMocks(file *body) {
	for _, mock := range r.Mocks {
		file.mock(mock)
	}
}

func (b *body) mock(mock model.Mock) {
	keyword := "mock_resource"
	if mock.Resource.Kind == schema.Data {
		keyword = "mock_data"
	}
	b.block(keyword, mock.Resource.Type).setValue("defaults", mock.Defaults)
}

// mockProvider writes the mock for one configuration of a provider. The default one has no alias.
func (r renderer) mockProvider(file *body, requirement model.Requirement, alias string) {
	mocks := slices.DeleteFunc(slices.Clone(r.Mocks), func(mock model.Mock) bool { return mock.Resource.Provider != requirement.Provider })
	if alias == "" && len(mocks) == 0 {
		file.emptyBlock("mock_provider", requirement.Name)
		return
	}
	provider := file.block("mock_provider", requirement.Name)
	if alias != "" {
		provider.set("alias", tfexpr.Quote(alias))
	}
	for _, mock := range mocks {
		provider.mock(mock)
	}
}
