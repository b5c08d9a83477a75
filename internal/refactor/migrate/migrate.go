// Package migrate turns calls of any module into calls of the library. It inlines them in memory, adopts the
// resources that come out, and joins the two sets of moves, so that each instance moves once.
//
// An interim resource is one that exists only between those two steps.
package migrate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/inline"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// The reasons why a call stays, beside those of inline and adopt.
const (
	NoResource refactor.Reason = "no_resource"
	NoPrimary  refactor.Reason = "no_primary"
	// NoMember is not about a call: it says why one of its resources gets a plain module.
	NoMember refactor.Reason = "no_member"
)

// Job names the calls, and says how to take each of the two steps.
type Job struct {
	Tree    *refs.Tree
	Calls   []*inline.Call
	Inliner *inline.Inliner
	// Adopt is adopt.Plan with the run's options.
	Adopt func(ctx context.Context, tree *refs.Tree, selected []adopt.Selected) (*adopt.Result, error)
	// Into names the blueprints. If there is any, a call must go into one or stay.
	Into []string
	// AllowChanges holds for every call, and not only for those in which a value differs. Another module also has other
	// data sources and dependencies, and only a plan shows what those do to an update that is pending.
	AllowChanges bool
}

// Result is what the migration would do.
type Result struct {
	// Report names each resource by its address in the old call. Its Changes lead from the files on disk.
	Report *adopt.Result
	// Calls holds those that are replaced, and Parts has one part for each.
	Calls []*inline.Call
	Parts []prove.Part

	left []inline.Left
}

// Leaving gives what Plan takes to put back some of the parts, by index, and to leave all that this result leaves.
func (r *Result) Leaving(putBack map[int]refactor.Refusal) map[*inline.Call]refactor.Refusal {
	leave := map[*inline.Call]refactor.Refusal{}
	for _, left := range r.left {
		leave[left.Call] = left.Refusal
	}
	for i, why := range putBack {
		leave[r.Calls[i]] = why
	}
	return leave
}

// migration is one call after both steps.
type migration struct {
	inlined inline.Inlined
	// adopted holds the call's interim resources that got a module, and any of the user's own that joined them.
	adopted []adopt.Adopted
}

func (m *migration) call() *inline.Call { return m.inlined.Call }

// attempt is both steps for some of the calls.
type attempt struct {
	inlining   *inline.Result
	interim    *refs.Tree
	adoption   *adopt.Result
	migrations []*migration
	// origins leads from an interim resource to its call.
	origins map[adopt.ResourceIn]*migration
}

// originOf gives the call that an interim resource comes from, or nil for a resource of the user's own.
func (a *attempt) originOf(dir, address string) *migration {
	return a.origins[adopt.ResourceIn{Dir: dir, Address: address}]
}

// Plan works out the new text of the files. The calls in leave stay, for the reasons given there.
func (job Job) Plan(ctx context.Context, leave map[*inline.Call]refactor.Refusal) (*Result, error) {
	refused, renamed := map[*inline.Call]refactor.Refusal{}, map[*inline.Call]bool{}
	maps.Copy(refused, leave)
	// A call that stays or is renamed changes the code of the others, so each such finding needs another attempt.
	for {
		a, err := job.attempt(ctx, refused, renamed)
		if err != nil {
			return nil, err
		}
		findings := len(refused) + len(renamed)
		for _, m := range a.migrations {
			if why := job.whyStays(a, m); why != nil {
				refused[m.call()] = *why
			} else if a.movesClash(m) {
				renamed[m.call()] = true
			}
		}
		if len(refused)+len(renamed) == findings {
			return job.result(a)
		}
	}
}

func (job Job) attempt(
	ctx context.Context, refused map[*inline.Call]refactor.Refusal, renamed map[*inline.Call]bool,
) (_ *attempt, err error) {
	a := &attempt{adoption: &adopt.Result{}, origins: map[adopt.ResourceIn]*migration{}}
	if a.inlining, err = job.Inliner.Plan(ctx, job.Tree.Modules, job.Calls, refused); err != nil {
		return nil, err
	}
	if a.interim, err = job.Tree.Reread(job.textsAfter(a.inlining.Changes)); err != nil {
		return nil, err
	}
	for _, inlined := range a.inlining.Inlined {
		m := &migration{inlined: inlined}
		a.migrations = append(a.migrations, m)
		for _, address := range inlined.Resources {
			a.origins[adopt.ResourceIn{Dir: inlined.Call.In.Path, Address: address}] = m
		}
	}
	if selected := a.selected(renamed); len(selected) > 0 {
		if a.adoption, err = job.Adopt(ctx, a.interim, selected); err != nil {
			return nil, err
		}
	}
	a.assignAdopted()
	return a, nil
}

// textsAfter gives the tree's files after some changes. It includes those that do not change, since the disk may hold
// an earlier draft of them.
func (job Job) textsAfter(changes []edit.Change) map[string][]byte {
	var unchanged []edit.Change
	for _, dir := range job.Tree.Modules {
		for _, file := range dir.Files {
			unchanged = append(unchanged, edit.Change{Path: file.Path, After: file.Bytes})
		}
	}
	return edit.Texts(slices.Concat(unchanged, changes))
}

