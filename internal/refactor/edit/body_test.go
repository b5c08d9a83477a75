package edit

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/require"
)

func TestBodyKeepsItsComments(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"empty":                 {"{\n}", "{}"},
		"one line":              {"{ a = 1 }", "{ a = 1 }"},
		"comments everywhere":   {body: "{ # open\n# above\na = 1 # after\n\n/* b */\nb = 2\n# last\n}"},
		"blank lines":           {"{\n\na = 1\n\n\nb = 2\n}", "{\na = 1\n\nb = 2\n}"},
		"a block stands apart":  {"{\na = 1\nb {}\nc = 2\n}", "{\na = 1\n\nb {}\n\nc = 2\n}"},
		"CRLF outside heredocs": {"{ # x\r\na = <<E\r\ny\r\nE\r\n}", "{ # x\na = <<E\r\ny\r\nE\n}"},
	} {
		t.Run(name, func(t *testing.T) {
			src := []byte("block " + c.body + "\n")
			file, diags := hclsyntax.ParseConfig(src, "", hcl.InitialPos)
			require.Empty(t, diags)
			items, notes, layout := NotesIn(src, file.Body.(*hclsyntax.Body).Blocks[0])
			var entries []Entry
			for i, item := range items {
				_, isBlock := item.(*hclsyntax.Block)
				entries = append(entries, Entry{Code: string(item.Range().SliceBytes(src)), Note: notes[i], IsBlock: isBlock})
			}
			if c.want == "" {
				c.want = c.body
			}
			require.Equal(t, c.want, WithLineEnd(layout.Enclose("{", entries, "", "}"), "\n"))
		})
	}
}
