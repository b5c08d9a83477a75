package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refs"
	"tfmodgen/internal/schema"
)

// warnings names what the next plan will not show.
func (p *planner) warnings(adopted []*candidate, modules []*model.Module) []string {
	var warnings, fromState, unlisted []string
	for _, c := range adopted {
		if c.keysFromState {
			fromState = append(fromState, c.Address())
		}
	}
	if len(fromState) > 0 {
		warnings = append(warnings, "the moved blocks of "+someOf(fromState)+" cover the instances in the state; "+
			"if other workspaces or callers use this directory, give the state of each with --state, or their other instances are replaced")
	}
	newest := modules[0]
	for _, module := range modules {
		if provider := module.Provider; p.Request.AllProviders && (config.AnyMatches(provider.Exclude, module.Type) ||
			len(provider.Include) > 0 && !config.AnyMatches(provider.Include, module.Type) ||
			len(provider.Kinds) > 0 && !slices.Contains(provider.Kinds, schema.Resource)) {
			unlisted = append(unlisted, module.Type)
		}
		if needs(module).GreaterThan(needs(newest)) {
			newest = module
		}
	}
	if len(unlisted) > 0 {
		warnings = append(warnings, "add "+someOf(unlisted)+" to the types of the provider blocks in "+config.FileName+", or the next gen removes modules that are now called")
	}
	allowsOlder := func(r requiredVersion) bool { return r.oldest != nil && r.oldest.LessThan(needs(newest)) }
	if len(p.requiredVersions) > 0 && !slices.ContainsFunc(p.requiredVersions, func(r requiredVersion) bool { return !allowsOlder(r) }) {
		warnings = append(warnings, fmt.Sprintf("required_version is %q, but the module of %s needs Terraform %s", p.requiredVersions[0].text, newest.Type, newest.RequiredVersion))
	}
	return append(warnings, p.testFileWarnings(adopted)...)
}

func needs(module *model.Module) *version.Version {
	return version.Must(version.NewVersion(module.RequiredVersion))
}

// testFileWarnings looks where `terraform test` does. A test can run another module, so its names are not rewritten.
func (p *planner) testFileWarnings(adopted []*candidate) (warnings []string) {
	for _, dir := range []string{p.Path, filepath.Join(p.Path, "tests")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !strings.Contains(entry.Name(), ".tftest.") && !strings.Contains(entry.Name(), ".tofutest.") {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			text, _ := os.ReadFile(path)
			var named []string
			found := refs.Mentions(path, text)
			for _, c := range adopted {
				if _, isNamed := found[c.Address()]; isNamed {
					named = append(named, c.Address()+" (now module."+c.name+")")
				}
			}
			if len(named) > 0 {
				warnings = append(warnings, path+" names "+someOf(named)+"; test files are not rewritten")
			}
		}
	}
	return warnings
}

func someOf(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
