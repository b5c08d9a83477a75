package emit

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/terraform/tfexpr"
)

// body is an hclwrite body, empty or parsed, with blank lines where a person would leave them.
type body struct {
	*hclwrite.Body
	hasItems bool
	// gapWanted holds back a blank line until it is known that the body goes on.
	gapWanted bool
	// isOneLine marks a parsed block of the form `name { a = 1 }`, which must be spread before it can take more.
	isOneLine bool
}

// writtenBody continues a block that a person wrote.
func writtenBody(block *hclwrite.Block) *body {
	inside := block.Body().BuildTokens(nil)
	return &body{
		Body: block.Body(), gapWanted: true, isOneLine: len(inside) == 0 || !bytes.HasSuffix(inside[0].Bytes, []byte("\n")),
		hasItems: len(bytes.TrimSpace(inside.Bytes())) > 0,
	}
}

func (b *body) spread() {
	inside := b.BuildTokens(nil)
	attributes := b.Attributes()
	for name := range attributes {
		b.RemoveAttribute(name)
	}
	b.Clear()
	b.AppendNewline()
	for name, attribute := range attributes {
		b.SetAttributeRaw(name, attribute.Expr().BuildTokens(nil))
	}
	if len(attributes) == 0 && len(inside) > 0 {
		b.AppendUnstructuredTokens(append(inside, tokens{}.marks("\n")...))
	}
	b.isOneLine = false
}

func writeHCL(write func(*body)) []byte {
	file := hclwrite.NewEmptyFile()
	write(&body{Body: file.Body()})
	all := file.BuildTokens(nil)
	padPlainNames(all)
	// A file of the flat list does not collect its tokens a second time.
	flat := hclwrite.NewEmptyFile()
	flat.Body().AppendUnstructuredTokens(all)
	return flat.Bytes()
}

// gap puts one blank line between what came before and what follows, if there are both.
func (b *body) gap() { b.gapWanted = true }

func (b *body) startItem() {
	if b.isOneLine {
		b.spread()
	}
	if b.gapWanted && b.hasItems {
		b.AppendNewline()
	}
	b.hasItems, b.gapWanted = true, false
}

// set takes an expression that is on one line.
func (b *body) set(name, expr string) { b.setTokens(name, tokens{}.text(expr)) }

func (b *body) setTokens(name string, expr tokens) {
	b.startItem()
	b.SetAttributeRaw(name, hclwrite.Tokens(expr))
}

func (b *body) block(keyword string, labels ...string) *body {
	b.gap()
	return b.adjacentBlock(keyword, labels...)
}

// adjacentBlock asks for no blank line, so that the block can follow its comment.
func (b *body) adjacentBlock(keyword string, labels ...string) *body {
	b.startItem()
	return &body{Body: b.AppendNewBlock(keyword, labels).Body()}
}

// emptyBlock writes `keyword {}`, which an hclwrite.Block would spread over two lines.
func (b *body) emptyBlock(keyword string, labels ...string) {
	header := tokens{}.text(keyword)
	for _, label := range labels {
		header = header.text(tfexpr.Quote(label))
	}
	b.gap()
	b.startItem()
	b.AppendUnstructuredTokens(hclwrite.Tokens(header.marks("{}\n")))
}

func (b *body) comment(text string) {
	b.startItem()
	b.AppendUnstructuredTokens(hclwrite.Tokens(tokens{}.endLine(text)))
}

// tokens is an expression in the making. It is one flat list, since hclwrite's
// TokensForObject and TokensForFunctionCall format their whole subtree at every level.
type tokens hclwrite.Tokens

// text adds a piece whose brackets balance, and which needs no formatting inside.
func (t tokens) text(text string) tokens {
	return append(t, &hclwrite.Token{Type: hclsyntax.TokenIdent, Bytes: []byte(text)})
}

// marks adds brackets, commas, equals signs and line ends, whose token types are their own characters.
func (t tokens) marks(marks string) tokens {
	characters, added := []byte(marks), make([]hclwrite.Token, len(marks))
	for i, mark := range characters {
		added[i] = hclwrite.Token{Type: hclsyntax.TokenType(mark), Bytes: characters[i : i+1]}
		t = append(t, &added[i])
	}
	return t
}

func (t tokens) call(function string) tokens { return t.text(function).marks("(") }

func (t tokens) key(key string) tokens { return t.text(key).marks("=") }

// endLine ends the line, with a comment unless that is empty.
func (t tokens) endLine(comment string) tokens {
	if comment == "" {
		return t.marks("\n")
	}
	return append(t, &hclwrite.Token{Type: hclsyntax.TokenComment, Bytes: []byte("# " + oneLine(comment) + "\n")})
}

// parsed gives the tokens of a valid expression that may have any spacing and line breaks.
func parsed(expr string) tokens {
	file, _ := hclwrite.ParseConfig([]byte("x = "+expr+"\n"), "", hcl.InitialPos)
	return tokens(file.Body().GetAttribute("x").Expr().BuildTokens(nil))
}
