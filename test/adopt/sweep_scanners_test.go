//go:build sweep

package adopt_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/terraform/locate"
	"tfmodgen/test/dump"
	"tfmodgen/test/rig"
)

// TestScanners adopts the configurations in the folders that TFMODGEN_CONFIGURATIONS lists as PATH does. Each scanner
// must find in `inline --to` what it found before. TFMODGEN_KEEP names a new folder in which to keep the three forms.
func TestScanners(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("TFMODGEN_CONFIGURATIONS"))
	require.NotEmpty(t, folders, "TFMODGEN_CONFIGURATIONS names no folder of configurations")
	s := &scannerSweep{publicSweep: publicSweep{t: t, types: map[string][]dump.Type{}}, dir: os.Getenv("TFMODGEN_KEEP"), names: map[string]string{}}
	if s.dir == "" {
		s.dir = t.TempDir()
	}
	for _, folder := range folders {
		for _, p := range findPublic(t, folder) {
			t.Run(filepath.Join(filepath.Base(folder), p.name), func(t *testing.T) { s.add(t, p) })
		}
	}
	t.Logf("%d configurations, with %d calls", len(s.names), s.calls)
	for name, scan := range map[string]func(*testing.T, string) []finding{"trivy": trivy, "checkov": checkov} {
		t.Run(name, func(t *testing.T) {
			raw := s.named(scan(t, filepath.Join(s.dir, "raw")))
			require.NotEmpty(t, raw)
			lost, gained := compareFindings(raw, s.named(scan(t, filepath.Join(s.dir, "copy"))))
			t.Logf("%d findings raw; in the copy %d are lost and %d are new", len(raw), len(lost), len(gained))
			assert.Empty(t, lost, "lost")
			assert.Empty(t, gained, "new")

			// checkov takes far longer over the modules than over all the rest.
			if name == "trivy" {
				// Behind a wrapper a resource has another address, so only the checks can be compared.
				lost, gained = compareFindings(checksOf(raw), checksOf(s.named(scan(t, filepath.Join(s.dir, "adopted")))))
				t.Logf("behind the modules %d are lost and %d are new", len(lost), len(gained))
			}
		})
	}
}

// scannerSweep puts each configuration into raw/, adopted/ and copy/ of one folder, since scanners are slow to start.
type scannerSweep struct {
	publicSweep
	dir   string
	names map[string]string // by folder
	calls int
}

func (s *scannerSweep) add(t *testing.T, p public) {
	types := s.typesIn(p.code())
	if len(types) == 0 {
		t.Skip("not counted, as it has no type of a provider in the mirror")
	}
	text, err := json.Marshal(dump.Of(types...))
	require.NoError(t, err)
	folder, schema := fmt.Sprint("c", s.tried), filepath.Join(t.TempDir(), "schema.json")
	s.tried++
	require.NoError(t, os.WriteFile(schema, text, 0o644))

	files, adopted := withoutRemoteCalls(p.offline(types, true)), filepath.Join(s.dir, "adopted", folder)
	rig.Write(t, adopted, files)
	root, library := filepath.Join(adopted, p.root), filepath.Join(adopted, "library")
	if run := rig.Tfmodgen(t, root, "adopt", "--write", "--prove=false", "--recursive", "--schema", schema, "--out", library); run.Code == 1 {
		require.NoError(t, os.RemoveAll(adopted))
		t.Skip("not counted, as adopt refuses it: ", run.Stderr)
	}
	// The modules' examples would be scanned as configurations of their own.
	examples, _ := filepath.Glob(filepath.Join(library, "*", "*", "*", "examples"))
	for _, example := range examples {
		require.NoError(t, os.RemoveAll(example))
	}
	rig.Write(t, filepath.Join(s.dir, "raw", folder), files)
	s.names[folder] = folder + " " + strings.TrimPrefix(t.Name(), "TestScanners/")

	var result inlineReport
	printed := rig.Tfmodgen(t, root, "inline", "--json", "--schema", schema, "--to", filepath.Join(s.dir, "copy", folder)).OK(t).Stdout
	require.NoError(t, json.Unmarshal([]byte(printed), &result))
	s.calls += len(result.Inlined)
}

// withoutRemoteCalls takes out the calls whose modules a scanner would download.
func withoutRemoteCalls(files map[string]string) map[string]string {
	for path, text := range files {
		file, diags := hclwrite.ParseConfig([]byte(text), path, hcl.InitialPos)
		if filepath.Ext(path) != ".tf" || diags.HasErrors() {
			continue
		}
		for _, block := range file.Body().Blocks() {
			if source := block.Body().GetAttribute("source"); block.Type() == "module" && source != nil &&
				!locate.IsLocal(strings.Trim(string(source.Expr().BuildTokens(nil).Bytes()), ` "`)) {
				file.Body().RemoveBlock(block)
			}
		}
		files[path] = string(file.Bytes())
	}
	return files
}

// named puts the configuration's name in the place of each file, whose path in the copy differs.
func (s *scannerSweep) named(found []finding) []finding {
	for i, f := range found {
		folder, _, _ := strings.Cut(strings.TrimPrefix(f.file, "/"), "/")
		found[i].file = s.names[folder]
	}
	return found
}

func checksOf(found []finding) (checks []finding) {
	for _, f := range found {
		checks = append(checks, finding{file: f.file, check: f.check})
	}
	return checks
}

func compareFindings(before, after []finding) (lost, gained []finding) {
	lost = slices.Clone(before)
	for _, f := range after {
		if i := slices.Index(lost, f); i >= 0 {
			lost = slices.Delete(lost, i, i+1)
		} else {
			gained = append(gained, f)
		}
	}
	return lost, gained
}

func checkov(t *testing.T, dir string) (found []finding) {
	env := rig.Env(t)
	env["CKV_SKIP_PACKAGE_UPDATE_CHECK"], env["CHECKOV_PARALLELIZATION_TYPE"] = "true", "none"
	printed := rig.Run(t, rig.Command(dir, env, rig.Tool(t, "checkov"), "--directory", ".", "--framework", "terraform",
		"--skip-download", "--download-external-modules", "false", "--soft-fail", "--quiet", "--compact", "--output", "json")).OK(t).Stdout
	var report struct {
		Results struct {
			Failed []struct {
				Check    string `json:"check_id"`
				File     string `json:"file_path"`
				Resource string
			} `json:"failed_checks"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(printed), &report))
	for _, f := range report.Results.Failed {
		found = append(found, finding{f.File, f.Resource, f.Check})
	}
	return found
}
