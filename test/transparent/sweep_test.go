//go:build sweep

package transparent_test

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/randconfig"
	"tfmodgen/test/rig"
)

// source is a schema to sweep: that of a provider in the mirror, or a dump in the corpus.
type source struct {
	name, version string
	file          string
}

var realProviders = []source{
	{name: "random", version: "3.9.0"}, {name: "tls", version: "4.3.0"}, {name: "local", version: "2.9.0"},
	{name: "helm", version: "3.1.2"}, {name: "kubernetes", version: "3.1.0"},
	{name: "azurerm", version: "4.74.0"}, {name: "google", version: "7.33.0"}, {name: "aws", version: "6.46.0"},
}

func (s source) requirement() string {
	return fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = \"hashicorp/%[1]s\", version = %q }\n  }\n}\n", s.name, s.version)
}

// selected reports whether TFMODGEN_SWEEP, a comma-separated list of SOURCE[/KIND[/TYPE]] globs, takes in what the
// leading parts of such a name stand for.
func selected(t *testing.T, parts ...string) bool {
	t.Helper()
	return slices.ContainsFunc(strings.Split(cmp.Or(os.Getenv("TFMODGEN_SWEEP"), "*"), ","), func(glob string) bool {
		globs := strings.Split(glob, "/")
		n := min(len(globs), len(parts))
		matched, err := path.Match(path.Join(globs[:n]...), path.Join(parts[:n]...))
		require.NoError(t, err, "TFMODGEN_SWEEP")
		return matched
	})
}

// eachSource runs a subtest for each source that has selected types.
func eachSource(t *testing.T, sources []source, test func(*testing.T, source, []dump.Type)) {
	t.Helper()
	for _, s := range sources {
		if !selected(t, s.name) {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			if s.file == "" {
				s.file = rig.Dump(t, s.name, s.version)
			}
			types := slices.DeleteFunc(readTypes(t, s.file), func(typ dump.Type) bool {
				return !selected(t, s.name, string(typ.Kind[:1]), typ.Name)
			})
			if len(types) == 0 {
				t.Skip("TFMODGEN_SWEEP selects none of its types")
			}
			test(t, s, types)
		})
	}
}

func size(block *tfjson.SchemaBlock) int {
	n := len(block.Attributes) + len(block.NestedBlocks)
	for _, a := range block.Attributes {
		if a.AttributeNestedType != nil {
			n += size(&tfjson.SchemaBlock{Attributes: a.AttributeNestedType.Attributes})
		}
	}
	for _, b := range block.NestedBlocks {
		n += size(b.Block)
	}
	return n
}

// batches splits types so that none has more than the given number of types or, unless it has one, of members.
func batches(types []dump.Type, mostTypes, mostMembers int) [][]dump.Type {
	var all [][]dump.Type
	members := 0
	for _, typ := range types {
		n := size(typ.Block)
		if len(all) == 0 || len(all[len(all)-1]) == mostTypes || members+n > mostMembers {
			all, members = append(all, nil), 0
		}
		all[len(all)-1] = append(all[len(all)-1], typ)
		members += n
	}
	return all
}

func TestSweepContractSchema(t *testing.T) {
	if !selected(t, "contract") {
		t.Skip("TFMODGEN_SWEEP does not select it")
	}
	checkContract(t, known, known, mixed, mixed, mixed)
}

func TestSweepPlans(t *testing.T) {
	tool := cmp.Or(os.Getenv("TFMODGEN_SWEEP_TOOL"), rig.Terraform)
	sweep := func(t *testing.T, _ source, types []dump.Type) {
		types = runnable(tool, types)
		t.Logf("%d types", len(types))
		for _, batch := range batches(types, 30, 4000) {
			t.Run(batch[0].Name, func(t *testing.T) {
				t.Parallel()
				trial{tool: tool, samples: samples(t, tool, batch, full, mixed)}.check(t, bothStyles...)
			})
		}
	}
	eachSource(t, realProviders, sweep)
	t.Run("corpus", func(t *testing.T) {
		files, err := filepath.Glob(filepath.Join(rig.Corpus(t), "*.json"))
		require.NoError(t, err)
		var corpus []source
		for _, file := range files {
			corpus = append(corpus, source{name: strings.TrimSuffix(filepath.Base(file), ".json"), file: file})
		}
		eachSource(t, corpus, sweep)
	})
}

// TestSweepValidate has the real providers validate every module. Validation configures no provider. The modules
// that fail must be those that the docs list, with the message given there.
func TestSweepValidate(t *testing.T) {
	listed := unusableTypes(t)
	eachSource(t, realProviders, func(t *testing.T, s source, types []dump.Type) {
		t.Logf("%d types", len(types))
		lib := generate(t, types, randconfig.Objects, s.version)
		for _, batch := range batches(types, 150, 30000) {
			t.Run(batch[0].Name, func(t *testing.T) {
				t.Parallel()
				result := runAll(s.callingRoot(t, lib, batch), "init", "validate")
				refused := blame(result.Stderr, batch)
				require.Equal(t, result.Code != 0, len(refused) > 0, result.Stderr)
				for _, typ := range batch {
					messages := strings.Join(strings.Fields(strings.Join(refused[typ.Dir()], " ")), " ")
					if message, ok := listed[typ.Dir()]; ok {
						assert.Contains(t, messages, message, "docs/transparency.md lists %s", typ.Dir())
					} else if messages != "" {
						t.Errorf("%s: %s", typ.Dir(), messages)
					}
				}
			})
		}
	})
}

// callingRoot makes a root module for the real provider, with the smallest call of each type's module.
func (s source) callingRoot(t *testing.T, lib library, types []dump.Type) *rig.Workdir {
	t.Helper()
	r := newRoot(t, rig.Terraform, rig.Env(t), &lib)
	calls := s.requirement() + randconfig.EphemeralPrelude
	for _, sample := range samples(t, rig.Terraform, types, minimal) {
		calls += sample.Call(sample.label, "./modules/"+sample.Type.Dir(), lib.style)
	}
	rig.Write(t, r.Dir, map[string]string{"main.tf": calls})
	return r
}

// unusableTypes reads the table of that name in the docs: the message for each module's folder.
func unusableTypes(t *testing.T) map[string]string {
	t.Helper()
	text, err := os.ReadFile(rig.Path("docs", "transparency.md"))
	require.NoError(t, err)
	listed := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+/[rde]/\\w+)` \\| (.+?) \\|").FindAllStringSubmatch(string(text), -1) {
		listed[row[1]] = row[2]
	}
	return listed
}
