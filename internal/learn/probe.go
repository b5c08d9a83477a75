package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/model"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/verify"
)

// mostProbesInRun is where one run's graph starts to cost more than loading a large provider again.
const mostProbesInRun = 2500

// probe is one raw block with literal values, and what the provider said of it.
type probe struct {
	module     *model.Module
	arguments  map[string]cty.Value
	complaints []complaint
}

func (p *probe) hasCrashed() bool { return slices.Contains(p.complaints, complaint{message: crashed}) }

// complaint is one error in a probe.
type complaint struct {
	// place is the dotted path that the error points at: often only a block above the input, or "".
	place   string
	message string
}

func (c complaint) String() string {
	return verify.Problem{Input: c.place, Message: c.message}.String()
}

// asker fills in the complaints of probes.
type asker func(ctx context.Context, probes []*probe) error

// prober asks a real provider.
type prober struct {
	workspace *tfcli.Workspace
	// baseline fails if even a run of nothing does, so that a broken tool is not blamed on each probe in turn.
	baseline func() error
}

// The marker fails only once all files have loaded, so that silence on a probe means consent.
const (
	markerFile = "marker.tf"
	marker     = `output "marker" { value = tonumber("marker") }`
)

// crashed is the complaint about a probe that kills the provider.
const crashed = "the provider crashed"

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
	files, sources := map[string][]byte{markerFile: []byte(marker)}, map[string]*rawSource{}
	for i, probe := range batch {
		label := fmt.Sprintf("probe%d", i)
		source := writeRaw(probe, label)
		files[label+".tf"], sources[label+".tf"], probe.complaints = source.text.Bytes(), source, nil
	}
	diags, err := p.workspace.Validate(ctx, files)
	if err != nil {
		return err
	}
	// A provider that panics on one value takes the answers to others with it.
	var lost []*probe
	reason, isComplete, isSound := "the provider gave no answer", false, true
	for _, diag := range diags {
		switch source := sources[diag.File]; {
		case diag.File == markerFile:
			isComplete = true
		case source == nil:
			reason, isSound = diag.Message(), false
		case diag.IsCrash():
			reason, lost = crashed, append(lost, source.probe)
		default:
			source.probe.complaints = append(source.probe.complaints, complaint{source.pathAt(diag.Line), diag.Message()})
		}
	}
	if !isComplete || !isSound {
		if err := p.baseline(); err != nil {
			return err
		}
	}
	unanswered := slices.DeleteFunc(slices.Clone(batch), func(probe *probe) bool {
		return !slices.Contains(lost, probe) && (isComplete && isSound || len(probe.complaints) > 0)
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
			probe.complaints = []complaint{{message: reason}}
		}
		return nil
	}
}

// inquiry is the questions about one module, each round's depending on the answers to the last.
type inquiry interface {
	// next reads the answers to the probes that it returned before. It returns none when it is done.
	next() []*probe
}

// inRounds runs many inquiries side by side, since a run of Terraform costs seconds and a probe a millisecond or two.
func inRounds[Inquiry inquiry](ctx context.Context, ask asker, open []Inquiry, beforeRound func(round, open int) error) error {
	for round := 1; ; round++ {
		var probes []*probe
		open = slices.DeleteFunc(slices.Clone(open), func(inquiry Inquiry) bool {
			next := inquiry.next()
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
