package pages

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// longestMarkedUp is the size in bytes above which a paragraph is taken as plain text. From each bracket that is
// never closed, the parser searches the rest of its paragraph.
const longestMarkedUp = 4096

var markdown = func() parser.Parser {
	inline := parser.DefaultInlineParsers()
	for i := range inline {
		inline[i].Value = shortOnly{inline[i].Value.(parser.InlineParser)}
	}
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
}()

// shortOnly is an inline parser that passes over long paragraphs.
type shortOnly struct{ parser.InlineParser }

func (p shortOnly) Parse(block ast.Node, reader text.Reader, context parser.Context) ast.Node {
	if lines := block.Lines(); lines.At(lines.Len()-1).Stop-lines.At(0).Start > longestMarkedUp {
		return nil
	}
	return p.InlineParser.Parse(block, reader, context)
}

// CloseBlock lets the parser of links turn the brackets that stayed open back into text.
func (p shortOnly) CloseBlock(block ast.Node, reader text.Reader, context parser.Context) {
	if closer, isCloser := p.InlineParser.(parser.CloseBlocker); isCloser {
		closer.CloseBlock(block, reader, context)
	}
}
