package engine

import (
	"context"
	"maps"
	"slices"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt"
	"tfmodgen/internal/refactor/adopt/imports"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/prove"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
)

// writeImports gives the roots' import blocks their resources, in memory. It returns the tree that has those.
func (run *Adoption) writeImports(ctx context.Context, driver *refactor.Driver, tree *refs.Tree) (*refs.Tree, error) {
	if !slices.ContainsFunc(tree.Roots, imports.IsNeeded) {
		return tree, nil
	}
	request, err := run.request(ctx, tree)
	if err != nil {
		return nil, err
	}
	options := imports.Options{
		CLI: run.engine.CLI, Try: driver.Try, Secrets: secrets.NewFinder(request.Providers),
		Status: run.engine.Progress.Status,
		Globs:  run.Job.Selection.Globs, Exclude: run.Job.Selection.Exclude, AllowChanges: run.Job.AllowChanges,
	}
	for _, root := range tree.Roots {
		result, err := imports.Write(ctx, root, options)
		if err != nil {
			return nil, err
		}
		run.Imports = append(run.Imports, result)
		run.Warnings = append(run.Warnings, result.Warnings...)
	}
	return tree.Reread(edit.Texts(run.importChanges()))
}

func (run *Adoption) importChanges() (changes []edit.Change) {
	for _, result := range run.Imports {
		changes = append(changes, result.Changes...)
	}
	return changes
}

// imported tells adopt what the provider has read of each object, and keeps it from those that cannot be imported.
func (run *Adoption) imported() map[adopt.ResourceIn]adopt.Import {
	all := map[adopt.ResourceIn]adopt.Import{}
	for _, result := range run.Imports {
		for _, taken := range result.Taken {
			all[adopt.ResourceIn{Dir: result.Dir, Address: taken.Address}] = adopt.Import{Values: taken.Values}
		}
		for _, left := range result.Left {
			all[adopt.ResourceIn{Dir: result.Dir, Address: left.Address}] = adopt.Import{HasFailed: true}
		}
	}
	return all
}

// afterImports makes a rewrite of the tree with the imported resources into one of the files on disk. The first plan of
// the proof then has those resources, whose own trials have shown that they only import.
func (run *Adoption) afterImports(rewrite *refactor.Rewrite) {
	imported := run.importChanges()
	rewrite.Variables = map[string]string{}
	for _, result := range run.Imports {
		maps.Copy(rewrite.Variables, result.Variables)
	}
	// This part changes no plan, so it is put back for good only if the whole rewrite is.
	own := len(rewrite.Parts)
	if len(imported) > 0 {
		rewrite.Parts = append(rewrite.Parts, prove.Part{Blocks: []addrs.Address{nil}, MayImport: true})
	}
	draftCalls := rewrite.Draft
	rewrite.Draft = func(ctx context.Context, putBack map[int]refactor.Refusal) (refactor.Draft, error) {
		draft, err := draftCalls(ctx, putBack)
		if putBack[own].Detail == "" {
			draft.Changes = edit.Compose(imported, draft.Changes)
		}
		for _, result := range run.Imports {
			if !result.HasHidden() {
				continue
			}
			if draft.StandIn == nil {
				draft.StandIn = &refactor.StandIn{Changes: draft.Changes}
			}
			draft.StandIn.Changes = result.Hide(draft.StandIn.Changes)
		}
		return draft, err
	}
}
