package adopt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/adopt/group"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
)

// changes gives the new text of every file that declares or names an adopted resource.
func (r *run) changes(adopted []*candidate) (changes []edit.Change, err error) {
	blocks := edit.Blocks{
		Amended: referenceEdits(adopted), Replaced: map[*hclsyntax.Block]edit.Replacement{}, MovedFile: r.options.MovedFile,
	}
	moves := map[*group.Group][]addrs.Move{}
	for _, c := range adopted {
		if c.member != nil {
			moves[c.member.Group] = append(moves[c.member.Group], c.moves()...)
		}
	}
	for _, c := range adopted {
		// Each call has been written once without refusal; only its references differ now.
		var replacement edit.Replacement
		switch m := c.member; {
		case m == nil:
			replacement.Text = c.writer(blocks.Amended[c.resource.Syntax]).Call(c.name, c.source)
			replacement.Moves = c.moves()
		case m.IsPrimary():
			replacement.Text = m.Group.Write(c.name, c.source, blocks.Amended)
			replacement.Moves = moves[m.Group]
		}
		blocks.Replaced[c.resource.Syntax] = replacement
	}
	return blocks.InTree(r.tree)
}

// referenceEdits gives, by top-level block, the edits that follow from the resources' new addresses.
func referenceEdits(adopted []*candidate) map[*hclsyntax.Block][]edit.Edit {
	edits := map[*hclsyntax.Block][]edit.Edit{}
	readers := map[refs.Site][]string{}
	type awaitedCall struct {
		list *hclsyntax.Attribute
		call string
	}
	firstUse, isMember := map[awaitedCall]*refs.Use{}, map[*hclsyntax.Block]bool{}
	for _, c := range adopted {
		isMember[c.resource.Syntax] = c.member != nil
		for _, u := range c.dir.Uses[c.address] {
			item := awaitedCall{u.Attribute, c.name}
			if first := firstUse[item]; first == nil || u.Expr.SrcRange.Start.Byte < first.Expr.SrcRange.Start.Byte {
				firstUse[item] = u
			}
		}
	}
	for _, c := range adopted {
		uses, waiting := c.dir.Uses[c.address], map[*hclsyntax.Block]bool{}
		for _, u := range uses {
			waiting[u.Owner] = waiting[u.Owner] || u.IsMeta("depends_on")
		}
		for _, u := range uses {
			if c.member != nil && c.member.Group.Drops(u) {
				continue
			}
			// Several members of a group are now one thing to wait for. A group's own depends_on is written anew.
			isFirst := firstUse[awaitedCall{u.Attribute, c.name}] == u
			if u.IsMeta("depends_on") && c.member != nil && !isMember[u.Owner] && !isFirst {
				edits[u.Top] = append(edits[u.Top], cutItem(u))
				continue
			}
			edits[u.Top] = append(edits[u.Top], c.rewriteUse(u)...)
			// Terraform takes the provider of a target in a module from the call, and refuses one here.
			if provider := u.Top.Body.Attributes["provider"]; provider != nil && u.IsImportTarget() {
				edits[u.Top] = append(edits[u.Top], edit.Cut(u.File, provider.SrcRange))
			}
			if u.Owner.Type == "data" && !waiting[u.Owner] && !c.sharesCall() {
				reader := refs.Site{File: u.File, Top: u.Top, Owner: u.Owner}
				readers[reader] = append(readers[reader], addrs.CallBlock(c.name))
			}
		}
		for _, i := range c.dir.Imports[c.address] {
			edits[i.Block] = append(edits[i.Block], c.retarget(i.File, i.Address, i.Target, ".module."+c.name)...)
		}
	}
	for reader, calls := range readers {
		edits[reader.Top] = append(edits[reader.Top], waitFor(reader.File, reader.Owner, calls)...)
	}
	return edits
}

// cutItem removes an item, other than the first, from depends_on.
func cutItem(u *refs.Use) edit.Edit {
	items, _ := hcl.ExprList(u.Attribute.Expr)
	place := u.Expr.SrcRange
	i := slices.IndexFunc(items, func(item hcl.Expression) bool { return item.Range() == place })
	if i > 0 && items[i-1].Range().End.Line == place.Start.Line {
		place.Start = items[i-1].Range().End
		return edit.Replace(place, "")
	}
	return edit.Cut(u.File, place)
}
