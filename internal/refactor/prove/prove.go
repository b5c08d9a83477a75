// Package prove asks Terraform whether a rewrite of users' files makes a difference, and finds the parts that do.
package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfcli"
)

// Method is how a rewrite is checked. Its values are part of the JSON reports.
type Method string

// The methods.
const (
	None     Method = "none"
	Validate Method = "validate"
	Plan     Method = "plan"
)

// Subject is a part of the rewrite that can be put back by itself.
type Subject struct {
	// File declares it, before and after.
	File string
	// Addresses are those of its blocks in that file's module, before and after: aws_vpc.main and module.main.
	Addresses []string
	// MayChange lets it create and update, and never destroy or replace.
	MayChange bool
}

// Job is a rewrite that has not been written yet.
type Job struct {
	CLI    tfcli.CLI
	Roots  []string
	Method Method // Plan or Validate
	// Initialised says that the roots are known to be. A root with only the built-in provider has no folder to show it.
	Initialised bool
	Subjects    []Subject
	// Write makes the files hold the rewrite of all the subjects but those in leave, which is by index. It is called
	// many times. The last call leaves exactly those that are put back, each with the reason.
	Write  func(ctx context.Context, leave map[int]string) error
	Status func(string)
}

// Outcome says what was checked, and what was found.
type Outcome struct {
	// Method is None unless every root was checked.
	Method Method
	// Unchecked says why a root was not validated.
	Unchecked []string
	// Remaining holds the differences that the plans show with no subject rewritten. Then none is.
	Remaining []string
	// Allowed holds the differences that the subjects with MayChange make.
	Allowed []string
	// Unplanned holds the subjects of which no plan has an instance.
	Unplanned []int
}

// HasRemaining is false for nil, which stands for no check.
func (o *Outcome) HasRemaining() bool { return o != nil && len(o.Remaining) > 0 }

// Run writes as much of the rewrite as makes no difference. After an error, the caller must put the files back.
func Run(ctx context.Context, job Job) (*Outcome, error) {
	t := &trial{Job: job, outcome: &Outcome{Method: job.Method}}
	if err := t.prepare(ctx); err != nil {
		return nil, err
	}
	var strict, lenient []int
	for i, subject := range job.Subjects {
		if subject.MayChange {
			lenient = append(lenient, i)
		} else {
			strict = append(strict, i)
		}
	}
	// The strict ones are tried first, so that no change of theirs passes as an allowed one.
	s := &search{check: func(subjects []int) ([]fault, error) { return t.check(ctx, subjects) }, putBack: map[int]string{}}
	if err := s.run(strict, lenient); err != nil {
		return nil, err
	}
	if err := t.finish(ctx, s); err != nil {
		return nil, err
	}
	return t.outcome, nil
}

// trial is a Job at work.
type trial struct {
	Job
	roots   []*root
	outcome *Outcome
	runs    int
	// checked holds the subjects of the last check.
	checked []int
}

// prepare looks at the roots as they are before the rewrite.
func (t *trial) prepare(ctx context.Context) error {
	if t.Method == Plan {
		if err := tfcli.CheckPlanArgs(); err != nil {
			return err
		}
	}
	for _, dir := range t.Roots {
		if t.Method == Validate && !t.Initialised && !fspath.IsDir(locate.DataDir(dir)) {
			t.unchecked(dir + " is not initialised")
			continue
		}
		r := newRoot(dir, t.Subjects)
		t.roots = append(t.roots, r)
		if t.Method == Validate {
			continue
		}
		t.Status("Planning " + dir + " as it is")
		plan, diags, err := t.CLI.PlanDir(ctx, dir)
		if err != nil {
			return err
		}
		if len(diags) > 0 {
			return fmt.Errorf("nothing was changed, because %s does not plan as it is; run terraform init, and give variables by TF_VAR_NAME or TF_CLI_ARGS_plan:\n%s", dir, diags[0].Message())
		}
		r.before = summarise(plan)
	}
	for i := range t.Subjects {
		if t.Method == Plan && !slices.ContainsFunc(t.roots, func(r *root) bool { return r.plans(i) }) {
			t.outcome.Unplanned = append(t.outcome.Unplanned, i)
		}
	}
	return nil
}

