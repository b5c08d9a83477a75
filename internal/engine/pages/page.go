package pages

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// page is a provider's page as lists of described names. It knows nothing of the schema.
type page struct {
	title, summary string
	sections       []*section
	// snippets holds the fenced code, in order.
	snippets []string
}

// section is the entries that follow one heading or lead-in.
type section struct {
	// heading is the one just above, if no other section came between.
	heading string
	// leadIn is a paragraph such as "A `rule` block supports the following:".
	leadIn string
	// outline holds the headings further up, outermost first.
	outline []string
	// anchors are squashed, like the links to them.
	anchors []string
	// opensReference marks the first section under "Argument Reference" and the like.
	opensReference bool
	// exported marks the sections under "Attribute Reference".
	exported bool
	entries  map[string]*entry
}

// opensBlock reports whether the lead-in announces a block, and not merely more fields of the one before.
func (s *section) opensBlock() bool {
	return namesBlock.MatchString(s.leadIn) && !condition.MatchString(s.leadIn)
}

// entry is a list item that starts with a name.
type entry struct {
	line
	// nested holds the entries indented under it, and items their whole text, for when they are values and not fields.
	nested *section
	items  []string
}

const codeSpan = "`[^`]+`"

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*---\n.*?\n---[ \t]*\n`)
	// Without a blank line above, Markdown joins these to the list item before them.
	crampedLine = regexp.MustCompile("(?m)^([~!-]> |(<a .*</a> ?)?(An?|The) `.* (supports?|exports?|contains?)\\b.*: *$)")
	note        = regexp.MustCompile(`(?i)^([~!-]>|note\b)`)

	referenceHeading = regexp.MustCompile(`(?i)^((arguments?|attributes?)( references?)?|schema):?$`)
	otherHeading     = regexp.MustCompile(`(?i)^(examples?|import)\b`)
	namesBlock       = regexp.MustCompile("(?i)` (configuration |nested |sub-?)?(blocks?|objects?|supports?|exports?|contains?)\\b")
	startsWithBlock  = regexp.MustCompile("(?i)^((an?|the|each) )?" + "`[^`]+" + namesBlock.String())
	condition        = regexp.MustCompile(`^(When|If) `)
	entryNames       = regexp.MustCompile("^" + codeSpan + "(( ?[,/] ?| or | and )" + codeSpan + ")*")
	listIndex        = regexp.MustCompile(`\[[^\]]*\]|\.(\d+|[#*])`)
)

func parsePage(source string) *page {
	source = frontMatter.ReplaceAllString(strings.ReplaceAll(source, "\r\n", "\n"), "")
	p := pageParser{source: []byte(crampedLine.ReplaceAllString(source, "\n$1")), current: &section{}}
	for block := markdown.Parse(text.NewReader(p.source)).FirstChild(); block != nil; block = block.NextSibling() {
		switch block := block.(type) {
		case *ast.Heading:
			p.heading(block.Level, readLine(block, p.source))
		case *ast.Paragraph:
			p.paragraph(readLine(block, p.source))
		case *ast.HTMLBlock:
			p.anchors = append(p.anchors, anchorsIn(string(block.Lines().Value(p.source)))...)
		case *ast.FencedCodeBlock:
			p.snippets = append(p.snippets, string(block.Lines().Value(p.source)))
		case *ast.ThematicBreak:
			p.startSection()
		case *ast.List:
			p.list(block)
		}
	}
	return &p.page
}

type pageParser struct {
	page
	source  []byte
	current *section
	// headings holds the heading in force at each level.
	headings [7]string
	// anchors wait for the section that they point to.
	anchors []string
	// skipBelow is the level of the example or import heading that is in force, or 0.
	skipBelow           int
	exported, pastIntro bool
}

// startSection keeps what is known of the current section if it has no entries yet.
func (p *pageParser) startSection() {
	if len(p.current.entries) > 0 {
		p.current = &section{outline: slices.Clone(p.headings[:]), exported: p.exported}
	}
}

