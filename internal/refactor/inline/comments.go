package inline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
)

// These comments tell a scanner to pass over a finding: the first above a block, and the second inside it.
var (
	ignoreAbove = regexp.MustCompile(`(?m)^.*((trivy|tfsec):ignore|(checkov|bridgecrew|cortex):skip).*\n`)
	skipInside  = regexp.MustCompile(`(?m)^.*(checkov|bridgecrew|cortex):skip.*\n`)
)

// withComments puts into the first of a call's new blocks the comments that have found no place in any of them, nor
// in the locals. A comment for a scanner was about the whole call, so it goes to every block.
func withComments(call *load.Block, blocks []string, locals string) []string {
	code := string(call.Syntax.Range().SliceBytes(call.File.Bytes))
	lost := edit.LostComments(code, strings.Join(blocks, "\n")+"\n"+locals, "\n")
	if len(blocks) == 0 && lost != "" {
		return []string{strings.TrimSuffix(lost, "\n")}
	}
	heading := strings.ReplaceAll(edit.Heading(call.File, call.Syntax), "\r", "")
	above := strings.Join(ignoreAbove.FindAllString(heading, -1), "")
	inside := strings.Join(skipInside.FindAllString(topComments(call), -1), "")
	for i, block := range blocks {
		missing := edit.LostComments(inside, block, "\n")
		if i == 0 {
			blocks[i] = withRemarks(block, lost+edit.LostComments(missing, lost, "\n"))
		} else {
			blocks[i] = above + withRemarks(block, missing)
		}
	}
	return blocks
}

// topComments gives the comments in a block that are not inside an argument's value, a line each.
func topComments(block *load.Block) string {
	var values []edit.Edit
	for _, attribute := range block.Attributes {
		values = append(values, edit.Replace(attribute.Expr.Range(), ""))
	}
	at := block.Syntax.Range()
	return edit.LostComments(edit.Apply(block.File.Bytes, at.Start.Byte, at.End.Byte, values), "", "\n")
}

// withRemarks puts lines below the one on which a block opens.
func withRemarks(block, lines string) string {
	if lines == "" {
		return block
	}
	tokens, _ := hclsyntax.LexConfig([]byte(block), "", hcl.InitialPos)
	i := slices.IndexFunc(tokens, func(token hclsyntax.Token) bool { return token.Type == hclsyntax.TokenOBrace })
	opened := tokens[i].Range.End.Byte
	remark, rest := edit.SplitAtLineEnd(block[opened:])
	if tokens[i+1].Type == hclsyntax.TokenCBrace {
		remark, rest = "", "}"
	}
	return block[:opened] + remark + "\n" + lines + rest
}
