package emit

import (
	"bytes"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// hclWriter gathers a file as one flat list of tokens, which hclwrite then indents and aligns.
// hclwrite's own builders format a subtree again at every level, which is quadratic in a deep
// schema. To keep the list short, all that follows the = of a line is one token, so its parts
// must come with their spaces.
type hclWriter struct {
	tokens   []hclwrite.Token
	pointers hclwrite.Tokens
	text     []byte
	// gapWanted holds back a blank line until it is known that the block goes on.
	gapWanted bool
	atStart   bool
}

var (
	writers = sync.Pool{New: func() any { return new(hclWriter) }}
	equals  = []byte("=")
	newline = []byte("\n")
)

func writeHCL(write func(*hclWriter)) []byte {
	var out bytes.Buffer
	appendHCL(&out, write)
	return out.Bytes()
}

func appendHCL(out *bytes.Buffer, write func(*hclWriter)) {
	w := writers.Get().(*hclWriter)
	defer writers.Put(w)
	*w = hclWriter{tokens: w.tokens[:0], pointers: w.pointers[:0], text: w.text[:0], atStart: true}
	write(w)
	for i := range w.tokens {
		w.pointers = append(w.pointers, &w.tokens[i])
	}
	file := hclwrite.NewEmptyFile()
	file.Body().AppendUnstructuredTokens(w.pointers)
	out.Grow(len(w.text) + 4*len(w.tokens))
	_, _ = file.WriteTo(out) // a bytes.Buffer does not fail
}

func (w *hclWriter) token(kind hclsyntax.TokenType, parts ...string) {
	if w.gapWanted && !w.atStart && kind != hclsyntax.TokenCBrace {
		w.endLine()
	}
	w.gapWanted, w.atStart = false, kind == hclsyntax.TokenOBrace
	start := len(w.text)
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
	w.tokens = append(w.tokens, hclwrite.Token{Type: kind, Bytes: w.text[start:]})
}

func (w *hclWriter) endLine() {
	w.tokens = append(w.tokens, hclwrite.Token{Type: hclsyntax.TokenNewline, Bytes: newline})
}

// key starts a line with `name =`.
func (w *hclWriter) key(name string) *hclWriter {
	w.token(hclsyntax.TokenIdent, name)
	w.tokens = append(w.tokens, hclwrite.Token{Type: hclsyntax.TokenEqual, Bytes: equals})
	return w
}

// line ends a line with text whose brackets balance.
func (w *hclWriter) line(parts ...string) {
	w.token(hclsyntax.TokenIdent, parts...)
	w.endLine()
}

// open ends a line with text that opens brackets.
func (w *hclWriter) open(parts ...string) {
	w.token(hclsyntax.TokenOBrace, parts...)
	w.endLine()
}

// close writes the line that closes all brackets of the matching open.
func (w *hclWriter) close(parts ...string) {
	w.token(hclsyntax.TokenCBrace, parts...)
	w.endLine()
}

// gap puts one blank line between what came before and what follows, if both are in the same block.
func (w *hclWriter) gap() { w.gapWanted = true }

func (w *hclWriter) comment(text string) {
	w.token(hclsyntax.TokenComment, "# ", oneLine(text), "\n")
}

// remark puts a comment at the end of the line that was just written.
func (w *hclWriter) remark(text string) {
	atStart := w.atStart
	w.tokens = w.tokens[:len(w.tokens)-1]
	w.comment(text)
	w.atStart = atStart
}
