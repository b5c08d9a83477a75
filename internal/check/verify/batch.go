package verify

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfcli"
)

// A run costs seconds to load a large provider, and beyond these sizes its graph costs more than another run.
const (
	mostInBatch = 220
	batchBytes  = 12 << 20
)

// runKind is what the examples of one run must have in common.
type runKind struct {
	onlyValidates, listsMembers bool
	mocks                       string
}

func (s *subject) kind() runKind { return runKind{s.result.Reason != "", len(s.members) > 0, s.mocks} }

// batches puts examples of like size together, the largest first, so that a
// huge module is seldom loaded again for another's fault.
func batches(group []*subject) (all [][]*subject) {
	var kinds [][]*subject
	for _, s := range slices.SortedStableFunc(slices.Values(group),
		func(a, b *subject) int { return cmp.Compare(b.bytes, a.bytes) }) {
		i := slices.IndexFunc(kinds, func(kind []*subject) bool {
			return kind[0].kind() == s.kind()
		})
		if i < 0 {
			i, kinds = len(kinds), append(kinds, nil)
		}
		kinds[i] = append(kinds[i], s)
	}
	for _, rest := range kinds {
		for len(rest) > 0 {
			count, size := 1, rest[0].bytes
			for ; count < min(len(rest), mostInBatch) && size+rest[count].bytes <= batchBytes; count++ {
				size += rest[count].bytes
			}
			all, rest = append(all, rest[:count:count]), rest[count:]
		}
	}
	return all
}

// marker is an error that only the plan phase finds. Terraform starts that phase only if all modules are
// valid, and then reports every error. So a module with no error has passed only if the marker is among the errors.
const (
	markerMessage = "tfmodgen: the plan phase was reached"
	marker        = `variable "never" {
  default = false
}
output "marker" {
  value = true
  precondition {
    condition     = var.never
    error_message = "` + markerMessage + `"
  }
}
`
)

// checker runs batches in one workspace.
type checker struct {
	workspace *tfcli.Workspace
	decide    func(*subject)
	// baseline fails if even a batch of nothing does, so that a broken tool is not blamed on each module in turn.
	baseline func() error
}

func newChecker(ctx context.Context, workspace *tfcli.Workspace, decide func(*subject)) *checker {
	return &checker{workspace: workspace, decide: decide, baseline: sync.OnceValue(func() error {
		diags, err := workspace.MockPlan(ctx, nil, "")
		if err == nil && len(diags) > 0 {
			err = errors.New("cannot plan with mocks, even with no module: " + diags[0].Message())
		}
		return err
	})}
}

// check runs a batch, and again without the examples that failed, until each has a verdict.
func (c *checker) check(ctx context.Context, batch []*subject) error {
	for len(batch) > 0 {
		var root batchRoot
		for i, s := range batch {
			source, err := c.workspace.Source(s.result.Dir)
			if err != nil {
				return err
			}
			root.add(s, i, source)
		}
		diags, isComplete, err := c.runOnce(ctx, batch, root.text.Bytes())
		if err != nil {
			return err
		}
		blamed, unplaced := blame(batch, root.owners, diags)
		if len(unplaced) > 0 && len(blamed) == 0 {
			if err := c.baseline(); err != nil {
				return err
			}
			if half := len(batch) / 2; half > 0 {
				return errors.Join(c.check(ctx, batch[:half]), c.check(ctx, batch[half:]))
			}
			blamed[batch[0]] = unplaced
		}
		if !isComplete && len(blamed) == 0 {
			return errors.New("the test ended without a plan and without an error; check what --terraform names")
		}
		var rest []*subject
		for _, s := range batch {
			if blamed[s] == nil && (!isComplete || len(unplaced) > 0) {
				rest = append(rest, s)
				continue
			}
			s.result.Problems = problemsOf(s, blamed[s])
			s.result.BeforePlan = !isComplete
			c.decide(s)
		}
		batch = rest
	}
	return nil
}

// runOnce also reports whether every example got as far as it can.
func (c *checker) runOnce(ctx context.Context, batch []*subject, root []byte) ([]tfcli.Diagnostic, bool, error) {
	kind := batch[0].kind()
	if kind.onlyValidates {
		diags, err := c.workspace.ValidateCalls(ctx, root)
		return diags, len(diags) == 0, err
	}
	if kind.listsMembers {
		// Only a plan with no error is shown, so this one has no marker.
		planned, diags, err := c.workspace.ShowMockPlan(ctx, root, kind.mocks)
		byExample := map[*subject][]addrs.Address{}
		for _, address := range planned {
			s := exampleAt(batch, address)
			byExample[s] = append(byExample[s], address[1:])
		}
		for _, s := range batch {
			s.result.absent = s.absentFrom(byExample[s])
		}
		return diags, len(diags) == 0, err
	}
	all, err := c.workspace.MockPlan(ctx, append(root, marker...), kind.mocks)
	isMarker := func(diag tfcli.Diagnostic) bool { return strings.HasPrefix(diag.Detail, markerMessage) }
	diags := slices.DeleteFunc(slices.Clone(all), isMarker)
	return diags, len(diags) < len(all), err
}

// blame sorts diagnostics by example. One that could be any of several examples' is unplaced.
func blame(
	batch, lines []*subject,
	diags []tfcli.Diagnostic,
) (blamed map[*subject][]tfcli.Diagnostic, unplaced []tfcli.Diagnostic) {
	blamed = map[*subject][]tfcli.Diagnostic{}
	for _, diag := range diags {
		if s := owner(batch, lines, diag); s != nil && !diag.IsCrash() {
			blamed[s] = append(blamed[s], diag)
		} else {
			unplaced = append(unplaced, diag)
		}
	}
	return blamed, unplaced
}

// exampleAt gives the example that an address in the root leads into, or nil.
func exampleAt(batch []*subject, address addrs.Address) *subject {
	number, _ := strings.CutPrefix(address.First().Block, addrs.CallBlock(callPrefix))
	if i, err := strconv.Atoi(number); err == nil && i < len(batch) {
		return batch[i]
	}
	return nil
}

// owner takes the examples of the root's lines too.
func owner(batch, lines []*subject, diag tfcli.Diagnostic) (found *subject) {
	if s := exampleAt(batch, addrs.Parse(diag.Address)); s != nil {
		return s
	}
	if diag.File == tfcli.ConfigFile && diag.Line >= 1 && diag.Line <= len(lines) {
		return lines[diag.Line-1]
	}
	for _, s := range batch {
		if slices.Contains(s.dirs, filepath.Dir(diag.File)) {
			if found != nil {
				return nil
			}
			found = s
		}
	}
	return found
}
