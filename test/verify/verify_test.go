package verify

import (
	"encoding/xml"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

const needsFussy = `terraform {
  required_providers {
    fussy = { source = "tfmodgen/fussy" }
  }
}
`

// handWritten is a module with one example, which passes these arguments.
func handWritten(files map[string]string, name, module, arguments string) {
	files["modules/"+name+"/main.tf"] = needsFussy + module + "\n"
	// The example does not declare the provider, so Terraform's own test would configure the real one.
	files["modules/"+name+"/examples/basic/main.tf"] = fmt.Sprintf("module \"it\" {\n  source = \"../..\"\n  %s\n}\n", arguments)
}

func TestEachModuleGetsItsOwnVerdict(t *testing.T) {
	t.Parallel()
	const plain = `resource "fussy_plain" "this" { name = "x" }`
	wrapping := func(resourceType, attribute string) string {
		return fmt.Sprintf("variable \"word\" { type = string }\nresource %q \"this\" {\n  %s = var.word\n}", resourceType, attribute)
	}
	files := map[string]string{"modules/.terraform/modules/x/examples/basic/main.tf": "not HCL"}
	handWritten(files, "good", plain, "")
	handWritten(files, "with space/and ${odd} name", plain, "")
	handWritten(files, "builtin", `resource "terraform_data" "this" {}`, "")
	handWritten(files, "own_provider", "provider \"fussy\" {}\n"+plain, "")
	handWritten(files, "syntax", "resource {{", "")
	handWritten(files, "loading", plain+"\n"+plain, "")
	handWritten(files, "too_new", `terraform { required_version = ">= 99" }`, "")
	handWritten(files, "argument", plain, "colour = 1")
	handWritten(files, "reference", `resource "fussy_plain" "this" { name = var.nothing }`, "")
	handWritten(files, "value", wrapping("fussy_secretive", "code"), `word = "wrong"`)
	handWritten(files, "crash", wrapping("fussy_fragile", "name"), `word = "unsafe"`)
	handWritten(files, "no_provider", `resource "nowhere_thing" "this" {}`, "")
	handWritten(files, "remote", `module "far" { source = "example/far/away" }`, "")
	failures := map[string]string{
		"syntax": "", "loading": "Duplicate resource", "too_new": "version", "argument": "Unsupported argument", "reference": "undeclared input variable",
		"value": "that is not it", "crash": "", "no_provider": "cannot install", "remote": "no local source",
	}
	for _, tool := range bothTools {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			p := fussyProject(t)
			p.WriteAll(files)
			// The provider refuses to start if it sees one of these.
			for _, name := range []string{"AWS_SECRET_ACCESS_KEY", "ARM_CLIENT_SECRET", "GOOGLE_CREDENTIALS", "KUBE_TOKEN", "TF_TOKEN_example_com", "TF_VAR_secret"} {
				p.Env[name] = "do-not-pass-on"
			}
			p.Env["TF_CLI_ARGS"] = "-no-such-flag"
			verdicts := p.verify("--terraform", tool, "--junit", "out/junit.xml")

			assert.Equal(t, []int{3, 1, len(failures)}, []int{verdicts.Planned, verdicts.Validated, verdicts.Failed}, "%+v", verdicts)
			assert.Equal(t, "validated", verdicts.of(t, "own_provider").Status)
			for module, message := range failures {
				require.Equal(t, "failed", verdicts.of(t, module).Status, module)
				assert.Contains(t, verdicts.of(t, module).Problems[0].Message, message, module)
			}
			assert.Equal(t, "word", verdicts.of(t, "value").Problems[0].Input)
			assert.Equal(t, "modules/value/main.tf", verdicts.of(t, "value").Problems[0].File)

			var junit struct {
				Cases []struct {
					Module  string `xml:"classname,attr"`
					Failure string `xml:"failure"`
				} `xml:"testsuite>testcase"`
			}
			require.NoError(t, xml.Unmarshal([]byte(p.Read("out/junit.xml")), &junit))
			require.Len(t, junit.Cases, len(verdicts.Examples))
			for _, test := range junit.Cases {
				assert.Equal(t, verdicts.of(t, test.Module).Status == "failed", test.Failure != "", test.Module)
			}
		})
	}
}

func TestShardsCoverEachExampleOnce(t *testing.T) {
	t.Parallel()
	p, files := fussyProject(t), map[string]string{}
	for _, name := range []string{"a", "b", "c"} {
		handWritten(files, name, `resource "fussy_plain" "this" { name = "x" }`, "")
	}
	p.WriteAll(files)
	var modules []string
	for _, shard := range []string{"1/2", "2/2", "9/9"} {
		for _, example := range p.verify("--shard", shard).Examples {
			modules = append(modules, example.Module)
		}
	}
	assert.ElementsMatch(t, []string{"a", "b", "c"}, modules)
}

func TestFaultsOfTheToolAreNotFindings(t *testing.T) {
	t.Parallel()
	p, files := fussyProject(t), map[string]string{}
	handWritten(files, "good", `resource "fussy_plain" "this" { name = "x" }`, "")
	p.WriteAll(files)
	for message, args := range map[string][]string{
		"cannot mock a provider":        {"--terraform", rig.OldestTerraform},
		"cannot install tfmodgen/fussy": {"--plugin-dir", t.TempDir()},
		"does not answer as Terraform":  {"--terraform", "true"},
	} {
		result := p.Tfmodgen(append([]string{"verify"}, args...)...)
		assert.Equal(t, 1, result.Code)
		assert.Contains(t, result.Stderr, message)
	}
}
