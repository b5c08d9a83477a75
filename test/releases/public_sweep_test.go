//go:build sweep

package releases

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

// declaration is a variable or an output of one module of a library.
type declaration struct{ module, part, name string }

// TestSweepPublicReleases holds diff to what the authors of public modules have written. TFMODGEN_RELEASES names a
// folder with one folder for each release, which has old/, new/ and, if there is one, the upgrade guide as guide.md.
func TestSweepPublicReleases(t *testing.T) {
	releases, err := filepath.Glob(filepath.Join(os.Getenv("TFMODGEN_RELEASES"), "*", "old"))
	require.NoError(t, err)
	require.NotEmpty(t, releases, "TFMODGEN_RELEASES names no releases")
	for _, old := range releases {
		t.Run(filepath.Base(filepath.Dir(old)), func(t *testing.T) { checkRelease(t, filepath.Dir(old)) })
	}
}

func checkRelease(t *testing.T, dir string) {
	var report struct {
		Changes []struct{ Module, Part, Path, Change, To string }
	}
	result := rig.Tfmodgen(t, dir, "diff", "old", "new", "--json")
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	reported := map[declaration]string{}
	for _, change := range report.Changes {
		if slices.Contains([]string{"removed", "renamed", "rewired"}, change.Change) {
			reported[declaration{change.Module, change.Part, change.Path}] = change.To
		}
	}
	before, after := declaredIn(t, filepath.Join(dir, "old")), declaredIn(t, filepath.Join(dir, "new"))
	guide, _ := os.ReadFile(filepath.Join(dir, "guide.md"))
	listed := listedIn(string(guide), before)
	var gone, found, renames, alike int
	for one := range before {
		to, isReported := reported[one]
		wanted, isListed := listed[one]
		_, isModuleGone := reported[declaration{one.module, "module", ""}]
		isGone := !after[one] && !isModuleGone
		switch {
		case (isGone || isListed) && isReported:
			found++
		case isGone || isListed:
			t.Logf("missed: %v", one)
		case isReported:
			t.Logf("still declared, and not in the guide: %v, to %q", one, to)
		}
		if isGone || isListed {
			gone++
		}
		if wanted != "" {
			renames++
		}
		if top, _, _ := strings.Cut(to, "."); wanted != "" && top == wanted {
			alike++
		} else if to+wanted != "" && len(listed) > 0 {
			t.Logf("%v is renamed to %q, and in the guide to %q", one, to, wanted)
		}
	}
	t.Logf("found %d of %d, of which the guide lists %d; %d of its %d renames have the same new name",
		found, gone, len(listed), alike, renames)
	assert.GreaterOrEqual(t, 100*found, 95*gone)
}

var (
	header     = regexp.MustCompile(`(?m)^(variable|output) "([^"]+)"`)
	notModule  = regexp.MustCompile(`(^|/)(examples|tests)(/|$)`)
	guideTitle = regexp.MustCompile(`^\d\. (\w+) (variable|output)s`)
	guideItem  = regexp.MustCompile("^( *)- `(\\w+)`(?: -> `(\\w+)`)?")
	notLetters = regexp.MustCompile(`[^a-z]`)
	partOf     = map[string]string{"variable": "input", "output": "output"}
)

// declaredIn does not use the loader that is under test.
func declaredIn(t *testing.T, library string) map[declaration]bool {
	declared := map[declaration]bool{}
	for name, text := range (&rig.Workdir{T: t, Dir: library}).Snapshot() {
		if filepath.Ext(name) == ".tf" && !notModule.MatchString(name) {
			for _, match := range header.FindAllStringSubmatch(text, -1) {
				declared[declaration{filepath.Dir(name), partOf[match[1]], match[2]}] = true
			}
		}
	}
	return declared
}

// listedIn reads the lists of removed and renamed names in a guide of terraform-aws-modules, with the new names. It
// leaves out those that the old release does not declare.
func listedIn(guide string, declared map[declaration]bool) map[declaration]string {
	listed := map[declaration]string{}
	part, module := "", "."
	for line := range strings.Lines(guide) {
		title, item := guideTitle.FindStringSubmatch(line), guideItem.FindStringSubmatch(line)
		switch {
		case title != nil && title[1] != "Added":
			part, module = partOf[title[2]], "."
		case title != nil || strings.HasPrefix(line, "#"):
			part = ""
		case item != nil && !strings.Contains(line, "sub-module"):
			if one := (declaration{module, part, item[2]}); declared[one] {
				listed[one] = item[3]
			}
		default:
			letters := func(text string) string { return notLetters.ReplaceAllString(strings.ToLower(text), "") }
			for one := range declared {
				if one.module != "." && strings.HasPrefix(letters(line), letters(filepath.Base(one.module))) {
					module = one.module
				}
			}
		}
	}
	return listed
}
