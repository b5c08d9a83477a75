package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/blueprints"
	"tfmodgen/internal/terraform/load"
)

func TestAccepts(t *testing.T) {
	requirement := Requirement{Provider: blueprints.Provider{Fits: ">= 6.23, < 7.0"}}
	for constraint, want := range map[string]bool{
		"": true, "6.46.0": true, "= 6.23.0": true, "~> 6.0": true, ">= 5.0": true, "> 6.50": true, "< 6.24": true,
		"5.100.0": false, "~> 5.0": false, "~> 6.10.0": false, "< 6.23": false, "7.0.0": false, ">= 7": false,
		"6.22.9": false, "7.0.0-beta1": false,
	} {
		assert.Equal(t, want, requirement.Accepts(constraint), constraint)
	}
}

func TestEveryEntryIsWhole(t *testing.T) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) {
			entries, err := WithCalled([]string{name}, func(string) bool { return false })
			require.NoError(t, err)
			entry := entries[0]
			assert.Regexp(t, `^[A-Z][^|#]+\.$`, entry.Summary)
			code, _ := load.ReadFS(blueprints.Files, name)
			for _, resource := range code.Resources {
				if provider := resource.ProviderName(); code.ProviderSource(provider) != load.BuiltInProvider {
					assert.Contains(t, blueprints.Providers, provider)
				}
			}
			require.NotEmpty(t, entry.Providers)
			for _, requirement := range entry.Providers {
				assert.True(t, requirement.Accepts(requirement.Tested))
			}
		})
	}
}
