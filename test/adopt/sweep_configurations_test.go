//go:build sweep

package adopt_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/replay/wire"
	"tfmodgen/test/rig"
)

var mirrored = []string{"aws", "azurerm", "google", "helm", "kubernetes", "local", "random", "tls"}

// TestSweepConfigurations measures the share of resources that are adopted in the folders that TFMODGEN_CONFIGURATIONS
// lists as PATH does. What can be applied on the replay provider must then plan only moves, and the real providers
// must find no new error in what is valid.
func TestSweepConfigurations(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("TFMODGEN_CONFIGURATIONS"))
	if len(folders) == 0 {
		t.Skip("TFMODGEN_CONFIGURATIONS names no folder of configurations")
	}
	s := &publicSweep{t: t, types: map[string][]dump.Type{}}
	var adopted, advised, total int
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			s.tally = tally{fates: map[string]fate{}, before: t.TempDir(), after: t.TempDir()}
			t.Run("each", func(t *testing.T) {
				for i, p := range findPublic(t, folder) {
					types := s.typesIn(p.code())
					t.Run(p.name, func(t *testing.T) {
						t.Parallel()
						s.adopt(t, p, fmt.Sprint("c", i), types)
					})
				}
			})
			counts := map[string]int{}
			for _, fate := range s.fates {
				counts[fate.name]++
			}
			t.Logf("%d configurations, %d valid, %d applied, with %d moves; resources: %v", s.tried, len(s.valid), s.applied, s.moves, counts)
			adopted, advised = adopted+counts[fateAdopted], advised+counts[fateAdvised]
			total += len(s.fates) - counts[fateInvalid] - counts[fateForeign]
			for roots := range slices.Chunk(slices.Sorted(slices.Values(s.valid)), 40) {
				assert.Subset(t, realErrors(t, s.before, roots), realErrors(t, s.after, roots))
			}
		})
	}
	require.Positive(t, total)
	t.Logf("of %d valid resources, %d are adopted at once, and %d more into the printed blueprints", total, adopted, advised)
	assert.GreaterOrEqual(t, 100*(adopted+advised), 97*total)
}

// The fates of a resource, beside the reasons for which one is left.
const (
	fateAdopted = "adopted"
	fateAdvised = "adopted into the printed blueprint"
	fateInvalid = "invalid" // it does not fit the schema, and Terraform refuses its configuration too
	fateForeign = "of another provider"
)

// fate is what became of a resource. What a root with a state finds counts above what one without finds.
type fate struct {
	name     string
	hadState bool
}

type publicSweep struct {
	t     *testing.T
	types map[string][]dump.Type // by provider
	mutex sync.Mutex             // guards the tally
	tally
}

type tally struct {
	// fates is by file and address, so that a module with many callers counts once.
	fates                 map[string]fate
	tried, applied, moves int
	// valid holds root modules, as paths in the copies under before and after.
	valid         []string
	before, after string
}

var typeNames = regexp.MustCompile(`\b([a-z]+)_[a-z0-9_]+`)

func (s *publicSweep) typesIn(code string) (mentioned []dump.Type) {
	names := map[string]bool{}
	for _, match := range typeNames.FindAllStringSubmatch(code, -1) {
		if names[match[0]] = true; s.types[match[1]] == nil && slices.Contains(mirrored, match[1]) {
			s.types[match[1]] = installedTypes(s.t, match[1])
		}
	}
	for name, types := range s.types {
		for i, typ := range types {
			// A provider block needs its provider even if no type of it is used.
			if names[typ.Name] || i == 0 && strings.Contains(code, `provider "`+name+`"`) {
				mentioned = append(mentioned, typ)
			}
		}
	}
	return mentioned
}