func (t *trial) unchecked(why string) {
	t.outcome.Method, t.outcome.Unchecked = None, append(t.outcome.Unchecked, why)
}

// check rewrites the subjects and no others, and gives the faults of the first root that has any.
func (t *trial) check(ctx context.Context, subjects []int) ([]fault, error) {
	leave := map[int]string{}
	for i := range t.Subjects {
		leave[i] = ""
	}
	for _, i := range subjects {
		delete(leave, i)
	}
	if err := t.Write(ctx, leave); err != nil {
		return nil, err
	}
	t.checked = subjects
	t.runs++
	var allowed []string
	for _, r := range t.roots {
		t.Status(fmt.Sprintf("Running %s in %s, with %d of %d rewritten (run %d)", t.Method, r.dir, len(subjects), len(t.Subjects), t.runs))
		faults, err := t.checkRoot(ctx, r, subjects)
		if err != nil {
			return nil, err
		}
		mayChange := slices.ContainsFunc(subjects, func(i int) bool { return t.Subjects[i].MayChange })
		var refused []fault
		for _, f := range faults {
			if len(t.Roots) > 1 {
				f.message = "in " + r.dir + ", " + f.message
			}
			if mayChange && f.harmless {
				allowed = append(allowed, f.message)
			} else {
				refused = append(refused, f)
			}
		}
		if len(refused) > 0 {
			return refused, nil
		}
	}
	t.outcome.Allowed = allowed
	return nil, nil
}

func (t *trial) checkRoot(ctx context.Context, r *root, subjects []int) ([]fault, error) {
	diags, err := t.CLI.InstallModules(ctx, r.dir)
	command := "get"
	if err == nil && len(diags) == 0 {
		if command = string(t.Method); t.Method == Validate {
			diags, err = t.CLI.ValidateDir(ctx, r.dir)
		} else {
			plan, planDiags, planErr := t.CLI.PlanDir(ctx, r.dir)
			if diags, err = planDiags, planErr; err == nil && len(diags) == 0 {
				return r.differenceFaults(compare(r.before, summarise(plan)), subjects), nil
			}
		}
	}
	if err != nil {
		return nil, err
	}
	// Most directories are valid, so their own errors are asked for only once a rewrite has some.
	if t.Method == Validate && len(subjects) == 0 && len(diags) > 0 {
		r.ownErrors = diags
		t.unchecked(r.dir + " was not valid before: " + strings.TrimSpace(diags[0].Summary))
	}
	return r.errorFaults(command, diags), nil
}

// finish writes what is kept, and installs its modules.
func (t *trial) finish(ctx context.Context, s *search) error {
	if len(s.remaining) > 0 {
		t.outcome.Allowed, t.outcome.Unplanned = nil, nil
		for _, f := range s.remaining {
			t.outcome.Remaining = append(t.outcome.Remaining, f.message)
		}
		for i := range t.Subjects {
			s.putBack[i] = "the plan differs from the first one even with nothing rewritten"
		}
	}
	t.outcome.Unplanned = slices.DeleteFunc(t.outcome.Unplanned, func(i int) bool { return s.putBack[i] != "" })
	if len(s.putBack) == 0 {
		return nil
	}
	if err := t.Write(ctx, s.putBack); err != nil || slices.Equal(t.checked, s.kept) {
		return err
	}
	for _, r := range t.roots {
		// This set has been checked, so any errors are the directory's own.
		if _, err := t.CLI.InstallModules(ctx, r.dir); err != nil {
			return err
		}
	}
	return nil
}
