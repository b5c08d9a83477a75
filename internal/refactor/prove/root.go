package prove

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfcli"
)

// root is a directory in which Terraform runs. It traces what Terraform says to the subjects.
type root struct {
	dir      string
	subjects []Subject
	// owners holds the subject of each block, by its address from the root with no instance keys.
	owners    map[string]int
	before    summary
	planned   map[int]bool // the subjects in before
	ownErrors []tfcli.Diagnostic
}

func newRoot(dir string, subjects []Subject) *root {
	r := &root{dir: dir, subjects: subjects, owners: map[string]int{}}
	byFile := map[string][]int{}
	for i, subject := range subjects {
		byFile[fspath.Real(subject.File)] = append(byFile[fspath.Real(subject.File)], i)
	}
	var enter func(module *load.Dir, prefix string)
	enter = func(module *load.Dir, prefix string) {
		for _, file := range module.Files {
			for _, i := range byFile[fspath.Real(file.Path)] {
				for _, address := range subjects[i].Addresses {
					r.owners[prefix+address] = i
				}
			}
		}
		for _, call := range module.Calls {
			if child, _ := module.Child(call); child != nil {
				enter(child, prefix+"module."+call.Name+".")
			}
		}
	}
	module, _ := load.Read(dir) // Terraform reports the errors.
	enter(module, "")
	return r
}

// withoutKeys turns the address of an instance into that of its block.
func withoutKeys(address string) string {
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

// ownerOf finds the subject that an address lies in.
func (r *root) ownerOf(address string) int {
	for address = withoutKeys(address); address != ""; address = address[:max(0, strings.LastIndexByte(address, '.'))] {
		if i, isOwned := r.owners[address]; isOwned {
			return i
		}
	}
	return noSubject
}

// ownerAt finds the subject that a line of the rewritten files lies in.
func (r *root) ownerAt(path string, line int) int {
	if _, err := os.Stat(filepath.Join(r.dir, path)); err == nil && filepath.IsLocal(path) {
		path = filepath.Join(r.dir, path)
	}
	file, _ := load.ReadFile(path)
	if file == nil || file.IsJSON() {
		return noSubject
	}
	for _, block := range file.Syntax.Blocks {
		if place := block.Range(); place.Start.Line <= line && line <= place.End.Line {
			address := strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
			return slices.IndexFunc(r.subjects, func(s Subject) bool {
				return slices.Contains(s.Addresses, address) && fspath.Real(s.File) == fspath.Real(path)
			})
		}
	}
	return noSubject
}

// plans reports whether the first plan has an instance of the subject.
func (r *root) plans(subject int) bool {
	if r.planned == nil {
		r.planned = map[int]bool{}
		for _, instance := range r.before.instances {
			r.planned[r.ownerOf(instance.address)] = true
		}
	}
	return r.planned[subject]
}

// errorFaults gives the errors of a command, less those that the root has by itself.
func (r *root) errorFaults(command string, diags []tfcli.Diagnostic) (faults []fault) {
	seen := map[string]int{}
	for _, diag := range diags {
		// Places and addresses change with the rewrite, so errors are counted by their summary.
		seen[diag.Summary]++
		nth := seen[diag.Summary]
		f := fault{message: command + " would fail: " + strings.Join(strings.Fields(diag.Message()), " "), isOld: func() bool {
			return nth <= len(slices.DeleteFunc(slices.Clone(r.ownErrors), func(own tfcli.Diagnostic) bool { return own.Summary != diag.Summary }))
		}}
		// No value flows between blocks in get, or into a module in validate.
		if f.suspect = r.ownerOf(diag.Address); f.suspect != noSubject {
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

func (r *root) differenceFaults(differences []difference, rewritten []int) (faults []fault) {
	for _, d := range differences {
		f := fault{message: d.message, suspect: r.ownerOf(d.address), harmless: d.harmless}
		// The state says what an instance reads, directly or not.
		reads, isKnown := r.before.reads[d.address]
		f.certain = isKnown && !slices.ContainsFunc(reads, func(address string) bool {
			owner := r.ownerOf(address)
			return owner != f.suspect && slices.Contains(rewritten, owner)
		})
		faults = append(faults, f)
	}
	return faults
}
