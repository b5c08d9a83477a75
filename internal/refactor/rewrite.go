package refactor

import (
	"context"
	"slices"

	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/refs"
)

// Rewrite is what a command would do to the files.
type Rewrite struct {
	Reach Reach
	Parts []prove.Part
	// Draft gives the files with every part rewritten but those in putBack, which is by index. It may be called many
	// times. The last call is for what stays on disk, so a command can keep that call's result for its report.
	Draft func(ctx context.Context, putBack map[int]Refusal) (Draft, error)
	// Variables holds values for new root variables, which the plans get through their environment.
	Variables map[string]string
	// Initialised says that the roots are known to be. One with only the built-in provider has no folder to show it.
	Initialised bool
}

// Reach says whose plans a rewrite affects.
type Reach struct {
	// Roots are the directories that the driver checks.
	Roots []string
	// Others names what is affected too and cannot be planned, such as "the caller ../prod".
	Others []string
}

// ReachOf gives the roots of a tree, and the callers of its modules that lie outside them.
func ReachOf(tree *refs.Tree) (reach Reach) {
	for _, root := range tree.Roots {
		reach.Roots = append(reach.Roots, root.Path)
	}
	for _, module := range tree.Modules {
		for _, caller := range module.Lineage() {
			name := "the caller " + caller.Path
			mayBeRoot := caller.MayHaveState || len(caller.Callers) == 0
			if mayBeRoot && !caller.IsRoot() && !slices.Contains(reach.Others, name) {
				reach.Others = append(reach.Others, name)
			}
		}
	}
	return reach
}

// Draft is the text of the files with some of the parts rewritten.
type Draft struct {
	Changes []edit.Change
	// Modules, if set, holds generated modules that the changes call. They are written first, and put back too.
	Modules *outdir.Job
	// StandIn, if set, is what Terraform checks in place of Changes. It is for files that cannot be checked as they
	// will be left: an import block whose target is not declared, or a call whose module has changed under it.
	StandIn *StandIn
}

// StandIn holds changes of the original files that are on disk only while Terraform runs.
type StandIn struct{ Changes []edit.Change }
