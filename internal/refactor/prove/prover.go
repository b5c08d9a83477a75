package prove

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfcli"
)

// Prover carries out a Job.
type Prover struct {
	job     Job
	roots   []*root
	outcome Outcome
	runs    int
	// checked holds the parts of the last check.
	checked []int
	// locks holds the lock files that those need, and keptLocks the ones of the last check that passed.
	locks, keptLocks []edit.Change
}

// New gives a Prover for one Run.
func New(job Job) *Prover { return &Prover{job: job, outcome: Outcome{Method: job.Method}} }

// Run writes as much of the rewrite as makes no difference. After an error, the caller must put the files back.
func (p *Prover) Run(ctx context.Context) (*Outcome, error) {
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	var strict, lenient []int
	for i, part := range p.job.Parts {
		if part.MayChange {
			lenient = append(lenient, i)
		} else {
			strict = append(strict, i)
		}
	}
	s := &search{putBack: map[int]string{}}
	s.check = func(parts []int) ([]fault, error) {
		p.locks = nil
		return p.check(ctx, parts)
	}
	// The strict ones are tried first, so that no change of theirs passes as an allowed one.
	if err := s.run(strict, lenient); err != nil {
		return nil, err
	}
	return &p.outcome, p.finish(ctx, s)
}

// InstallModules installs the modules of the files as they are now, in each root where the check has installed others.
func (p *Prover) InstallModules(ctx context.Context) error {
	for _, r := range p.roots {
		if !r.hasInstalled {
			continue
		}
		// These files have been checked, or are the user's own, so what Terraform finds in them is no news.
		if _, err := r.cli.InstallModules(ctx, r.dir); err != nil {
			return err
		}
	}
	return nil
}

// prepare looks at the roots as they are before the rewrite.
func (p *Prover) prepare(ctx context.Context) error {
	for _, dir := range p.job.Roots {
		if p.job.Method == Validate && !p.job.Initialised && !fspath.IsDir(locate.DataDir(dir)) {
			p.unchecked(dir + " is not initialised")
		} else {
			p.roots = append(p.roots, newRoot(p.job.CLI, dir, p.job.Parts))
		}
	}
	if err := p.addUnits(); err != nil || p.job.Method == Validate {
		return err
	}
	if err := tfcli.CheckPlanArgs(); err != nil {
		return err
	}
	isOriginal, err := p.write(ctx, nil)
	if err != nil {
		return err
	}
	for _, r := range p.roots {
		if err := p.planFirst(ctx, r, isOriginal); err != nil {
			return err
		}
	}
	return nil
}

const withoutProof = "To write with no proof, add --prove=false"

func (p *Prover) addUnits() error {
	cli, err := p.job.CLI.ThroughTerragrunt()
	for i, part := range p.job.Parts {
		switch {
		case part.Unit == "":
		case p.job.Method == Validate:
			p.unchecked(part.Unit + " is a Terragrunt unit")
		case err != nil:
			return fmt.Errorf("nothing was changed, because the unit %s cannot be planned: %w\n%s",
				part.Unit, err, withoutProof)
		default:
			p.roots = append(p.roots, &root{dir: part.Unit, cli: cli, unit: i, parts: p.job.Parts})
		}
	}
	return nil
}

func (p *Prover) planFirst(ctx context.Context, r *root, isOriginal bool) error {
	p.job.Status("Planning " + r.dir + " as it is")
	// Terragrunt installs what a unit needs by itself.
	if !isOriginal && r.unit == noPart {
		r.hasInstalled = true
		// The plan fails if this does.
		if _, err := r.cli.InstallModules(ctx, r.dir); err != nil {
			return err
		}
	}
	plan, diags, err := r.cli.PlanDir(ctx, r.dir)
	if err != nil {
		return err
	}
	switch {
	case len(diags) == 0:
		r.setBefore(summarise(plan))
	case p.job.EmptyPlanPasses:
		r.firstFailure = diags[0].Message()
	default:
		return r.cannotProve(diags[0].Message())
	}
	if r.unit != noPart {
		return nil
	}
	return p.noteOtherWorkspaces(ctx, r)
}