func (p *pageParser) heading(level int, heading line) {
	// A lead-in with --- right under it is a heading to Markdown.
	if strings.HasSuffix(heading.text, ":") && namesBlock.MatchString(heading.text) {
		p.paragraph(heading)
		return
	}
	if p.title == "" {
		p.title = heading.text
		return
	}
	clear(p.headings[level:])
	p.pastIntro = true
	p.current = &section{outline: slices.Clone(p.headings[:])}
	if level <= p.skipBelow {
		p.skipBelow = 0
	}
	switch {
	case referenceHeading.MatchString(heading.text) && (level <= 2 || p.skipBelow > 0):
		p.skipBelow, p.current.opensReference = 0, true
		p.exported = strings.HasPrefix(strings.ToLower(heading.text), "attr")
	case otherHeading.MatchString(heading.text) && level <= 2:
		p.skipBelow = level
	default:
		p.headings[level], p.current.heading = heading.text, heading.text
	}
	p.current.exported = p.exported
	p.current.anchors = slices.Concat(p.anchors, heading.anchors, []string{squash(heading.text)})
	p.anchors = nil
}

func (p *pageParser) paragraph(paragraph line) {
	p.anchors = append(p.anchors, paragraph.anchors...)
	switch text := paragraph.text; {
	case text == "" || note.MatchString(text):
	case strings.HasSuffix(text, ":") || p.pastIntro && startsWithBlock.MatchString(text):
		p.startSection()
		if strings.Contains(text, "`") && (strings.HasSuffix(text, ":") || p.current.leadIn == "") {
			p.current.leadIn = text
		}
	case !p.pastIntro && p.summary == "" && p.title != "":
		p.summary = text
	}
}

func (p *pageParser) list(list *ast.List) {
	if p.skipBelow > 0 {
		p.anchors = nil
		return
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		isNew := len(p.current.entries) == 0
		p.item(item, p.current)
		if isNew && len(p.current.entries) > 0 {
			p.current.anchors, p.anchors = append(p.current.anchors, p.anchors...), nil
			p.sections = append(p.sections, p.current)
		}
		// A lead-in that is indented by mistake ends the item before it.
		if last, ok := item.LastChild().(*ast.Paragraph); ok && item.ChildCount() > 1 {
			if paragraph := readLine(last, p.source); strings.HasSuffix(paragraph.text, ":") &&
				namesBlock.MatchString(paragraph.text) {
				p.paragraph(paragraph)
			}
		}
	}
}

// item adds a list item to a section if it starts with a name, and returns its whole text.
func (p *pageParser) item(item ast.Node, into *section) string {
	if !item.HasChildren() {
		return ""
	}
	found := entry{line: readLine(item.FirstChild(), p.source), nested: &section{exported: p.exported}}
	whole := found.text
	names := entryNames.FindString(whole)
	found.text = whole[len(names):]
	for block := item.FirstChild().NextSibling(); block != nil; block = block.NextSibling() {
		switch block.(type) {
		case *ast.List:
			for inner := block.FirstChild(); inner != nil; inner = inner.NextSibling() {
				found.items = append(found.items, p.item(inner, found.nested))
			}
		case *ast.Paragraph:
			more := readLine(block, p.source)
			found.links = append(found.links, more.links...)
			if rest, _ := cutRemarks(found.text); rest == "" {
				found.text += " " + more.text
			}
		}
	}
	for _, span := range spans(names) {
		for name := range strings.SplitSeq(span, "/") {
			into.add(listIndex.ReplaceAllString(strings.TrimSpace(name), ""), found)
		}
	}
	return whole
}

// add keeps the first entry of a name. A dotted name goes under the entry of its first part.
func (s *section) add(name string, found entry) {
	if s.entries == nil {
		s.entries = map[string]*entry{}
	}
	first, rest, isDotted := strings.Cut(name, ".")
	switch known := s.entries[first]; {
	case isDotted && known == nil:
		s.entries[first] = &entry{nested: &section{exported: s.exported}}
		fallthrough
	case isDotted:
		s.entries[first].nested.add(rest, found)
	case known == nil:
		s.entries[first] = &found
	}
}

// spans lists the contents of a text's code spans.
func spans(text string) []string {
	var contents []string
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 {
			contents = append(contents, part)
		}
	}
	return contents
}
