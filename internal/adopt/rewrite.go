package adopt

import (
	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// changes gives the new text of every file that declares or names an adopted resource.
func (r *run) changes(adopted []*candidate) (changes []rewrite.Change, err error) {
	blocks := rewrite.Blocks{Amended: r.referenceEdits(adopted), Replaced: map[*hclsyntax.Block]rewrite.Replacement{}, MovedFile: r.MovedFile}
	for _, c := range adopted {
		// checkArguments has written this call once without refusal; only its references differ now.
		call := r.in(c.in).newCallWriter(c, blocks.Amended[c.Syntax]).write()
		blocks.Replaced[c.Syntax] = rewrite.Replacement{Text: call, Moves: c.moves()}
	}
	return r.tree.Changes(blocks)
}

// referenceEdits gives, by top-level block, the edits that follow from the resources' new addresses.
func (r *run) referenceEdits(adopted []*candidate) map[*hclsyntax.Block][]rewrite.Edit {
	edits := map[*hclsyntax.Block][]rewrite.Edit{}
	readers := map[refs.Site][]string{}
	for _, c := range adopted {
		uses, waiting := c.in.Uses[c.Address()], map[*hclsyntax.Block]bool{}
		for _, u := range uses {
			waiting[u.Owner] = waiting[u.Owner] || u.IsMeta("depends_on")
		}
		for _, u := range uses {
			edits[u.Top] = append(edits[u.Top], r.in(c.in).respell(c, u)...)
			// Terraform takes the provider of a target in a module from the call, and refuses one here.
			if provider := u.Top.Body.Attributes["provider"]; provider != nil && u.IsImportTarget() {
				edits[u.Top] = append(edits[u.Top], rewrite.Cut(u.File, provider.SrcRange))
			}
			if u.Owner.Type == "data" && !waiting[u.Owner] {
				reader := refs.Site{File: u.File, Top: u.Top, Owner: u.Owner}
				readers[reader] = append(readers[reader], "module."+c.name)
			}
		}
		for _, i := range c.in.Imports[c.Address()] {
			edits[i.Block] = append(edits[i.Block], rewrite.Surround(i.File, i.Address, i.Target, ".module."+c.name, "."+c.module.Reference())...)
		}
	}
	for reader, calls := range readers {
		edits[reader.Top] = append(edits[reader.Top], waitFor(reader.File, reader.Owner, calls)...)
	}
	return edits
}