func (r *root) cannotProve(cause string) error {
	return fmt.Errorf("nothing was changed, because %s does not plan as it is:\n%s\n"+
		"Run terraform init, and give variables by TF_VAR_NAME or TF_CLI_ARGS_plan. %s", r.dir, cause, withoutProof)
}

func (p *Prover) noteOtherWorkspaces(ctx context.Context, r *root) error {
	workspaces, err := p.job.CLI.Workspaces(ctx, r.dir)
	if err != nil {
		p.outcome.NotPlanned = append(p.outcome.NotPlanned, "any other workspace of "+r.dir)
		return ctx.Err()
	}
	for _, workspace := range workspaces {
		if workspace.IsSelected {
			continue
		}
		name := "the workspace " + workspace.Name
		if len(p.roots) > 1 {
			name += " of " + r.dir
		}
		p.outcome.NotPlanned = append(p.outcome.NotPlanned, name)
	}
	return nil
}

func (p *Prover) unchecked(why string) {
	p.outcome.Method = None
	p.outcome.Unchecked = append(p.outcome.Unchecked, why)
}

// write rewrites the parts and no others.
func (p *Prover) write(ctx context.Context, parts []int) (isOriginal bool, err error) {
	leave := map[int]string{}
	for i := range p.job.Parts {
		leave[i] = ""
	}
	for _, i := range parts {
		delete(leave, i)
	}
	p.checked = parts
	return p.job.Write(ctx, leave, p.locks)
}

// check rewrites the parts and no others, and gives the faults of the first root that has any.
func (p *Prover) check(ctx context.Context, parts []int) ([]fault, error) {
	if _, err := p.write(ctx, parts); err != nil {
		return nil, err
	}
	p.runs++
	mayChange := slices.ContainsFunc(parts, func(i int) bool { return p.job.Parts[i].MayChange })
	var allowed []string
	imports := 0
	for _, r := range p.roots {
		p.job.Status(fmt.Sprintf("Running %s in %s, with %d of %d rewritten (run %d)",
			p.job.Method, r.dir, len(parts), len(p.job.Parts), p.runs))
		faults, err := p.checkRoot(ctx, r, parts)
		if errors.Is(err, errRetry) {
			return p.check(ctx, parts)
		} else if err != nil {
			return nil, err
		}
		var refused []fault
		for _, f := range faults {
			if len(p.roots) > 1 {
				f.message = "in " + r.dir + ", " + f.message
			}
			switch mayImport := f.suspect != noPart && p.job.Parts[f.suspect].MayImport; {
			case f.effect == importOnly && mayImport:
				imports++
			case f.effect == release && mayImport:
				// Its import is missing.
				refused = append(refused, f)
			case f.effect != loss && mayChange:
				allowed = append(allowed, f.message)
			default:
				refused = append(refused, f)
			}
		}
		if len(refused) > 0 {
			return refused, r.whyNotInParts(refused)
		}
	}
	if len(parts) > 0 {
		p.outcome.Allowed, p.outcome.Imports, p.keptLocks = allowed, imports, p.locks
	}
	return nil, nil
}

// whyNotInParts gives an error if no part of a root can be put back by itself, and else nil.
func (r *root) whyNotInParts(faults []fault) error {
	switch {
	case r.firstFailure != "":
		return r.cannotProve(r.firstFailure + "\nOnce it is rewritten, " + reason(faults, noPart))
	case len(r.raised) > 0:
		return fmt.Errorf("nothing was changed, because the new modules need another version of %s, "+
			"and so all their calls in %s must go together; %s\n"+
			"Run without --write to see the calls that stay, and check your own required_providers",
			strings.Join(r.raised, " and "), r.dir, reason(faults, noPart))
	}
	return nil
}

