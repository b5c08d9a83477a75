package outdir

import "context"

// Refusal returns the error with which Write would refuse the job, or nil. It writes nothing.
func Refusal(ctx context.Context, job Job) error {
	if !exists(job.Root) {
		return nil
	}
	unlock, err := lock(ctx, job, false)
	if err != nil {
		return err
	}
	defer unlock()
	p, err := newPlan(ctx, job, "")
	if err != nil || job.Force || len(p.conflicts) == 0 {
		return err
	}
	for i := range p.conflicts {
		p.conflicts[i].Path = p.path(p.conflicts[i].Path)
	}
	return &ConflictError{p.conflicts}
}
