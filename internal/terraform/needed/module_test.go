package needed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	pulledState = `{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "x"}`
	savedPlan   = "PK\x03\x04__________________________tfplan_"
	keyFile     = "-----BEGIN OPENSSH PRIVATE KEY-----"
)

// folder writes main.tf and the files that names lists, each as NAME or NAME=CONTENT.
func folder(t *testing.T, mainTF string, names ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "module")
	for _, entry := range append(names, "main.tf="+mainTF) {
		name, content, _ := strings.Cut(entry, "=")
		require.NoError(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func TestPathsThatCodeNames(t *testing.T) {
	all := []string{"a.txt", "my file.txt", "run.sh", "t/a.json", "t/b.txt", "t/deep/c.json", "t/backup=" + pulledState, "t/out=" + savedPlan, "u/a.json"}
	const wholeT = "t/a.json t/b.txt t/deep/c.json"
	for value, want := range map[string]string{
		`file("${path.module}/a.txt")`:                         "a.txt",
		`core::file("${path.module}/t/../a.txt")`:              "a.txt",
		`"${path.module}/my file.txt"`:                         "my file.txt",
		`"sh ${path.module}/run.sh ${var.x} ${local.t}/b.txt"`: "run.sh t/b.txt",
		`"./run.sh"`:                 "run.sh",
		`file("a.txt")`:              "a.txt",
		`file("${path.root}/a.txt")`: "a.txt",
		`file(format("%s/t/%s", path.module, "a.json"))`:          "t/a.json",
		`file(join("/", [abspath(path.module), "a.txt"]))`:        "a.txt",
		`file("${local.here}/a.txt")`:                             "a.txt",
		`var.x ? "${local.t}/a.json" : "${path.module}/u"`:        "t/a.json u/a.json",
		`[for x in var.x : file("${local.t}/a${x}.json")]`:        wholeT,
		`{ dir = local.t }`:                                       wholeT,
		`fileset(path.module, "t/**/*.json")`:                     "t/a.json t/deep/c.json",
		`fileset(path.module, "t/${var.x}")`:                      wholeT,
		`templatefile("a.txt", { b = file("${local.t}/b.txt") })`: "a.txt t/b.txt",
		`[for x in ["u/a.json", "t"] : file(x)]`:                  "u/a.json",
		`["a.txt", "t", path.cwd, file("~/a.txt")]`:               "",
		`path.module != "" ? basename(path.module) : ""`:          "",
		`file("${path.module}/missing.txt")`:                      "",
	} {
		t.Run(value, func(t *testing.T) {
			code := "locals {\n here = path.module\n t = \"${local.here}/t\"\n}\noutput \"o\" { value = " + value + " }"
			selection, diags := Select(folder(t, code, all...), Options{})
			require.Empty(t, diags)
			assert.Equal(t, want, strings.TrimSpace(strings.ReplaceAll(" "+strings.Join(selection.Files, " "), " main.tf", "")))
		})
	}
}

func TestKindsOfFiles(t *testing.T) {
	dir := folder(t, `module "c" { source = "./.hidden" }`,
		"README.md", "LICENSE", "CHANGELOG.md", ".env", ".gitignore", "plan.out="+savedPlan, "envs/prod.tfvars", "keys/README.md",
		".hidden/main.tf", ".terraform/modules/a/main.tf",
		`sub/x.tf.json={"locals": {"a": "${file(\"${path.module}/a.txt\")}"}}`, "sub/a.txt", "sub/README.md", "sub/id_rsa",
		`examples/basic/main.tf=locals { a = file("in.txt") }`, "examples/basic/in.txt", "examples/basic/terraform.tfvars",
		`tests/a.tftest.hcl=variables { a = file("tests/a.txt") }`, "tests/a.txt", "tests/b.txt")
	forCalls := []string{".hidden/main.tf", "LICENSE", "main.tf", "sub/a.txt", "sub/x.tf.json"}

	selection, diags := Select(dir, Options{})
	require.Empty(t, diags)
	assert.Equal(t, forCalls, selection.Files)

	selection, diags = Select(dir, Options{ForReaders: true, Globs: []string{"*.md", "*.out"}})
	require.Empty(t, diags)
	assert.ElementsMatch(t, append(forCalls, "README.md", "CHANGELOG.md", "sub/README.md",
		"examples/basic/main.tf", "examples/basic/in.txt", "tests/a.tftest.hcl", "tests/a.txt"), selection.Files)
	assert.Equal(t, []string{".env", "envs", "examples/basic/terraform.tfvars", "keys", "plan.out", "sub/id_rsa", "tests/b.txt"}, selection.LeftOut)
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		code, file, refusal string
		filesSettles        bool
	}{
		{`locals { a = file("${path.module}/${var.x}.txt") }`, "a.txt", "Cannot tell", true},
		{`output "a" { value = "cd ${path.module} && make" }`, "Makefile", "Cannot tell", true},
		{`output "a" { value = "${path.module}/key" }`, "key=" + keyFile, "may be a secret", true},
		{`output "a" { value = "${path.module}/src" }`, "src/.env", "may be a secret", true},
		{`locals { a = file("${path.module}/../a.txt") }`, "a.txt", "leaves the module", false},
		{`module "a" { source = "../other" }`, "a.txt", "leaves the module", false},
		{"locals { a = \"../other\" }\nmodule \"a\" { source = local.a }", "a.txt", "leaves the module", false},
	} {
		t.Run(test.code, func(t *testing.T) {
			dir := folder(t, test.code, test.file)
			_, diags := Select(dir, Options{})
			require.ErrorContains(t, diags, test.refusal)
			name, _, _ := strings.Cut(test.file, "=")
			for _, globs := range [][]string{{}, {name}} {
				selection, diags := Select(dir, Options{Globs: globs})
				assert.Equal(t, !test.filesSettles, diags.HasErrors())
				assert.ElementsMatch(t, append(globs, "main.tf"), selection.Files)
			}
		})
	}
}

func TestLinks(t *testing.T) {
	dir := folder(t, `locals { a = file("${path.module}/t/${var.x}") }`, "t/a.txt", "../outside.txt")
	require.NoError(t, os.Symlink(".", filepath.Join(dir, "t", "loop")))
	require.NoError(t, os.Symlink("../outside.txt", filepath.Join(dir, "unused")))
	selection, diags := Select(dir, Options{})
	require.Empty(t, diags)
	assert.Equal(t, []string{"main.tf", "t/a.txt"}, selection.Files)

	require.NoError(t, os.Symlink("../../outside.txt", filepath.Join(dir, "t", "used")))
	_, diags = Select(dir, Options{})
	assert.ErrorContains(t, diags, "link that leaves the folder")
}

func TestLocalsThatDoubleEnd(t *testing.T) {
	code := "locals {\n l0 = \"${path.module}/a.txt \"\n"
	for i := range 100 {
		code += fmt.Sprintf(" l%d = \"${local.l%d}${local.l%[2]d}\"\n", i+1, i)
	}
	selection, diags := Select(folder(t, code+"}\noutput \"o\" { value = local.l100 }", "a.txt"), Options{})
	require.Empty(t, diags)
	assert.Equal(t, []string{"a.txt", "main.tf"}, selection.Files)
}
