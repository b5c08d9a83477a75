package refactor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
)

// writer puts one draft after another on disk, each in place of the last.
type writer struct {
	driver  Driver
	rewrite *Rewrite
	files   *edit.Transaction
	prover  *prove.Prover
	// last is the draft on disk, and undoModules takes its modules away again.
	last        Draft
	undoModules func() error
}

// writeChecked leaves on disk the draft of all the parts that pass the check.
func (w *writer) writeChecked(ctx context.Context) (Outcome, error) {
	w.prover = prove.New(prove.Job{
		CLI: w.driver.CLI, Method: w.driver.method(), Status: w.driver.Status, Write: w.writeForCheck,
		Roots: w.rewrite.Reach.Roots, Initialised: w.rewrite.Initialised, Parts: w.rewrite.Parts,
		Retry: w.rewrite.Retry, EmptyPlanPasses: w.rewrite.EmptyPlanPasses,
	})
	proof, err := w.prover.Run(ctx)
	if err != nil {
		return Outcome{}, err
	}
	proof.NotPlanned = append(proof.NotPlanned, w.rewrite.Reach.Others...)
	if w.last.StandIn != nil {
		if err := w.files.Write(w.last.Changes); err != nil {
			return Outcome{}, err
		}
		err = w.prover.InstallModules(ctx)
	}
	return Outcome{Changes: w.last.Changes, Proof: proof}, err
}

func (w *writer) writeForCheck(
	ctx context.Context, leave map[int]string, locks []edit.Change,
) (isOriginal bool, err error) {
	putBack := make(map[int]Refusal, len(leave))
	for i, detail := range leave {
		putBack[i] = Refusal{Reason: Reason(w.driver.method()), Place: w.rewrite.Parts[i].Place, Detail: detail}
	}
	if w.last, err = w.rewrite.Draft(ctx, putBack); err != nil {
		return false, err
	}
	if err := w.undo(); err != nil {
		return false, err
	}
	// The modules come first, so that no file ever calls one that is not there.
	if err := w.writeModules(ctx); err != nil {
		return false, err
	}
	w.last.Changes = slices.Concat(w.last.Changes, locks)
	changes := w.last.Changes
	if w.last.StandIn != nil {
		changes = slices.Concat(w.last.StandIn.Changes, locks)
	}
	return len(changes) == 0, w.files.Write(changes)
}

func (w *writer) writeModules(ctx context.Context) (err error) {
	if w.last.Modules == nil || len(w.last.Modules.Modules) == 0 {
		return nil
	}
	job := *w.last.Modules
	job.Adopt = true
	w.undoModules, err = outdir.WriteOnTrial(ctx, job)
	refusal, isConflict := errors.AsType[*outdir.ConflictError](err)
	if !isConflict {
		return err
	}
	var lines strings.Builder
	for _, conflict := range refusal.Conflicts {
		fmt.Fprintf(&lines, "\n  %s: %s", conflict.Path, conflict.Reason)
	}
	return fmt.Errorf("nothing was changed, because work would be lost in %s:%s\n"+
		"Make your changes house rules and run gen --force, or choose another --out",
		english.Count(len(refusal.Conflicts), "file"), lines.String())
}

func (w *writer) undo() error {
	undoModules := w.undoModules
	w.undoModules = nil
	if err := w.files.Write(nil); err != nil || undoModules == nil {
		return err
	}
	return undoModules()
}

// reinstallTime limits the one command that still runs after Ctrl-C.
const reinstallTime = time.Minute

// giveUp puts back the files, and installs again the modules that they call.
func (w *writer) giveUp(ctx context.Context) error {
	if err := w.undo(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reinstallTime)
	defer cancel()
	return w.prover.InstallModules(ctx)
}
