package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfcli"
)

// mostProbesInRun is where one run's graph starts to cost more than loading a large provider again.
const mostProbesInRun = 2500

// probe is one raw block with literal values, and what the provider said of it.
type probe struct {
	module      *model.Module
	arguments   map[string]cty.Value
	diagnostics []diagnostic
	// crashed is set if the provider died on this probe, or on another of its module.
	crashed bool
}

// diagnostic is one error in a probe.
type diagnostic struct {
	// place is the dotted path that the error points at: often only a block above the input, or "".
	place   string
	message string
	// origin and argument are set for a plan of a whole module, where place starts at a variable.
	origin   *origin
	argument string
}

func (c diagnostic) String() string {
	return verify.Problem{Input: c.place, Message: c.message}.String()
}

// asker fills in the diagnostics of probes.
type asker func(ctx context.Context, probes []*probe) error

// prober asks a real provider.
type prober struct {
	workspace *tfcli.Workspace
	// baseline fails if even a run of nothing does, so that a broken tool is not blamed on each probe in turn.
	baseline func() error
}

// The marker is an error that Terraform reaches only once all files have loaded. Without it
// in the output, a probe that has no diagnostic may not have been validated at all.
const (
	markerFile = "marker.tf"
	marker     = `output "marker" { value = tonumber("marker") }`
)

func newProber(ctx context.Context, workspace *tfcli.Workspace) *prober {
	return &prober{workspace: workspace, baseline: sync.OnceValue(func() error {
		diags, err := workspace.Validate(ctx, nil)
		if err == nil && len(diags) > 0 {
			err = errors.New("cannot validate with this provider: " + diags[0].Message())
		}
		return err
	})}
}

func (p *prober) ask(ctx context.Context, probes []*probe) error {
	if len(probes) == 0 {
		return nil
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(verify.Workers())
	runs := (len(probes)-1)/mostProbesInRun + 1
	for batch := range slices.Chunk(probes, (len(probes)-1)/runs+1) {
		workers.Go(func() error { return p.run(ctx, batch) })
	}
	return workers.Wait()
}

func (p *prober) run(ctx context.Context, batch []*probe) error {
	files, byFile := map[string][]byte{markerFile: []byte(marker)}, map[string]*probe{}
	for i, probe := range batch {
		label := fmt.Sprintf("probe%d", i)
		files[label+".tf"], byFile[label+".tf"], probe.diagnostics = emit.Raw(probe.module.Primary, label,
			probe.arguments), probe, nil
	}
	diags, err := p.workspace.Validate(ctx, files)
	if err != nil {
		return err
	}
	// A provider that panics on one value takes the answers to others with it.
	var lost []*probe
	reason, isComplete, isAllPlaced := "the provider gave no answer", false, true
	places := verify.Places{Sources: files}
	for _, diag := range diags {
		switch probe := byFile[diag.File]; {
		case diag.File == markerFile:
			isComplete = true
		case probe == nil:
			reason, isAllPlaced = diag.Message(), false
		case diag.IsCrash():
			reason, lost = "the provider crashed", append(lost, probe)
		default:
			probe.diagnostics = append(probe.diagnostics,
				diagnostic{
					place: placeOf(probe.module.Primary, places.Locate(diag).Argument, diag.Message()), message: diag.Message(),
				})
		}
	}
	if !isComplete || !isAllPlaced {
		if err := p.baseline(); err != nil {
			return err
		}
	}
	unanswered := slices.DeleteFunc(slices.Clone(batch), func(probe *probe) bool {
		return !slices.Contains(lost, probe) && (isComplete && isAllPlaced || len(probe.diagnostics) > 0)
	})
	switch half := len(batch) / 2; {
	case len(unanswered) == 0:
		return nil
	case len(unanswered) < len(batch):
		return p.run(ctx, unanswered)
	case batch[0].module != batch[len(batch)-1].module:
		return errors.Join(p.run(ctx, batch[:half]), p.run(ctx, batch[half:]))
	default:
		for _, probe := range batch {
			probe.diagnostics, probe.crashed = []diagnostic{{message: reason}}, len(lost) > 0
		}
		return nil
	}
}

// search probes one module in rounds, each of which depends on the answers to the last.
type search interface {
	// next reads the answers to the probes that it returned before. It returns none when it is done.
	next() []*probe
}

// inRounds runs many searches side by side, since a run of Terraform costs seconds and a probe a millisecond or two.
func inRounds[Search search](
	ctx context.Context, ask asker, open []Search, beforeRound func(round, open int) error,
) error {
	for round := 1; ; round++ {
		var probes []*probe
		open = slices.DeleteFunc(slices.Clone(open), func(search Search) bool {
			next := search.next()
			probes = append(probes, next...)
			return len(next) == 0
		})
		if err := beforeRound(round, len(open)); err != nil || len(open) == 0 {
			return err
		}
		if err := ask(ctx, probes); err != nil {
			return err
		}
	}
}
