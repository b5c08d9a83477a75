// Package adopt turns the resource blocks of a directory into module calls, so that the next plan shows moves and
// nothing else. A resource that cannot be carried over faithfully stays, with a reason.
//
// A candidate is a resource that may become a call. Package call writes its arguments. Package group finds the
// resources that together become one call of a blueprint. This package checks what surrounds a resource (its files,
// versions, instances and the references to it), and edits the files.
//
// Whether a resource can be adopted never depends on which others are. So each is judged once, and any of them can be
// put back later. But a group goes as a whole, and directories that share a file must agree on it.
package adopt

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/adopt/group"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/walk"
)

// Options say which modules the resources move into, and what is known beyond the files.
type Options struct {
	// Request holds the providers and the house rules.
	Request walk.Request
	// Out is the folder of the modules.
	Out string
	// Terraform is the version of the program in use, or nil if it is not known.
	Terraform *version.Version
	// DefaultRegistry gives the host that the program in use takes for a source that has none.
	DefaultRegistry func() (string, error)
	// LibrarySource, if set, is how the calls name their modules. Otherwise they have a relative path.
	LibrarySource *locate.LibrarySource
	// MovedFile, if set, names the file of each directory that takes the moved blocks.
	MovedFile string
	// Into holds the blueprints that take the resources which fit them.
	Into []*blueprint.Folder
	// Exclude names the resources that no group may take. Unlike a primary, a member need not be selected.
	Exclude []config.Glob
	// AllowChanges also takes what a blueprint or a house rule would change or add to.
	AllowChanges bool
	// Imported holds the resources whose blocks have been made for import blocks.
	Imported map[ResourceIn]Import
}

// ResourceIn names a resource in one of a run's directories.
type ResourceIn struct{ Dir, Address string }

// Import is what a plan has shown of a resource that may be in no state yet.
type Import struct {
	Values cty.Value
	// HasFailed is set if the resource cannot be imported, and is reported as such already.
	HasFailed bool
}

// Result is what adoption would do.
type Result struct {
	Adopted []Adopted
	Left    []Left
	Changes []edit.Change
	// NotGrouped says why blueprints did not take resources of their primary's type.
	NotGrouped []group.Miss
	// Differences lists what the plan will show beside the moves. It is empty unless changes are allowed.
	Differences []call.Difference
	// Modules are those that the new calls need.
	Modules  []*model.Module
	Warnings []string
	// Roots are the directories whose plans show the changes.
	Roots []string
	// NotEntered lists the local child modules that a run without recursion leaves alone.
	NotEntered []string

	run        *run
	candidates []candidate
}

// Adopted is a resource that becomes a module call.
type Adopted struct {
	Dir     string // of the module that declares it
	Address string
	Place   hcl.Range
	Call    string // module.NAME
	// Blueprint names the blueprint that is called, and is "" for a plain module.
	Blueprint string
	// CallFile holds the call. For a member of a group it is the primary's file.
	CallFile string
	// MayChange is set if the call has Differences.
	MayChange bool
	Source    string
	Moves     []addrs.Move
	// KeysFromState is set if the moves cover only the instances that the state holds.
	KeysFromState bool
}

// Left is a resource that stays as it is.
type Left struct {
	Dir     string
	Address string
	refactor.Refusal
}

// run is what the directories of one adoption have in common.
type run struct {
	options Options
	tree    *refs.Tree
	secrets *secrets.Finder
	library *walk.Library
	// modules holds nil for a type that min_terraform rules out.
	modules    map[model.Target]*model.Module
	blueprints []*group.Blueprint
	versions   map[*refs.Module]versions
	notGrouped []group.Miss
}

// Plan judges the resources, which come from Select, and works out the new text of the files.
func Plan(ctx context.Context, tree *refs.Tree, selected []Selected, options Options) (result *Result, err error) {
	r := &run{options: options, tree: tree, secrets: secrets.NewFinder(options.Request.Providers)}
	if r.versions, err = readVersions(tree); err != nil {
		return nil, err
	}
	if err := r.buildModules(ctx, selected); err != nil {
		return nil, err
	}
	var candidates []candidate
	for _, selection := range selected {
		judged, err := r.judgeDirectory(ctx, selection)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, judged...)
	}
	shareKeys(candidates)
	return r.result(candidates)
}

// Without gives the result that also leaves each resource for which refusal gives a reason. It reads no
// configuration again, and the other calls keep their names. The resources of one call must get the same answer.
func (r *Result) Without(refusal func(Adopted) *refactor.Refusal) (*Result, error) {
	candidates := slices.Clone(r.candidates)
	for i, c := range candidates {
		if c.refusal == nil {
			candidates[i].refusal = refusal(c.adopted())
		}
	}
	return r.run.result(candidates)
}

func (r *run) result(candidates []candidate) (result *Result, err error) {
	result = &Result{run: r, candidates: candidates, NotEntered: r.tree.NotEntered, NotGrouped: r.notGrouped}
	for _, root := range r.tree.Roots {
		result.Roots = append(result.Roots, root.Path)
	}
	r.agreeOnSharedFiles(candidates)
	var adopted []*candidate
	isNeeded := map[*model.Module]bool{}
	for i, c := range candidates {
		if c.refusal != nil {
			result.Left = append(result.Left, Left{c.dir.Path, c.address, *c.refusal})
			continue
		}
		adopted = append(adopted, &candidates[i])
		result.Adopted = append(result.Adopted, c.adopted())
		switch m := c.member; {
		case m == nil:
			isNeeded[c.module] = true
			result.Differences = append(result.Differences, c.differences...)
		case m.IsPrimary():
			isNeeded[m.Group.Module] = true
			result.Differences = append(result.Differences, m.Group.Differences...)
			result.Warnings = append(result.Warnings, m.Group.Warnings...)
		}
	}
	if len(adopted) == 0 {
		return result, nil
	}
	warnings := slices.Clone(r.library.Warnings)
	for _, module := range r.library.Modules {
		if isNeeded[module] {
			result.Modules = append(result.Modules, module)
		} else {
			warnings = slices.DeleteFunc(warnings, func(text string) bool { return strings.HasPrefix(text, module.Dir()+":") })
		}
	}
	result.Warnings = slices.Concat(warnings, result.Warnings, r.warnings(adopted))
	result.Changes, err = r.changes(adopted)
	return result, err
}
