package adopt

import (
	"slices"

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
	readers := map[site][]string{}
	for _, c := range adopted {
		uses := p.named[c.Address()]
		for _, u := range uses {
			edits[u.top] = append(edits[u.top], p.respell(c, u)...)
			// Terraform takes the provider of a target in a module from the call, and refuses one here.
			if provider := u.top.Body.Attributes["provider"]; provider != nil && u.isImportTarget() {
				edits[u.top] = append(edits[u.top], rewrite.Cut(u.file, provider.SrcRange))
			}
			waitsAlready := func(other *use) bool { return other.owner == u.owner && other.isMeta("depends_on") }
			if u.owner.Type == "data" && !slices.ContainsFunc(uses, waitsAlready) {
				reader := site{file: u.file, top: u.top, owner: u.owner}
				readers[reader] = append(readers[reader], "module."+c.name)
			}
		}
	}
	for reader, calls := range readers {
		edits[reader.top] = append(edits[reader.top], waitFor(reader.file, reader.owner, calls)...)
	}
	return edits
}
