// Package callers_test applies callers of a library, changes the library, and has upgrade carry them over.
package callers_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// The second version renames an input and an output, changes a default, renames a resource, and drops an input.
const (
	firstVersion = `
variable "label" { type = string }
variable "size" {
  type    = number
  default = 1
}
variable "extra" { default = null }
resource "terraform_data" "box" { triggers_replace = { name = var.label, size = var.size } }
resource "terraform_data" "extra" { input = var.extra }
output "box_id" { value = terraform_data.box.id }
`
	secondVersion = `
variable "name" { type = string }
variable "size" {
  type    = number
  default = 2
}
resource "terraform_data" "box" { triggers_replace = { name = var.name, size = var.size } }
resource "terraform_data" "more" {}
output "id" { value = terraform_data.box.id }
`
)

// repository holds the first version under the tag v1.
func repository(t *testing.T, tool string) *rig.Workdir {
	w := rig.NewWorkdir(t, tool, rig.Env(t))
	w.Write("modules/box/main.tf", firstVersion)
	w.Commit("v1")
	return w
}

func pinned(w *rig.Workdir, path, tag string) string {
	return "git::file://" + w.Dir + "//modules/" + path + "?ref=" + tag
}

type report struct {
	rig.Result
	Upgraded []struct {
		Call    string
		Imports []struct{ To, ID string }
	}
	Left    []struct{ Call, Reason, Message string }
	Current int
	Diff    string
}

func (r report) reasons() map[string]string {
	reasons := map[string]string{}
	for _, left := range r.Left {
		reasons[left.Call] = left.Reason
	}
	return reasons
}

func upgrade(w *rig.Workdir, code int, args ...string) (r report) {
	w.T.Helper()
	r.Result = w.Tfmodgen(append([]string{"upgrade", "--dir", "live", "--json"}, args...)...)
	require.Equal(w.T, code, r.Code, "%s\n%s", r.Stdout, r.Stderr)
	if code != 1 {
		require.NoError(w.T, json.Unmarshal([]byte(r.Stdout), &r))
	}
	return r
}
