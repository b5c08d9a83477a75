package emit

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var gitHubParser = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

// markupIn names what GitHub's Markdown finds in a line, other than one paragraph of text, code spans, addresses and http links.
func markupIn(line string) (kinds []string) {
	source := []byte(line)
	_ = ast.Walk(gitHubParser.Parse(text.NewReader(source)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.Document, *ast.Paragraph, *ast.Text, *ast.CodeSpan, *ast.AutoLink:
		case *ast.Link:
			if !strings.HasPrefix(string(node.Destination), "http") {
				kinds = append(kinds, string(node.Destination))
			}
		default:
			kinds = append(kinds, node.Kind().String())
		}
		return ast.WalkContinue, nil
	})
	return kinds
}

func TestRandomProseHoldsNoMarkup(t *testing.T) {
	pieces := []string{
		"`", "`", "``", "`a`", `\`, "*", "_", "~", "[", "]", "(", ")", "<", ">", "!", "#", "-", "|", "&", ":", ".", "1", "a", " ", " ", "\n",
		"<b>", "<b a=b>", "`<b>`", "www.example.com/", "ftp://example.com/", "<!--", "![a]", "(b.png)", "https://example.com/", "<https://example.com/>", "[a](https://example.com/)", "](https://example.com/)",
	}
	random := rand.New(rand.NewPCG(1, 1))
	bad := 0
	for range 200_000 {
		var given string
		for range 1 + random.IntN(9) {
			given += pieces[random.IntN(len(pieces))]
		}
		if k := markupIn(prose(given)); k != nil && bad < 40 {
			bad++
			t.Logf("%q gives %q %v", given, prose(given), k[0])
		}
	}
	require.Zero(t, bad)
}
