package prove

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfcli"
)

// root is a directory in which Terraform runs. It traces what Terraform says to the parts.
type root struct {
	dir string
	cli tfcli.CLI
	// unit is the part that is all of the directory, or noPart. unitFaults holds its faults once it has been planned.
	unit       int
	unitFaults *[]fault
	// firstFailure, if set, is why there is no first plan.
	firstFailure string
	// raised names the providers that the rewrite has needed in another version than is locked.
	raised []string
	parts  []Part
	// owners holds the part of each block, by its address from the root with no instance keys.
	owners    map[string]int
	before    summary
	planned   map[int]bool // the parts in before
	ownErrors []tfcli.Diagnostic
	// hasInstalled is set once modules have been installed for files other than the original ones.
	hasInstalled bool
}

func newRoot(cli tfcli.CLI, dir string, parts []Part) *root {
	r := &root{dir: dir, cli: cli, unit: noPart, parts: parts, owners: map[string]int{}}
	byFile := map[string][]int{}
	for i, part := range parts {
		path := fspath.Real(part.Place.Filename)
		byFile[path] = append(byFile[path], i)
	}
	var enter func(module *load.Dir, prefix addrs.Address)
	enter = func(module *load.Dir, prefix addrs.Address) {
		for _, file := range module.Files {
			for _, i := range byFile[fspath.Real(file.Path)] {
				for _, address := range parts[i].Blocks {
					r.owners[prefix.Join(address).String()] = i
				}
			}
		}
		for _, call := range module.Calls {
			if child, _ := module.Child(call); child != nil {
				enter(child, prefix.Join(addrs.Call(call.Name)))
			}
		}
	}
	module, _ := load.Read(dir) // Terraform reports the errors.
	enter(module, nil)
	return r
}

func (r *root) setBefore(before summary) {
	r.before, r.planned = before, map[int]bool{}
	for _, instance := range before.instances {
		r.planned[r.ownerOf(instance.address)] = true
	}
}

// ownerOf finds the part that an address lies in.
func (r *root) ownerOf(address addrs.Address) int {
	for block := address.WithoutKeys(); len(block) > 0; block = block[:len(block)-1] {
		if i, isOwned := r.owners[block.String()]; isOwned {
			return i
		}
	}
	return r.unit
}

// ownerAt finds the part that a line of the rewritten files lies in.
func (r *root) ownerAt(path string, line int) int {
	if _, err := os.Stat(filepath.Join(r.dir, path)); err == nil && filepath.IsLocal(path) {
		path = filepath.Join(r.dir, path)
	}
	file, _ := load.ReadFile(path)
	if file == nil || file.IsJSON() {
		return noPart
	}
	for _, block := range file.Syntax.Blocks {
		if place := block.Range(); place.Start.Line <= line && line <= place.End.Line {
			address := addrs.Parse(block.Type + "." + strings.Join(block.Labels, "."))
			return slices.IndexFunc(r.parts, func(part Part) bool {
				return slices.ContainsFunc(part.Blocks, address.Equal) &&
					fspath.Real(part.Place.Filename) == fspath.Real(path)
			})
		}
	}
	return noPart
}

// errorFaults gives the errors of a command, less those that the root has by itself.
func (r *root) errorFaults(command string, diags []tfcli.Diagnostic) (faults []fault) {
	seen := map[string]int{}
	for _, diag := range diags {
		// Places and addresses change with the rewrite, so errors are counted by their summary.
		seen[diag.Summary]++
		nth := seen[diag.Summary]
		differs := func(own tfcli.Diagnostic) bool { return own.Summary != diag.Summary }
		f := fault{message: command + " would fail: " + strings.Join(strings.Fields(diag.Message()), " ")}
		f.isOld = func() bool { return nth <= len(slices.DeleteFunc(slices.Clone(r.ownErrors), differs)) }
		// No value flows between blocks in get, or into a module in validate.
		if f.suspect = r.ownerOf(addrs.Parse(diag.Address)); f.suspect != noPart {
			f.certain = command == string(Validate)
		} else {
			f.suspect, f.certain = r.ownerAt(diag.File, diag.Line), command == "get"
		}
		if !f.isOld() {
			faults = append(faults, f)
		}
	}
	return faults
}

// judge gives the faults of a plan in which some parts are rewritten.
func (r *root) judge(after summary, rewritten []int, emptyPlanPasses bool) []fault {
	if r.unit != noPart {
		// A unit's outputs are its module's, and their readers are rewritten with it.
		r.before.outputs, after.outputs = nil, nil
	}
	if r.firstFailure != "" {
		r.setBefore(after.settled())
	}
	if emptyPlanPasses && len(compare(after.settled(), after)) == 0 {
		return nil
	}
	differences := compare(r.before, after)
	for _, was := range r.before.instances {
		part := r.ownerOf(was.address)
		if was.isNew() || was.change.Actions.NoOp() || part == noPart || !r.parts[part].MustBeApplied ||
			!slices.Contains(rewritten, part) {
			continue
		}
		d := appearance(was)
		d.message += " even with the old module, so the call has a pending change, or is written for the new one already"
		differences = append(differences, d)
	}
	return r.differenceFaults(differences, rewritten)
}

func (r *root) differenceFaults(differences []difference, rewritten []int) (faults []fault) {
	for _, d := range differences {
		f := fault{message: d.message, suspect: r.ownerOf(d.address), effect: d.effect}
		// The state says what an instance reads, directly or not.
		reads, isKnown := r.before.reads[d.address.String()]
		f.certain = isKnown && !slices.ContainsFunc(reads, func(address addrs.Address) bool {
			owner := r.ownerOf(address)
			return owner != f.suspect && slices.Contains(rewritten, owner)
		})
		faults = append(faults, f)
	}
	return faults
}
