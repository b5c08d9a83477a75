package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/tffiles"
)

// rewrite gives the new text of every file that declares or names an adopted resource.
func (p *planner) rewrite(adopted []*candidate) ([]Change, error) {
	edits := p.referenceEdits(adopted)
	calls := map[*hclsyntax.Block]*candidate{}
	for _, c := range adopted {
		calls[c.Syntax] = c
	}
	var changes []Change
	for _, file := range p.Files {
		if p.frozen[file] != "" {
			continue
		}
		change := Change{Path: file.Path, before: file.Bytes}
		for i, block := range file.Syntax.Blocks {
			if c := calls[block]; c != nil {
				limit := len(file.Bytes)
				if i+1 < len(file.Syntax.Blocks) {
					limit = file.Syntax.Blocks[i+1].TypeRange.Start.Byte
				}
				change.edits = append(change.edits, p.replaceResource(c, edits[block], limit))
			} else if len(edits[block]) > 0 {
				change.edits = append(change.edits, amendBlock(file, block, edits[block]))
			}
		}
		if len(change.edits) == 0 {
			continue
		}
		change.after = []byte(applyEdits(file.Bytes, 0, len(file.Bytes), change.edits))
		if _, diags := tffiles.Parse(file.Path, change.after); diags.HasErrors() {
			return nil, fmt.Errorf("nothing was changed, because the new text of %s would not parse, which is a fault in tfmodgen; adopt the other resources by their globs: %s", file.Path, diags.Error())
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// referenceEdits gives, by top-level block, the edits that follow from the resources' new addresses.
func (p *planner) referenceEdits(adopted []*candidate) map[*hclsyntax.Block][]edit {
	edits := map[*hclsyntax.Block][]edit{}
	readers := map[site][]string{}
	for _, c := range adopted {
		uses := p.named[c.Address()]
		for _, u := range uses {
			edits[u.top] = append(edits[u.top], p.respell(c, u)...)
			// Terraform takes the provider of a target in a module from the call, and refuses one here.
			if provider := u.top.Body.Attributes["provider"]; provider != nil && u.isImportTarget() {
				edits[u.top] = append(edits[u.top], cut(u.file, provider.SrcRange))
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

// amendBlock edits a block that stays. It keeps the block formatted if it was, and otherwise leaves its layout alone.
func amendBlock(file *tffiles.File, block *hclsyntax.Block, edits []edit) edit {
	place := block.Range()
	before, after := string(place.SliceBytes(file.Bytes)), applyEdits(file.Bytes, place.Start.Byte, place.End.Byte, edits)
	if format(before) == before {
		after = format(after)
	}
	return replace(place, after)
}

// replaceResource puts the call in the resource's place, and its moved blocks below. The next block starts at limit.
func (p *planner) replaceResource(c *candidate, edits []edit, limit int) edit {
	// checkArguments has written this call once without refusal; only its references differ now.
	call, _ := p.writeCall(c, edits)
	place, eol := c.Syntax.Range(), lineEnd(c.File, c.Syntax)
	remark, _ := splitAtLineEnd(string(c.File.Bytes[place.End.Byte:limit]))
	place.End.Byte += len(remark)
	var text strings.Builder
	text.WriteString(format(call + remark))
	for _, move := range c.moves() {
		text.WriteString(strings.Join([]string{"", "", "moved {", "  from = " + move.From, "  to   = " + move.To, "}"}, eol))
	}
	return replace(place, text.String())
}