// relock installs the providers that the rewritten files need and the lock file lacks, for another try.
func (p *Prover) relock(
	ctx context.Context, r *root, providers []string, failures []tfcli.Diagnostic,
) ([]fault, error) {
	path := filepath.Join(r.dir, tfcli.LockFile)
	if slices.ContainsFunc(p.locks, func(lock edit.Change) bool { return lock.Path == path }) {
		return r.errorFaults(string(Plan), failures), nil
	}
	p.job.Status("Installing " + strings.Join(providers, " and ") + " in " + r.dir)
	lock, diags, err := r.cli.Relock(ctx, r.dir, providers)
	r.raised = lock.Raised
	if err != nil || len(diags) > 0 {
		return r.errorFaults("init", diags), err
	}
	p.locks = append(p.locks, edit.Whole(path, lock.Before, lock.After))
	return nil, errRetry
}

// errRetry says that the same parts are now written in another way.
var errRetry = errors.New("retry")

func (p *Prover) checkRoot(ctx context.Context, r *root, parts []int) ([]fault, error) {
	if r.unit != noPart {
		return p.checkUnit(ctx, r, parts)
	}
	r.hasInstalled = true
	diags, err := r.cli.InstallModules(ctx, r.dir)
	command := "get"
	switch {
	case err != nil || len(diags) > 0:
	case p.job.Method == Plan:
		return p.planAgain(ctx, r, parts)
	default:
		command = string(Validate)
		diags, err = r.cli.ValidateDir(ctx, r.dir)
	}
	if err != nil {
		return nil, err
	}
	// Most directories are valid, so their own errors are asked for only once a rewrite has some.
	if p.job.Method == Validate && len(parts) == 0 && len(diags) > 0 {
		r.ownErrors = diags
		p.unchecked(r.dir + " was not valid before: " + strings.TrimSpace(diags[0].Summary))
	}
	return r.errorFaults(command, diags), nil
}

// checkUnit plans a unit once, as no other part has a say in its plan.
func (p *Prover) checkUnit(ctx context.Context, r *root, parts []int) ([]fault, error) {
	if !slices.Contains(parts, r.unit) {
		return nil, nil
	}
	if r.unitFaults == nil {
		faults, err := p.planAgain(ctx, r, parts)
		if err != nil {
			return nil, err
		}
		for i := range faults {
			faults[i].suspect, faults[i].certain = r.unit, true
		}
		r.unitFaults = &faults
	}
	return *r.unitFaults, nil
}

func (p *Prover) planAgain(ctx context.Context, r *root, parts []int) ([]fault, error) {
	plan, diags, err := r.cli.PlanDir(ctx, r.dir)
	if err != nil {
		return nil, err
	}
	if len(diags) == 0 {
		return r.judge(summarise(plan), parts, p.job.EmptyPlanPasses), nil
	}
	if len(parts) > 0 && p.job.Retry != nil && p.job.Retry(diags) {
		return nil, errRetry
	}
	if providers := tfcli.Unlocked(diags); len(parts) > 0 && len(providers) > 0 && r.unit == noPart {
		return p.relock(ctx, r, providers, diags)
	}
	return r.errorFaults(string(Plan), diags), nil
}

// finish writes what is kept, and installs its modules.
func (p *Prover) finish(ctx context.Context, s *search) error {
	for _, f := range s.remaining {
		p.outcome.Remaining = append(p.outcome.Remaining, f.message)
	}
	for i, part := range p.job.Parts {
		_, isPutBack := s.putBack[i]
		isPlanned := slices.ContainsFunc(p.roots, func(r *root) bool { return r.planned[i] })
		switch {
		case len(s.remaining) > 0:
			s.putBack[i] = "the plan differs from the first one even with nothing rewritten"
		case p.job.Method != Plan || isPutBack || isPlanned || part.MayImport:
		case part.Unit == "":
			p.outcome.NoInstance = append(p.outcome.NoInstance, part.Blocks[0])
		}
	}
	if len(s.putBack) == 0 {
		return nil
	}
	if _, err := p.job.Write(ctx, s.putBack, p.keptLocks); err != nil || slices.Equal(p.checked, s.kept) {
		return err
	}
	return p.InstallModules(ctx)
}
