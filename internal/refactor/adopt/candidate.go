package adopt

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/adopt/group"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// candidate is a resource on its way to being a call.
type candidate struct {
	run      *run
	dir      *refs.Module
	resource *load.Resource
	address  string
	// member is nil outside a group.
	member *group.Member
	module *model.Module
	// refusal is nil if the resource is adopted.
	refusal *refactor.Refusal

	name, source string
	instances    refs.Instances
	// viaThis holds the references that have to read the module's object of all outputs.
	viaThis map[*refs.Use]bool
	// undecided names the validations that only a plan can decide.
	undecided   []string
	differences []call.Difference
}

func (r *run) newCandidate(dir *refs.Module, resource *load.Resource) *candidate {
	return &candidate{run: r, dir: dir, resource: resource, address: resource.Address()}
}

// judgeDirectory forms the groups, judges each other resource alone, and names the calls.
func (r *run) judgeDirectory(ctx context.Context, selection Selected) (candidates []candidate, err error) {
	dir := selection.Module
	library, err := relativeSource(dir.Path, r.options.Out)
	if err != nil {
		return nil, err
	}
	asCandidate := map[*group.Member]*candidate{}
	members, misses, err := group.Form(ctx, r.blueprints, selection.Resources, group.Options{
		Dir: dir, Secrets: r.secrets, AllowChanges: r.options.AllowChanges,
		Stored: r.storedValues(dir),
		CheckMove: func(m *group.Member) *refactor.Refusal {
			c := r.newCandidate(dir, m.Resource)
			c.member, c.module = m, m.Module()
			asCandidate[m] = c
			return c.judgeMember()
		},
		CheckReferences: func(m *group.Member) *refactor.Refusal { return asCandidate[m].checkReferences() },
	})
	if err != nil {
		return nil, err
	}
	r.notGrouped = append(r.notGrouped, misses...)
	names := newCallNamer(dir, members)
	add := func(c *candidate, name string) {
		c.name, c.source = name, library+c.module.Dir()
		if source := r.options.LibrarySource; source != nil {
			c.source = source.Address(c.module.Dir())
		}
		candidates = append(candidates, *c)
	}
	for _, resource := range selection.Resources {
		switch m := members[resource.Address()]; {
		case m == nil && r.options.Imported[ResourceIn{dir.Path, resource.Address()}].HasFailed:
		case m == nil:
			c := r.newCandidate(dir, resource)
			c.refusal = c.judge()
			if c.refusal == nil {
				add(c, names.take(resource))
			} else {
				candidates = append(candidates, *c)
			}
		case m.IsPrimary():
			name := resource.Name
			if !slices.Contains(selection.FreedNames, name) || !names.takeFreed(name) {
				name = names.take(resource)
			}
			for _, member := range m.Group.Resources {
				add(asCandidate[member], name)
			}
		}
		// Once the context has ended every value is unknown, so no judgement counts.
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return candidates, nil
}

// storedValues reads each resource's values once. Those of an object that is to be imported are in no state yet.
func (r *run) storedValues(dir *refs.Module) func(address string) []cty.Value {
	known := map[string][]cty.Value{}
	return func(address string) []cty.Value {
		if _, isRead := known[address]; !isRead {
			known[address] = dir.StoredValues(address)
			if imported, isImported := r.options.Imported[ResourceIn{dir.Path, address}]; isImported && !imported.HasFailed {
				known[address] = append(known[address], imported.Values)
			}
		}
		return known[address]
	}
}

// judge fills in a candidate for a plain module, or says why it stays. The state comes last, as reading it is slow.
func (c *candidate) judge() *refactor.Refusal {
	return firstRefusal(
		c.checkFiles, c.findModule, c.checkOwnFiles, c.checkProvider, c.checkArguments, c.checkReferences, c.findInstances,
	)
}

// judgeMember is judge for what does not depend on the other members of a group.
func (c *candidate) judgeMember() *refactor.Refusal {
	return firstRefusal(c.checkGroupable, c.checkFiles, c.checkOwnFiles, c.checkProvider, c.findInstances)
}

func firstRefusal(checks ...func() *refactor.Refusal) *refactor.Refusal {
	for _, check := range checks {
		if refusal := check(); refusal != nil {
			return refusal
		}
	}
	return nil
}

// refuse points at the resource's first line.
func (c *candidate) refuse(reason refactor.Reason, format string, args ...any) *refactor.Refusal {
	return refactor.Refuse(reason, c.resource.DefRange, format, args...)
}

func (c *candidate) checkGroupable() *refactor.Refusal {
	isShared := func(u *refs.Use) bool { return c.dir.Shared[u.File] != "" }
	switch {
	case config.AnyMatches(c.run.options.Exclude, c.address):
		return c.refuse(call.Excluded, "--exclude names it")
	case c.run.options.Imported[ResourceIn{c.dir.Path, c.address}].HasFailed:
		return c.refuse(call.Import, "it cannot be imported")
	case c.dir.Shared[c.resource.File] != "" || slices.ContainsFunc(c.dir.Uses[c.address], isShared):
		return c.refuse(call.FrozenFile, "it is named in a file that several directories share, and groups are formed in one")
	}
	return nil
}

func (c *candidate) checkArguments() *refactor.Refusal {
	w := c.writer(nil)
	w.Check()
	c.undecided, c.differences = w.Undecided, w.Differences
	return w.Refusal
}

// writer takes the edits to the references inside the resource.
func (c *candidate) writer(edits []edit.Edit) *call.Writer {
	subject := call.Subject{Dir: c.dir, Resource: c.resource, Module: c.module, Secrets: c.run.secrets}
	if c.run.options.AllowChanges {
		subject.Mode = call.AllowChanges
	}
	return subject.Writer(edits)
}

// sharesCall reports whether waiting for the call is more than waiting for this resource.
func (c *candidate) sharesCall() bool { return c.member != nil && c.member.Group.HoldsMore() }

func (c *candidate) adopted() Adopted {
	a := Adopted{
		Dir: c.dir.Path, Address: c.address, Place: c.resource.DefRange, Call: "module." + c.name, Source: c.source,
		Moves: c.moves(), KeysFromState: c.instances.FromState,
		CallFile: c.resource.File.Path, MayChange: len(c.differences) > 0,
	}
	if c.member != nil {
		g := c.member.Group
		a.CallFile, a.MayChange = g.Resources[0].Resource.File.Path, len(g.Differences) > 0
		a.Blueprint = g.Module.Blueprint.Settings.Name
	}
	return a
}
