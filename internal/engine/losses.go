package engine

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
)

// findLosses refuses a blueprint's new module if callers of the old one would destroy a resource.
func findLosses(module *model.Module, before, after fs.FS) error {
	// What does not parse, such as a file with merge conflicts, has no addresses to keep.
	mapping, _ := wiring.Compare(wiring.Folder{Files: before, Path: "."}, wiring.Folder{Files: after, Path: "."}, nil)
	var paragraphs []string
	for _, loss := range mapping.Losses() {
		if text := describeLoss(loss, sourceOf(module, loss.Dir)); !slices.Contains(paragraphs, text) {
			paragraphs = append(paragraphs, text)
		}
	}
	if len(paragraphs) == 0 {
		return nil
	}
	return fmt.Errorf("nothing was changed, because the callers of %s would destroy resources.\n\n%s\n"+
		"To go ahead as it is, run gen --allow-destroy",
		module.Dir(), strings.Join(paragraphs, "\n"))
}

// sourceOf gives the user's folder that a folder of the module is made from.
func sourceOf(module *model.Module, dir string) string {
	for _, called := range module.CalledModules() {
		if rest, isInside := strings.CutPrefix(dir+"/", path.Join(model.CalledFolder, called.Name())+"/"); isInside {
			return filepath.Join(called.Blueprint.Settings.Source, rest)
		}
	}
	return filepath.Join(module.Blueprint.Settings.Source, dir)
}

func describeLoss(loss wiring.Loss, source string) string {
	old, now := loss.Pair.Old, loss.Pair.New
	switch {
	case now == nil:
		return fmt.Sprintf("%s is gone. To leave it standing, outside Terraform, add this to %s:\n\n"+
			"removed {\n  from = %[1]s\n  lifecycle {\n    destroy = false\n  }\n}\n", old.Address, source)
	case len(loss.Moves) == 0:
		return fmt.Sprintf("The instances of %s in %s get other keys, which only the callers know.\n"+
			"They need moved blocks of their own, which tfmodgen upgrade writes.\n", old.Address, source)
	}
	text := fmt.Sprintf("%s seems to have become %s. If so, add this to %s:\n", loss.Moves[0].From, loss.Moves[0].To,
		source)
	for _, move := range loss.Moves {
		text += fmt.Sprintf("\nmoved {\n  from = %s\n  to   = %s\n}\n", move.From, move.To)
	}
	return text
}
