package pack

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadModule(t *testing.T) {
	for name, test := range map[string]struct {
		mainTF  string
		others  []string
		want    []string // beside main.tf
		refusal string
	}{
		"reading": {others: []string{"README.md", "examples/basic/main.tf", "tests/a.tftest.hcl", "many/README.md", "many/items.schema.json"}},
		"leftovers": {others: []string{
			".terraform/modules/x.tf", ".terraform.lock.hcl", "terraform.tfstate", "terraform.tfstate.backup", "secret.auto.tfvars", "child/.terraform/x",
		}},
		"templates and children": {
			mainTF: `module "a" { source = "./child/../child" }`,
			others: []string{"child/main.tf", "files/.env.tpl", "files/README.md"},
			want:   []string{"child/main.tf", "files/.env.tpl", "files/README.md"},
		},
		"reading that the code names": {
			mainTF: `locals { a = file("${path.module}/examples/policy.json") }`,
			others: []string{"examples/policy.json", "README.md"}, want: []string{"examples/policy.json"},
		},
		"reading in a pattern": {
			mainTF: `locals { a = fileset(path.module, "examples/*.json") }`, others: []string{"examples/a.json"}, want: []string{"examples/a.json"},
		},
		"a blueprint's own variables file": {others: []string{"files/generated.tfvars", "files/own.tfvars"}, want: []string{"files/generated.tfvars"}},
		"a leftover that the code names": {
			mainTF: `locals { a = file("${path.module}/a.tfvars") }`, others: []string{"a.tfvars"}, refusal: "never packed",
		},
		"a call outside": {mainTF: `module "a" { source = "../other" }`, refusal: "leads out of"},
		"a file outside": {mainTF: `locals { a = file("${path.module}/../a.txt") }`, refusal: "reads a file outside"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(test.mainTF), 0o644))
			for _, other := range test.others {
				require.NoError(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(other)), 0o755))
				require.NoError(t, os.WriteFile(filepath.Join(dir, other), nil, 0o644))
			}
			files, err := readModule(dir, func(name string) bool { return name == "files/generated.tfvars" })
			if test.refusal != "" {
				assert.ErrorContains(t, err, test.refusal)
				return
			}
			require.NoError(t, err)
			assert.ElementsMatch(t, append(test.want, "main.tf"), slices.Collect(maps.Keys(files)))
		})
	}
}

func TestArchiveHoldsItsContents(t *testing.T) {
	files := contents{"main.tf": {content: "a"}, "bin/run": {content: "b", executable: true}}
	archive, err := files.zip()
	require.NoError(t, err)
	assert.True(t, files.areIn(archive))
	assert.False(t, files.areIn(archive[:len(archive)/2]))
	for _, other := range []contents{
		{"main.tf": {content: "a"}},
		{"main.tf": {content: "a"}, "bin/run": {content: "b"}},
		{"main.tf": {content: "c"}, "bin/run": files["bin/run"]},
	} {
		assert.False(t, other.areIn(archive), other)
	}
}
