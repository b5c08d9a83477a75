package upgrade

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Rewrite gives the upgrade to the driver. Each caller that could be mended is a part.
func (u *Upgrade) Rewrite() *refactor.Rewrite {
	rewrite := &refactor.Rewrite{Reach: u.reach(), EmptyPlanPasses: true, Retry: u.switchToImports}
	refused := u.refusals(nil)
	var identities []string
	isListed := map[string]bool{}
	for _, c := range u.callers {
		if id := c.identity(); refused[id] == nil && !isListed[id] {
			identities, isListed[id] = append(identities, id), true
			rewrite.Parts = append(rewrite.Parts, u.partOf(c))
		}
	}
	rewrite.Draft = func(_ context.Context, putBack map[int]refactor.Refusal) (refactor.Draft, error) {
		byIdentity := map[string]*refactor.Refusal{}
		for i, why := range putBack {
			byIdentity[identities[i]] = &why
		}
		return u.draft(u.refusals(byIdentity))
	}
	return rewrite
}

func (u *Upgrade) partOf(c *caller) prove.Part {
	part := prove.Part{
		Place: c.place, MayChange: u.options.AllowChanges, MayImport: len(u.options.Successors) > 0,
		MustBeApplied: c.route.inPlace && c.hasEdits(),
	}
	if c.unit != nil {
		part.Unit = filepath.Dir(c.file.Path)
	} else {
		part.Blocks = []addrs.Address{addrs.Call(c.block.Name)}
	}
	return part
}

// reach leaves out the roots in which nothing is to be proved.
func (u *Upgrade) reach() (reach refactor.Reach) {
	var modules []*refs.Module
	readers := map[string]bool{}
	for _, c := range u.callers {
		if c.refusal == nil && c.in != nil && !slices.Contains(modules, c.in) {
			modules = append(modules, c.in)
		}
		for file := range c.readEdits {
			readers["the reads of renamed outputs in "+file.Path] = true
		}
	}
	reach = refactor.ReachOfModules(modules)
	reach.Others = append(reach.Others, slices.Sorted(maps.Keys(readers))...)
	return reach
}

// refusals adds the callers that cannot be mended to those that were put back, by identity.
func (u *Upgrade) refusals(putBack map[string]*refactor.Refusal) map[string]*refactor.Refusal {
	all := map[string]*refactor.Refusal{}
	maps.Copy(all, putBack)
	for _, c := range u.callers {
		refusal := c.refusal
		if refusal == nil {
			_, refusal = u.transferOf(c)
		}
		if refusal != nil {
			all[c.identity()] = refusal
		}
	}
	return all
}

func (u *Upgrade) setResult(refused map[string]*refactor.Refusal) {
	u.Result.Upgraded, u.Result.Left = nil, nil
	for _, c := range u.callers {
		if why := refused[c.identity()]; why != nil {
			u.Result.Left = append(u.Result.Left, Left{c.name, *why, c.route.inPlace})
			continue
		}
		transfer, _ := u.transferOf(c)
		u.Result.Upgraded = append(u.Result.Upgraded,
			Upgraded{c.name, c.place, c.source, c.route.source, transfer.moves, transfer.imports, c.mended.Changes})
	}
}

func (u *Upgrade) draft(refused map[string]*refactor.Refusal) (draft refactor.Draft, err error) {
	u.setResult(refused)
	if draft.Changes, err = u.changes(refused, false); err != nil || !u.options.Rewriting.Write {
		return draft, err
	}
	if slices.ContainsFunc(u.callers, func(c *caller) bool {
		return c.route.inPlace && refused[c.identity()] != nil || len(c.readEdits) > 0
	}) {
		draft.StandIn = &refactor.StandIn{}
		draft.StandIn.Changes, err = u.changes(refused, true)
	}
	return draft, err
}

// fileEdits collects edits by top-level block, and those of units by file.
type fileEdits struct {
	blocks edit.Blocks
	units  map[*load.File][]edit.Edit
}

func (f fileEdits) of(c *caller) []edit.Edit {
	if c.unit != nil {
		return f.units[c.file]
	}
	return f.blocks.Amended[c.block.Syntax]
}

func (f fileEdits) add(c *caller, edits ...edit.Edit) {
	if c.unit != nil {
		f.units[c.file] = append(f.of(c), edits...)
	} else {
		f.blocks.Amended[c.block.Syntax] = append(f.of(c), edits...)
	}
}

func (f fileEdits) setSource(c *caller, code string) {
	switch {
	case c.sourceExpr != nil:
		f.add(c, edit.Replace(c.sourceExpr.Range(), code))
	case c.unit != nil && hasOwnFile(c.unit):
		f.add(c, c.unitSourceEdit(code))
	}
}

// changes gives the new files. In the stand-in, the callers in place that stay call a copy of their old module, and
// units read their dependencies by the old names, which are all that the states have until those are applied.
func (u *Upgrade) changes(refused map[string]*refactor.Refusal, isStandIn bool) ([]edit.Change, error) {
	f := fileEdits{units: map[*load.File][]edit.Edit{}, blocks: edit.Blocks{
		Amended: map[*hclsyntax.Block][]edit.Edit{}, Added: map[*hclsyntax.Block][]string{},
		MovedFile: u.options.Rewriting.MovedFile,
	}}
	var kept []*caller
	for _, c := range u.callers {
		switch {
		case refused[c.identity()] == nil:
			kept = append(kept, c)
		case isStandIn && c.route.inPlace:
			source, err := u.old.sourceFor(c)
			if err != nil {
				return nil, err
			}
			f.setSource(c, tfexpr.Quote(source))
		}
	}
	for _, c := range kept {
		if c.route.code != "" {
			f.setSource(c, c.route.code)
		}
		for block, edits := range c.mended.Reads {
			f.blocks.Amended[block] = append(f.blocks.Amended[block], edits...)
		}
		for file, edits := range c.readEdits {
			if !isStandIn {
				f.units[file] = append(f.units[file], edits...)
			}
		}
	}
	// The arguments come last, as they take along the edits that lie in them.
	for _, c := range kept {
		f.add(c, c.mended.Arguments(f.of(c))...)
		if transfer, _ := u.transferOf(c); c.block != nil {
			f.blocks.Added[c.block.Syntax] = transfer.blocks()
		}
	}
	return u.apply(f)
}

func (u *Upgrade) apply(f fileEdits) (changes []edit.Change, err error) {
	if u.tree != nil {
		if changes, err = f.blocks.InTree(u.tree); err != nil {
			return nil, err
		}
	}
	for _, unit := range u.units {
		if own := unit.Files[0]; len(f.units[own]) > 0 {
			change, err := edit.InFile(own, f.units[own])
			if err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
	}
	return changes, nil
}