func (s *publicSweep) adopt(t *testing.T, p public, copyName string, types []dump.Type) {
	if len(types) == 0 {
		t.Skip("not counted, as it has no type of a provider in the mirror")
	}
	top := filepath.Join(s.after, copyName)
	w := newWorkdir(t, rig.Terraform, replay.Env(t, replay.Install(t, dump.Of(types...))))
	w.Dir = filepath.Join(top, p.root)
	w.Env[wire.LongListsEnv] = "1"
	schema, err := json.Marshal(dump.Of(types...))
	require.NoError(t, err)
	rig.Write(t, w.Env["HOME"], map[string]string{".ssh/id_rsa.pub": "ssh-rsa AAAA", "schema.json": string(schema)})

	// A provisioner would run its author's commands, so the state is made without them.
	rig.Write(t, top, p.offline(types, false))
	installed := !p.callsRemote && w.succeeds("init")
	applied := installed && w.succeeds("apply", "-auto-approve") && w.succeeds("plan", "-refresh=false", "-detailed-exitcode")
	rig.Write(t, top, p.offline(types, true))
	valid := installed && w.succeeds("validate")
	applied = applied && valid // it may be a provisioner that is invalid
	if !valid {
		require.NoError(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
	}
	args := []string{"--write", "--prove=false", "--recursive", "--schema", filepath.Join(w.Env["HOME"], "schema.json"), "--out", filepath.Join(top, "library")}
	run := rig.Run(t, rig.Command(w.Dir, w.Env, rig.Build(t, "./cmd/tfmodgen"), append([]string{"adopt", "--json"}, args...)...))
	if run.Code == 1 && !valid {
		t.Skip("not counted, as Terraform refuses it too: ", run.Stderr)
	}
	var result report
	require.NoError(t, json.Unmarshal([]byte(run.OK(t).Stdout), &result))
	t.Logf("valid %t, applied %t, %d adopted, %d left", valid, applied, len(result.Adopted), len(result.Left))
	advised := w.adoptIntoPrintedBlueprints(result, args)
	if valid {
		rig.Write(t, filepath.Join(s.before, copyName), p.offline(types, true))
	}
	moves := 0
	if applied {
		moves = w.RequireOnlyMoves()
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.count(t, p, result, advised, valid, applied)
	s.tried, s.moves = s.tried+1, s.moves+moves
	if valid {
		s.valid = append(s.valid, filepath.Join(copyName, p.root))
	}
	if applied {
		s.applied++
	}
}

// adoptIntoPrintedBlueprints does what a report advises for resources with a lifecycle of their own.
func (w *workdir) adoptIntoPrintedBlueprints(result report, args []string) report {
	var blocks, providers []string
	for _, r := range result.Left {
		if r.Blueprint != nil {
			provider, _, _ := strings.Cut(r.Address, "_")
			providers = append(providers, fmt.Sprintf("provider %q { source = \"hashicorp/%[1]s\" }\n", provider))
			blocks, args = append(blocks, r.Config), append(args, "--into", r.Blueprint.Name, r.Address)
			w.Write(r.Blueprint.Path, r.Blueprint.Code)
		}
	}
	if blocks == nil {
		return report{}
	}
	w.Write("tfmodgen.hcl", strings.Join(slices.Compact(slices.Sorted(slices.Values(append(blocks, providers...)))), ""))
	return w.adopt(args...)
}

func (s *publicSweep) count(t *testing.T, p public, result, advised report, valid, applied bool) {
	note := func(file, address, name string) {
		key := filepath.Join(p.root, file) + " " + address
		// A root that makes no instance of a module has no state for it.
		hadState := applied && name != "unknown_keys"
		earlier, isNoted := s.fates[key]
		if filepath.Base(file) != "stubs.tf" && (!isNoted || hadState && !earlier.hadState || hadState == earlier.hadState && earlier.name == fateAdopted) {
			s.fates[key] = fate{name, hadState}
		}
	}
	for _, r := range result.Adopted {
		note(r.File, r.Address, fateAdopted)
	}
	for _, r := range result.Left {
		assert.NotEqual(t, "validate", r.Reason, "%s had to be put back: %s", r.Address, r.Message)
		switch provider, _, _ := strings.Cut(r.Address, "_"); {
		case !slices.Contains(mirrored, provider):
			note(r.File, r.Address, fateForeign)
		case r.Blueprint != nil && slices.ContainsFunc(advised.Adopted, func(a adoption) bool { return a.File == r.File && a.Address == r.Address }):
			note(r.File, r.Address, fateAdvised)
		case r.Reason == "no_schema" && !valid:
			note(r.File, r.Address, fateInvalid)
		default:
			t.Logf("%s stays (%s): %s", r.Address, r.Reason, r.Message)
			note(r.File, r.Address, r.Reason)
		}
	}
}

func (w *workdir) succeeds(args ...string) bool {
	return rig.Run(w.T, rig.Command(w.Dir, w.Env, w.Tool, args...)).Code == 0
}

// realErrors validates many roots as the modules of one, since a real provider is slow to start. That does not configure it.
func realErrors(t *testing.T, dir string, roots []string) []string {
	w := newWorkdir(t, rig.Terraform, rig.Env(t))
	w.Dir = dir
	var calls strings.Builder
	for _, root := range roots {
		name, _, _ := strings.Cut(root, "/")
		fmt.Fprintf(&calls, "module %q { source = %q }\n", name, "./"+root)
	}
	w.Write("main.tf", calls.String())
	w.run(w.Tool, "init", "-no-color")
	var result tfjson.ValidateOutput
	require.NoError(t, json.Unmarshal([]byte(rig.Run(t, rig.Command(w.Dir, w.Env, w.Tool, "validate", "-json")).Stdout), &result))
	found := map[string]bool{}
	for _, diag := range result.Diagnostics {
		if diag.Severity == tfjson.DiagnosticSeverityError {
			require.NotNil(t, diag.Range, "%s: %s", diag.Summary, diag.Detail)
			name, _, _ := strings.Cut(diag.Range.Filename, "/")
			found[name+": "+diag.Summary+": "+diag.Detail] = true
		}
	}
	t.Logf("the real providers find %d errors in %d configurations under %s", len(found), len(roots), dir)
	return slices.Sorted(maps.Keys(found))
}
