package emit

import (
	"bytes"
	"regexp"
	"strings"

	"tfmodgen/internal/model"
)

// page is a Markdown file in the making.
type page struct{ bytes.Buffer }

func newPage(ownership Ownership) *page {
	p := &page{}
	if ownership == Generated {
		p.line("<!-- ", model.GeneratedNotice, " -->")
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

const httpURL = `https?://(?:[^\s<>()|\\"` + "`" + `]|\([^\s<>()|\\"` + "`" + `]*\))+`

var (
	namedLink = regexp.MustCompile(`^\[([^\[\]]+)\]\((` + httpURL + `)\)`)
	bareLink  = regexp.MustCompile(`^<(` + httpURL + `)>|^` + httpURL)
)

// prose makes a provider's text safe on one line of a paragraph or a list. Its `code spans` and http links stay; all else is literal.
func prose(text string) string {
	text = oneLine(text)
	if marker := blockMarker(text); marker >= 0 {
		return text[:marker] + `\` + inlineProse(text[marker:], true)
	}
	return inlineProse(text, true)
}

func inlineProse(text string, keepLinks bool) string {
	var out []byte
	copied := 0
	for i := 0; i < len(text); i++ {
		if keepLinks && (text[i] == '[' || text[i] == '<' || strings.HasPrefix(text[i:], "http")) {
			if link, length := linkAt(text, i); length > 0 {
				out, copied = append(append(out, text[copied:i]...), link...), i+length
				i = copied - 1
				continue
			}
		}
		if keepLinks && isRiskyAddress(text, i) {
			out, copied = append(append(out, text[copied:i]...), '\\'), i
		}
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

// linkAt returns the Markdown for the http link that starts at i, and its length in text, or 0.
func linkAt(text string, i int) (link string, length int) {
	if match := namedLink.FindStringSubmatch(text[i:]); match != nil {
		link = "[" + inlineProse(match[1], false) + "](" + match[2] + ")"
		// After a !, the link would be an image, which readers' browsers fetch.
		if strings.HasSuffix(text[:i], "!") {
			link = " " + link
		}
		return link, len(match[0])
	}
	match := bareLink.FindStringSubmatch(text[i:])
	switch {
	case match == nil:
		return "", 0
	case match[1] != "":
		return match[0], len(match[0])
	}
	// A backslash in a bare address would break it, and angle brackets need none.
	if address := strings.TrimRight(match[0], ".,:;!?'*_]"); swallowsMarkup(text[i:]) {
		return "<" + address + ">", len(address)
	}
	return "", 0
}

// swallowsMarkup reports whether an address at the start of text would take in a backslash or the start of a code span,
// and so set free what that guards. GitHub reads a bare address up to the next space.
func swallowsMarkup(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return strings.Contains(word, "`") || inlineProse(word, false) != word
}

// isRiskyAddress finds the dot of www. or the colon of :// in what linkAt has left, where GitHub must not see an
// address.
func isRiskyAddress(text string, i int) bool {
	return (text[i] == '.' && strings.HasSuffix(text[:i], "www") ||
		text[i] == ':' && strings.HasPrefix(text[i:], "://")) && swallowsMarkup(text[i:])
}

// blockMarker returns the place of a character that would make the text a list or a rule, or -1.
func blockMarker(text string) int {
	rest := strings.TrimLeft(text, "0123456789")
	if digits := len(text) - len(rest); digits > 0 &&
		(strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") || rest == "." || rest == ")") {
		return digits
	}
	if text != "" && strings.ContainsAny(text[:1], "-+=") {
		return 0
	}
	return -1
}

// codeSpanLength measures the simple `span` that text starts with, if it does.
func codeSpanLength(text string) int {
	if text[0] != '`' {
		return 0
	}
	end := strings.IndexByte(text[1:], '`') + 1
	if end < 2 || strings.HasPrefix(text[end+1:], "`") {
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
