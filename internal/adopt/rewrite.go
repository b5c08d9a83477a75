package adopt

import (
	"slices"

	"tfmodgen/internal/refs"
	"tfmodgen/internal/rewrite"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// changes gives the new text of every file that declares or names an adopted resource.
func (p *planner) changes(adopted []*candidate) ([]rewrite.Change, error) {
	blocks := rewrite.Blocks{Amended: p.referenceEdits(adopted), Replaced: map[*hclsyntax.Block]rewrite.Replacement{}}
	for _, c := range adopted {
		// checkArguments has written this call once without refusal; only its references differ now.
		call, _ := p.writeCall(c, blocks.Amended[c.Syntax])
		blocks.Replaced[c.Syntax] = rewrite.Replacement{Text: call, Moves: c.moves()}
	}
	return blocks.Changes(p.Dir)
}

// referenceEdits gives, by top-level block, the edits that follow from the resources' new addresses.
func (p *planner) referenceEdits(adopted []*candidate) map[*hclsyntax.Block][]rewrite.Edit {
	edits := map[*hclsyntax.Block][]rewrite.Edit{}
	readers := map[refs.Site][]string{}
	for _, c := range adopted {
		uses := p.Uses[c.Address()]
		for _, u := range uses {
			edits[u.Top] = append(edits[u.Top], p.respell(c, u)...)
			// Terraform takes the provider of a target in a module from the call, and refuses one here.
			if provider := u.Top.Body.Attributes["provider"]; provider != nil && u.IsImportTarget() {
				edits[u.Top] = append(edits[u.Top], rewrite.Cut(u.File, provider.SrcRange))
			}
			waitsAlready := func(other *refs.Use) bool { return other.Owner == u.Owner && other.IsMeta("depends_on") }
			if u.Owner.Type == "data" && !slices.ContainsFunc(uses, waitsAlready) {
				reader := refs.Site{File: u.File, Top: u.Top, Owner: u.Owner}
				readers[reader] = append(readers[reader], "module."+c.name)
			}
		}
	}
	for reader, calls := range readers {
		edits[reader.Top] = append(edits[reader.Top], waitFor(reader.File, reader.Owner, calls)...)
	}
	return edits
}
