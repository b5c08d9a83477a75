// Package adopt turns the resource blocks of a directory into calls of their wrapper modules, so that
// the next plan shows moves and nothing else. What it cannot carry over faithfully it leaves, with a reason.
//
// Whether a resource can be adopted, and how each reference to it is spelled, never depends on
// which other resources are adopted. So every resource is judged once, and any subset is sound.
package adopt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tffiles"
	"tfmodgen/internal/walk"
)

// Directory is a user's configuration, with the versions that it allows.
type Directory struct {
	*refs.Module
	locked           map[string]lockedProvider
	requiredVersions []requiredVersion
}

// Read parses a directory. The error is hcl.Diagnostics if a file does not parse.
func Read(ctx context.Context, path string) (*Directory, error) {
	module, err := refs.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	locked, diags := readLockFile(path)
	if diags.HasErrors() {
		return nil, diags
	}
	return &Directory{module, locked, readRequiredVersions(module.Files)}, nil
}

// Options say which modules the resources move into, and what is known beyond the directory's files.
type Options struct {
	// Request holds the providers and the house rules.
	Request walk.Request
	// Out is the folder of the modules.
	Out string
	// States is called at most once, and only if the configuration does not tell some resource's instance keys.
	States func() ([]*refs.State, error)
	// Terraform is the version of the program in use, or nil if it is not known.
	Terraform *version.Version
}

// Result is what adoption would do. Nothing is written until Write is called.
type Result struct {
	Adopted []Adopted
	Left    []Left
	Changes []rewrite.Change
	// Modules are those that the new calls need.
	Modules  []*model.Module
	Warnings []string
}

// Adopted is a resource that becomes a module call.
type Adopted struct {
	Address string
	Place   hcl.Range
	Call    string // module.NAME
	Source  string
	Moves   []rewrite.Move
	// KeysFromState is set if the moves cover only the instances that the state holds.
	KeysFromState bool
}

// Left is a resource that stays as it is.
type Left struct {
	Address string
	Refusal
}

// candidate is a resource on its way to being a call.
type candidate struct {
	*tffiles.Resource
	module        *model.Module
	name, source  string
	keys          []string // as they are written between brackets
	keysFromState bool
	// viaThis holds the references that have to read the module's object of all outputs.
	viaThis map[*refs.Use]bool
}

type planner struct {
	*Directory
	Options
	// modules holds nil for a type that min_terraform rules out.
	modules map[model.Target]*model.Module
}

// Plan judges the resources, which come from Select, and works out the new text of the files.
func (d *Directory) Plan(ctx context.Context, resources []*tffiles.Resource, options Options) (*Result, error) {
	options.States = sync.OnceValues(options.States)
	p := &planner{Directory: d, Options: options, modules: map[model.Target]*model.Module{}}
	library, err := p.buildModules(ctx, resources)
	if err != nil {
		return nil, err
	}
	out, err := relativeSource(d.Path, options.Out)
	if err != nil {
		return nil, err
	}
	result, names := &Result{}, d.newCallNamer()
	var adopted []*candidate
	for _, resource := range resources {
		c := &candidate{Resource: resource}
		if refusal := p.judge(c); refusal != nil {
			result.Left = append(result.Left, Left{resource.Address(), *refusal})
			continue
		}
		c.name, c.source = names.take(resource), out+c.module.Dir()
		adopted = append(adopted, c)
		result.Adopted = append(result.Adopted, Adopted{
			Address: c.Address(), Place: c.DefRange, Call: "module." + c.name, Source: c.source, Moves: c.moves(), KeysFromState: c.keysFromState,
		})
	}
	if result.Changes, err = p.changes(adopted); err != nil {
		return nil, err
	}
	warnings := library.Warnings
	for _, module := range library.Modules {
		if slices.ContainsFunc(adopted, func(c *candidate) bool { return c.module == module }) {
			result.Modules = append(result.Modules, module)
		} else {
			warnings = slices.DeleteFunc(warnings, func(text string) bool { return strings.HasPrefix(text, module.Dir()+":") })
		}
	}
	if len(adopted) > 0 {
		result.Warnings = slices.Concat(warnings, p.warnings(adopted, result.Modules))
	}
	return result, nil
}

