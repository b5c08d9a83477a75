package emit

import (
	"bytes"
	"strings"
)

// page is a Markdown file in the making.
type page struct{ bytes.Buffer }

func newPage(ownership Ownership) *page {
	p := &page{}
	if ownership == Generated {
		p.line("<!-- ", generatedNotice, " -->")
	}
	return p
}

// add appends Markdown as it is.
func (p *page) add(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

func (p *page) line(parts ...string) {
	p.add(parts...)
	p.WriteByte('\n')
}

// paragraph writes a line after a blank one.
func (p *page) paragraph(parts ...string) {
	p.gap()
	p.line(parts...)
}

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

func (p *page) hcl(write func(*body)) {
	p.paragraph("```hcl")
	p.Write(writeHCL(write))
	p.line("```")
}

// code makes a code span, whatever the text holds.
func code(text string) string {
	text = oneLine(text)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := "``"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + text + " " + fence
}

const markdownSpecials = "\\`*_[]<>|&~$#"

var isMarkdownSpecial = func() (table [256]bool) {
	for i := range len(markdownSpecials) {
		table[markdownSpecials[i]] = true
	}
	return table
}()

// prose makes a provider's text safe on one line of a paragraph, list or table. Its `code spans` stay; all else is literal.
func prose(text string) string {
	text = oneLine(text)
	var out []byte
	copied := 0
	if marker := blockMarker(text); marker >= 0 {
		out, copied = append(append(out, text[:marker]...), '\\'), marker
	}
	for i := 0; i < len(text); i++ {
		if !isMarkdownSpecial[text[i]] {
			continue
		}
		if length := codeSpanLength(text[i:]); length > 0 {
			i += length - 1
		} else if !isHarmless(text, i) {
			out, copied = append(append(out, text[copied:i]...), '\\'), i
		}
	}
	if out == nil {
		return text
	}
	return string(append(out, text[copied:]...))
}

// blockMarker returns the place of a character that would make the text a list or a rule, or -1.
func blockMarker(text string) int {
	rest := strings.TrimLeft(text, "0123456789")
	if digits := len(text) - len(rest); digits > 0 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") || rest == "." || rest == ")") {
		return digits
	}
	if text != "" && strings.ContainsAny(text[:1], "-+=") {
		return 0
	}
	return -1
}

// codeSpanLength measures the simple `span` that text starts with, if it does. One with a | would split a table's cell.
func codeSpanLength(text string) int {
	if text[0] != '`' {
		return 0
	}
	end := strings.IndexAny(text[1:], "`|") + 1
	if end < 2 || text[end] != '`' || strings.HasPrefix(text[end+1:], "`") {
		return 0
	}
	return end + 1
}

// isHarmless spares _ inside a word and # after the start, where a backslash would break links.
func isHarmless(text string, i int) bool {
	isWordByte := func(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' }
	switch text[i] {
	case '_':
		return i > 0 && i+1 < len(text) && isWordByte(text[i-1]) && isWordByte(text[i+1])
	case '#':
		return i > 0
	default:
		return false
	}
}
