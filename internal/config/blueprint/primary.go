package blueprint

import (
	"path/filepath"
	"slices"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// primaryOf gives the address of the primary in the module that gen has written to dir, or "" if there is none.
// Every release has put the primary's attributes into the last local of outputs.tf that reads a resource.
func primaryOf(dir string) string {
	outputs, _ := load.ReadAlone(filepath.Join(dir, "outputs.tf"))
	for _, local := range slices.Backward(outputs.Locals) {
		for _, reference := range local.Expr.Variables() {
			if typ := reference.RootName(); typ != "local" {
				return typ + "." + tfexpr.Referenced(reference, typ)
			}
		}
	}
	return ""
}
