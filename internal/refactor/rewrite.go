package refactor

import (
	"context"

	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfcli"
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
	// Retry, if set, hears the errors of a plan of a draft. It reports whether Draft will now write that draft in another
	// way, which is then planned instead.
	Retry func(failures []tfcli.Diagnostic) bool
	// EmptyPlanPasses lets a plan with nothing but moves pass, even if the first plan has more, or fails. It is for old
	// code that the state or the installed providers may have left behind.
	EmptyPlanPasses bool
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
func ReachOf(tree *refs.Tree) Reach { return ReachOfModules(tree.Modules) }

// ReachOfModules is ReachOf for a rewrite that touches only some modules of a tree.
func ReachOfModules(modules []*refs.Module) (reach Reach) {
	isListed := map[*refs.Module]bool{}
	for _, module := range modules {
		for _, caller := range module.Lineage() {
			switch {
			case isListed[caller]:
			case caller.IsRoot():
				reach.Roots = append(reach.Roots, caller.Path)
				if caller.MayBeCalledUnseen() && len(caller.Callers) == 0 {
					reach.Others = append(reach.Others, "whatever may call "+caller.Path)
				}
			case caller.MayHaveState || len(caller.Callers) == 0:
				reach.Others = append(reach.Others, "the caller "+caller.Path)
			}
			isListed[caller] = true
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