// selected lists the interim resources, and the names of the old calls that the new ones may take.
func (a *attempt) selected(renamed map[*inline.Call]bool) (all []adopt.Selected) {
	for _, dir := range a.interim.Modules {
		selected := adopt.Selected{Module: dir}
		for _, resource := range dir.Resources {
			m := a.originOf(dir.Path, resource.Address())
			if m == nil || resource.Kind != "resource" {
				continue
			}
			selected.Resources = append(selected.Resources, resource)
			isFree := !wasCalled(m.call().In, resource.Name)
			if isFree || resource.Name == m.call().Block.Name && !renamed[m.call()] {
				selected.FreedNames = append(selected.FreedNames, resource.Name)
			}
		}
		if len(selected.Resources) > 0 {
			all = append(all, selected)
		}
	}
	return all
}

// wasCalled reports whether a directory's files or states know a call of this name.
func wasCalled(dir *refs.Module, name string) bool {
	address := addrs.CallBlock(name)
	namesIt := func(move refs.Moved) bool {
		return move.From.First().Block == address || move.To.First().Block == address
	}
	return dir.Blocks[address] != nil || dir.InState(address) || slices.ContainsFunc(dir.Moved, namesIt)
}

// assignAdopted gives each migration the resources of its own, and those of the user's that join one of its new calls.
func (a *attempt) assignAdopted() {
	byNewCall := map[adopt.ResourceIn]*migration{}
	// A group's primary comes first, and is always an interim resource.
	for _, adopted := range a.adoption.Adopted {
		m := a.originOf(adopted.Dir, adopted.Address)
		newCall := adopt.ResourceIn{Dir: adopted.Dir, Address: adopted.Call}
		if m == nil {
			m = byNewCall[newCall]
		} else if byNewCall[newCall] == nil {
			byNewCall[newCall] = m
		}
		m.adopted = append(m.adopted, adopted)
	}
}

// whyStays refuses a call that would only be taken apart, with nothing of it going where the user asked.
func (job Job) whyStays(a *attempt, m *migration) *refactor.Refusal {
	isDone := func(adopted adopt.Adopted) bool { return len(job.Into) == 0 || adopted.Blueprint != "" }
	if slices.ContainsFunc(m.adopted, isDone) {
		return nil
	}
	at, dir := m.call().Block.DefRange, m.call().In.Path
	for _, miss := range a.adoption.NotGrouped {
		if a.originAt(miss.Place, miss.Address) == m {
			return refactor.Refuse(miss.Reason, at, "its %s does not go into %s: %s",
				m.oldAddress(miss.Address)[1:], miss.Blueprint, a.withOldAddresses(dir, miss.Detail))
		}
	}
	first := slices.IndexFunc(a.adoption.Left, func(left adopt.Left) bool {
		return a.originOf(left.Dir, left.Address) == m
	})
	if first < 0 && len(m.adopted) == 0 {
		return refactor.Refuse(NoResource, at, "it makes no resource; remove it, or take it apart with tfmodgen inline")
	}
	if first < 0 || len(job.Into) > 0 && a.adoption.Left[first].Reason != call.NotPublished {
		return refactor.Refuse(NoPrimary, at, "it makes no resource of the type that the blueprint is built around; "+
			"name another blueprint, or leave out --into to get plain modules")
	}
	left := a.adoption.Left[first]
	// Advice to adopt the resource into a proposed blueprint has to name the call instead.
	if command, ok := strings.CutSuffix(left.Detail, " "+left.Address); ok && left.Blueprint != nil {
		left.Detail = command + " " + m.call().Address()
	}
	left.Place = at
	left.Detail = fmt.Sprintf("its %s cannot be adopted: %s",
		m.oldAddress(left.Address)[1:], a.withOldAddresses(dir, left.Detail))
	return &left.Refusal
}

func (job Job) result(a *attempt) (*Result, error) {
	changes := edit.Compose(a.inlining.Changes, a.adoption.Changes)
	files := load.Edited(job.textsAfter(changes))
	for _, before := range job.Tree.Modules {
		dir, diags := load.ReadFS(files, before.Path)
		if diags.HasErrors() {
			return nil, diags
		}
		joined, err := a.joinMovedBlocks(dir).Changes(dir)
		if err != nil {
			return nil, err
		}
		changes = edit.Compose(changes, joined)
	}
	result := &Result{Report: a.report(), left: a.inlining.Left}
	result.Report.Changes = changes
	for _, m := range a.migrations {
		part := m.inlined.Part()
		part.MayChange = job.AllowChanges
		for _, one := range m.adopted {
			part.Blocks = append(part.Blocks, addrs.Parse(one.Call), addrs.Parse(one.Address))
		}
		result.Calls, result.Parts = append(result.Calls, m.call()), append(result.Parts, part)
	}
	return result, nil
}
