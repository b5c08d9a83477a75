package emit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// addMocks gives an example the mock values for verify, which does not read a module's tests. It leaves out the
// types that the example's own files mock.
func (r renderer) addMocks(files Files, example string) {
	if len(r.Mocks) == 0 {
		return
	}
	dir, mocks := "examples/"+example, slices.Clone(r.Mocks)
	for name, text := range files {
		if path.Dir(name) == dir && strings.HasSuffix(name, ".tfmock.hcl") {
			mocks = slices.DeleteFunc(mocks, func(mock model.Mock) bool {
				return bytes.Contains(text, []byte(tfexpr.Quote(mock.Resource.Type)))
			})
		}
	}
	if name := dir + "/defaults.tfmock.hcl"; len(mocks) > 0 && files[name] == nil {
		files[name] = r.hclFile(func(file *body) {
			for _, mock := range mocks {
				file.mock(mock)
			}
		})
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
	mocks := slices.DeleteFunc(
		slices.Clone(r.Mocks),
		func(mock model.Mock) bool { return mock.Resource.Provider != requirement.Provider },
	)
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
