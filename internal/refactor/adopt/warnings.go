package adopt

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/refs"
)

// warnings names what the next plan will not show, and what adopt could not see.
func (r *run) warnings(adopted []*candidate) (warnings []string) {
	byModule := map[*refs.Module][]*candidate{}
	for _, c := range adopted {
		byModule[c.dir] = append(byModule[c.dir], c)
	}
	for _, m := range r.tree.Modules {
		if own := byModule[m]; len(own) > 0 {
			tooOld := versionWarnings(r.versions[m].required, own)
			for _, warning := range slices.Concat(callerWarnings(m), validationWarnings(own), tooOld) {
				if len(r.tree.Modules) > 1 {
					warning = m.Path + ": " + warning
				}
				warnings = append(warnings, warning)
			}
			warnings = append(warnings, testFileWarnings(m, own)...)
		}
	}
	if unread := r.tree.Unread; len(unread) > 0 {
		warnings = append(warnings, "the search for callers and linked files could not read all of "+english.SomeOf(unread))
	}
	return warnings
}

// callerWarnings is for a directory that looks like a child module, and was named without its root.
func callerWarnings(m *refs.Module) []string {
	if !m.MayBeCalledUnseen() {
		return nil
	}
	found := "no caller of " + m.Path + " was found, so if it is a child module, adopt did not see their"
	if callers := m.Lineage()[1:]; len(callers) > 0 {
		paths := make([]string, len(callers))
		for i, caller := range callers {
			paths[i] = caller.Path
		}
		found = m.Path + " is called from " + english.SomeOf(paths) + "; adopt did not see any other callers'"
	}
	return []string{found + " sensitive values, import blocks and moved blocks; run it on each root with --recursive"}
}

func validationWarnings(adopted []*candidate) (warnings []string) {
	byRule := map[string][]string{}
	for _, c := range adopted {
		for _, rule := range c.undecided {
			byRule[rule] = append(byRule[rule], c.address)
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		warnings = append(warnings, "only a plan can tell whether "+rule+" holds for "+english.SomeOf(byRule[rule]))
	}
	return warnings
}

func versionWarnings(required []requiredVersion, adopted []*candidate) []string {
	byNeed := func(a, b *candidate) int { return needs(a.module).Compare(needs(b.module)) }
	newest := slices.MaxFunc(adopted, byNeed).module
	isNewEnough := func(r requiredVersion) bool { return r.oldest == nil || !r.oldest.LessThan(needs(newest)) }
	if len(required) == 0 || slices.ContainsFunc(required, isNewEnough) {
		return nil
	}
	return []string{fmt.Sprintf("required_version is %q, but the module of %s needs Terraform %s",
		required[0].text, newest.Primary.Type, newest.RequiredVersion)}
}

func needs(module *model.Module) *version.Version {
	return version.Must(version.NewVersion(module.RequiredVersion))
}

// testFileWarnings looks where `terraform test` does. A test can run another module, so its names are not rewritten.
func testFileWarnings(m *refs.Module, adopted []*candidate) (warnings []string) {
	for _, dir := range []string{m.Path, filepath.Join(m.Path, "tests")} {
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
				if _, isNamed := found[c.address]; isNamed {
					named = append(named, c.address+" (now module."+c.name+")")
				}
			}
			if len(named) > 0 {
				warnings = append(warnings, path+" names "+english.SomeOf(named)+"; test files are not rewritten")
			}
		}
	}
	return warnings
}
