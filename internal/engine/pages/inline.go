package pages

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

var (
	anchorTag = regexp.MustCompile(`<a\s+(?:id|name)\s*=\s*"([^"]+)"`)
	// Anything else in angle brackets is a placeholder, such as <account-id>.
	markupTag = regexp.MustCompile(`(?i)^<(!--|/?(a|b|br|code|div|em|i|li|p|span|strong|sup|u|ul)[\s/>])`)
	httpURL   = regexp.MustCompile(`^https?://[^\s<>]+$`)

	urlParentheses = strings.NewReplacer("(", "%28", ")", "%29")
)

// line is a paragraph or a heading as plain text, in which only code spans and http links keep their Markdown.
type line struct {
	text string
	// links are the anchors on the same page that it points to.
	links []string
	// anchors are those that it defines.
	anchors []string
}

func readLine(block ast.Node, source []byte) line {
	w := lineWriter{source: source}
	w.children(block)
	w.text = strings.Join(strings.Fields(w.out.String()), " ")
	return w.line
}

type lineWriter struct {
	line
	source []byte
	out    strings.Builder
}

func (w *lineWriter) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			w.plain(node)
		case *ast.CodeSpan:
			w.enclose("`", node, "`")
		case *ast.Emphasis:
			w.emphasis(node)
		case *ast.Link:
			w.link(node)
		case *ast.AutoLink:
			w.out.Write(node.Label(w.source))
		case *ast.RawHTML:
			w.tag(string(node.Segments.Value(w.source)))
		}
	}
}

func (w *lineWriter) plain(node *ast.Text) {
	text := node.Value(w.source)
	if !node.IsRaw() {
		text = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
	}
	w.out.Write(text)
	if node.SoftLineBreak() || node.HardLineBreak() {
		w.out.WriteByte(' ')
	}
}

func (w *lineWriter) enclose(before string, node ast.Node, after string) {
	w.out.WriteString(before)
	w.children(node)
	w.out.WriteString(after)
}

// emphasis keeps the stars of a pattern such as projects/*/keys/*, which Markdown takes for markup.
func (w *lineWriter) emphasis(node *ast.Emphasis) {
	marks := ""
	if before := w.out.String(); node.Level == 1 && before != "" && !strings.ContainsAny(before[len(before)-1:], " (") {
		marks = "*"
	}
	w.enclose(marks, node, marks)
}

func (w *lineWriter) link(node *ast.Link) {
	target := string(util.UnescapePunctuations(node.Destination))
	if httpURL.MatchString(target) {
		w.enclose("[", node, "]("+urlParentheses.Replace(target)+")")
		return
	}
	if anchor, isLocal := strings.CutPrefix(target, "#"); isLocal {
		w.links = append(w.links, squash(anchor))
	}
	w.children(node)
}

func (w *lineWriter) tag(tag string) {
	w.anchors = append(w.anchors, anchorsIn(tag)...)
	if markupTag.MatchString(tag) {
		tag = " "
	}
	w.out.WriteString(tag)
}

func anchorsIn(html string) []string {
	var anchors []string
	for _, match := range anchorTag.FindAllStringSubmatch(html, -1) {
		anchors = append(anchors, squash(match[1]))
	}
	return anchors
}
