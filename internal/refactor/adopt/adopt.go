// Package adopt turns the resource blocks of a directory into calls of their wrapper modules, so that
// the next plan shows moves and nothing else. What it cannot carry over faithfully it leaves, with a reason.
//
// Whether a resource can be adopted, and how each reference to it is spelled, never depends on which other
// resources are adopted. So every resource is judged once, and any subset is sound. The one exception is
// a file that several directories share: they must agree on it. The resources that make one call of a
// blueprint, a group, are judged and put back together.
package adopt

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	folder "tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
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
	Into []*folder.Folder
	// Exclude names the resources that no group may take. Unlike a primary, a member need not be selected.
	Exclude []config.Glob
	// AllowChanges also takes what a blueprint or a house rule would change or add to.
	AllowChanges bool
}

// Result is what adoption would do.
type Result struct {
	Adopted []Adopted
	Left    []Left
	Changes []edit.Change
	// NotGrouped says why blueprints did not take resources of their primary's type.
	NotGrouped []NotGrouped
	// Differences lists what the plan will show beside the moves. It is empty unless changes are allowed.
	Differences []Difference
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
	Refusal
}

// candidate is a resource on its way to being a call.
type candidate struct {
	*load.Resource
	in           *refs.Module
	refusal      *Refusal // nil if it is adopted
	module       *model.Module
	name, source string
	localSource  string
	instances    refs.Instances
	// viaThis holds the references that have to read the module's object of all outputs.
	viaThis map[*refs.Use]bool
	// undecided names the validations that only a plan can decide.
	undecided []string
	changes   []Difference
	member    *member // nil outside a group
}

// run is what the directories of one adoption have in common.
type run struct {
	Options
	tree    *refs.Tree
	library *walk.Library
	// modules holds nil for a type that min_terraform rules out.
	modules map[model.Target]*model.Module
	// readTypes holds the modules that were built only to see what a type calls sensitive.
	readTypes map[model.Target]*model.Module
	versions  map[*refs.Module]versions

	blueprints []*blueprint
	notGrouped []NotGrouped
}

// planner is a run, seen from one directory.
type planner struct {
	*run
	*refs.Module
}

func (r *run) in(m *refs.Module) *planner { return &planner{r, m} }

// Plan judges the resources, which come from Select, and works out the new text of the files.
func Plan(ctx context.Context, tree *refs.Tree, selected []Selected, options Options) (result *Result, err error) {
	r := &run{Options: options, tree: tree, modules: map[model.Target]*model.Module{}, readTypes: map[model.Target]*model.Module{}}
	if r.versions, err = readVersions(tree); err != nil {
		return nil, err
	}
	if err := r.buildModules(ctx, selected); err != nil {
		return nil, err
	}
	var candidates []candidate
	for _, selection := range selected {
		p, names := r.in(selection.Module), newCallNamer(selection.Module)
		out, err := relativeSource(p.Path, options.Out)
		if err != nil {
			return nil, err
		}
		members, err := p.formGroups(ctx, selection.Resources)
		if err != nil {
			return nil, err
		}
		place := func(c *candidate) {
			c.name, c.localSource = names.take(c.Resource), out+c.module.Dir()
			if c.source = c.localSource; options.LibrarySource != nil {
				c.source = options.LibrarySource.Address(c.module.Dir())
			}
		}
		names.join(members)
		for _, resource := range selection.Resources {
			switch m := members[resource.Address()]; {
			case m == nil:
				c := candidate{Resource: resource, in: p.Module}
				if c.refusal = p.judge(&c); c.refusal == nil {
					place(&c)
				}
				candidates = append(candidates, c)
			case m.isPrimary():
				place(m.candidate)
				for _, other := range m.group.resources() {
					other.name, other.source, other.localSource = m.name, m.source, m.localSource
					candidates = append(candidates, *other.candidate)
				}
			}
			// Once the context has ended every value is unknown, so no judgement counts.
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	shareKeys(candidates)
	return r.result(candidates)
}

// Without gives the result that also leaves each resource for which refusal gives a reason. It reads no
// configuration again, and the other calls keep their names. The resources of one call must get the same answer.
func (r *Result) Without(refusal func(Adopted) *Refusal) (*Result, error) {
	candidates := slices.Clone(r.candidates)
	for i, c := range candidates {
		if c.refusal == nil {
			candidates[i].refusal = refusal(c.adopted())
		}
	}
	return r.run.result(candidates)
}

// WithLocalSources gives the result whose calls have relative paths, whatever LibrarySource says.
func (r *Result) WithLocalSources() (*Result, error) {
	candidates := slices.Clone(r.candidates)
	for i, c := range candidates {
		candidates[i].source = c.localSource
	}
	return r.run.result(candidates)
}

func (c *candidate) adopted() Adopted {
	a := Adopted{
		Dir: c.in.Path, Address: c.Address(), Place: c.DefRange, Call: "module." + c.name, Source: c.source,
		Moves: c.moves(), KeysFromState: c.instances.FromState, CallFile: c.File.Path, MayChange: len(c.changes) > 0,
	}
	if c.member != nil {
		a.CallFile, a.MayChange = c.member.group.members[0].File.Path, len(c.member.group.changes) > 0
	}
	return a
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
			result.Left = append(result.Left, Left{c.in.Path, c.Address(), *c.refusal})
			continue
		}
		adopted, result.Adopted = append(adopted, &candidates[i]), append(result.Adopted, c.adopted())
		if m := c.member; m == nil {
			isNeeded[c.module], result.Differences = true, append(result.Differences, c.changes...)
		} else if m.isPrimary() {
			isNeeded[m.group.blueprint.Module], result.Differences = true, append(result.Differences, m.group.changes...)
			result.Warnings = append(result.Warnings, m.group.warnings...)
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

// judge fills in the candidate, or says why it stays. The state comes last, as reading it is slow.
func (p *planner) judge(c *candidate) *Refusal {
	for _, check := range []func(*candidate) *Refusal{
		p.checkFiles, p.findModule, p.checkHost, p.checkVersions, p.checkLifecycle, p.checkArguments, p.checkReferences, p.findInstances,
	} {
		if refusal := check(c); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (r *run) buildModules(ctx context.Context, selected []Selected) (err error) {
	var targets []model.Target
	for _, selection := range selected {
		for _, resource := range selection.Resources {
			target, found := r.in(selection.Module).targetOf(resource)
			if _, listed := r.modules[target]; found && !listed {
				targets, r.modules[target] = append(targets, target), nil
			}
		}
	}
	if r.library, err = r.Request.BuildTargets(ctx, targets, r.Into...); err != nil {
		return err
	}
	for _, module := range r.library.Modules {
		if module.Blueprint != nil {
			r.blueprints = append(r.blueprints, newBlueprint(module))
		} else {
			r.modules[module.Target] = module
		}
	}
	return nil
}