// judge fills in the candidate, or says why it stays. The state comes last, as reading it is slow.
func (p *planner) judge(c *candidate) *Refusal {
	for _, check := range []func(*candidate) *Refusal{
		p.checkFiles, p.findModule, p.checkVersions, p.checkLifecycle, p.checkArguments, p.checkReferences, p.findKeys,
	} {
		if refusal := check(c); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (p *planner) buildModules(ctx context.Context, resources []*tffiles.Resource) (*walk.Library, error) {
	var targets []model.Target
	for _, resource := range resources {
		target, found := p.targetOf(resource)
		if _, listed := p.modules[target]; found && !listed {
			targets, p.modules[target] = append(targets, target), nil
		}
	}
	library, err := p.Request.BuildTargets(ctx, targets)
	if err != nil {
		return nil, err
	}
	for _, module := range library.Modules {
		p.modules[module.Target] = module
	}
	return library, nil
}

// targetOf finds a block's type in the schema of the provider that the block uses. Its Provider is nil if that has no schema.
func (p *planner) targetOf(resource *tffiles.Resource) (target model.Target, found bool) {
	target = model.Target{Kind: schema.Kind(resource.Kind), Type: resource.Type}
	address, err := schema.ParseAddress(p.ProviderSource(resource.ProviderName()))
	for _, provider := range p.Request.Providers {
		if err == nil && provider.Address == address {
			target.Provider = provider
			return target, provider.Schema.Has(target.Kind, target.Type)
		}
	}
	return target, false
}

func (p *planner) findModule(c *candidate) *Refusal {
	target, found := p.targetOf(c.Resource)
	source := p.ProviderSource(c.ProviderName())
	switch c.module = p.modules[target]; {
	case target.Provider == nil:
		return refuse(NoSchema, c.DefRange, "there is no schema of its provider %s; use --dir, or add it with --provider", source)
	case !found:
		return refuse(NoSchema, c.DefRange, "the schema of %s has no resource %s; read it from the version that this directory uses", source, c.Type)
	case c.module == nil:
		return refuse(Version, c.DefRange, "its module needs a Terraform above min_terraform")
	}
	dir := filepath.Join(p.Out, c.module.Dir())
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if tffiles.IsConfig(entry.Name()) && !slices.Contains([]string{"main.tf", "variables.tf", "outputs.tf", "versions.tf"}, entry.Name()) {
			return refuse(HouseRules, c.DefRange, "its module has a file of yours, %s, which may change the plan", filepath.Join(dir, entry.Name()))
		}
	}
	return nil
}

// relativeSource gives what a call's source starts with: Terraform takes only ./ and ../ for a local path.
func relativeSource(dir, out string) (string, error) {
	from, err := realPath(dir)
	if err != nil {
		return "", err
	}
	to, err := realPath(out)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return "", fmt.Errorf("a call in %s cannot reach %s by a relative path; choose another --out: %w", dir, out, err)
	}
	if relative = filepath.ToSlash(relative) + "/"; !strings.HasPrefix(relative, "../") && relative != "./" {
		relative = "./" + relative
	}
	return relative, nil
}

// realPath follows the links in as much of a path as exists, since .. does not lead back through a link.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil || filepath.Dir(path) == path {
		return path, err
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, nil
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func (p *planner) checkFiles(c *candidate) *Refusal {
	if description := p.Frozen[c.File]; description != "" {
		return refuse(FrozenFile, c.DefRange, "it is declared in %s, which adopt does not rewrite", description)
	}
	if at, IsPinned := p.Pinned[c.Address()]; IsPinned {
		return refuse(FrozenFile, at.Place, "it is named in %s, which adopt does not rewrite", p.Frozen[at.File])
	}
	return nil
}
