package blueprint

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/terraform/tfexpr"
)

// withOwnSettings adds to a blueprint block the settings of the folder's blueprint.hcl, if there is one.
func withOwnSettings(block *config.Blueprint) (*config.Blueprint, hcl.Diagnostics) {
	path := filepath.Join(block.Source, config.BlueprintFileName)
	src, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return block, nil
	} else if err != nil {
		return nil, tfexpr.ErrorAt(block.Range, "Cannot read the blueprint", "%s.", err)
	}
	return block.WithFile(src, path)
}
