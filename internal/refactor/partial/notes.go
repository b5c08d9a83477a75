package partial

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
)

// note is where the caller wrote an argument or an item, and what stands around it. It goes wherever the value goes.
type note struct {
	at int
	// lead holds whole lines, comments or blank. trail is the rest of the item's last line.
	lead, trail string
}

// layout is how the items stand between two brackets.
type layout struct {
	oneLine bool
	// opening is the rest of the first line, and closing the lines before the last.
	opening, closing string
}

// notesBetween reads the comments around items that stand between two brackets.
func notesBetween(src []byte, opening hcl.Range, items []hcl.Range, closing hcl.Pos) ([]*note, layout) {
	around := layout{oneLine: opening.Start.Line == closing.Line}
	notes := make([]*note, len(items))
	at, trail := opening.End.Byte, &around.opening
	for i, item := range items {
		notes[i] = &note{at: item.Start.Byte}
		*trail, notes[i].lead = splitGap(src[at:item.Start.Byte])
		at, trail = item.End.Byte, &notes[i].trail
	}
	*trail, around.closing = splitGap(src[at:max(at, closing.Byte)])
	return notes, around
}

// splitGap gives the comments on the first line of the space between two items, and the lines that follow.
func splitGap(gap []byte) (restOfLine, nextLines string) {
	tokens, _ := hclsyntax.LexConfig(gap, "", hcl.InitialPos)
	lines := []string{""}
	for _, token := range tokens {
		code := string(token.Bytes)
		if token.Type == hclsyntax.TokenComment {
			lines[len(lines)-1] += " " + strings.TrimRight(code, " \t\r\n")
		}
		if strings.HasSuffix(code, "\n") {
			lines = append(lines, "")
		}
	}
	for i, line := range lines[1:] {
		if line != "" || i < len(lines)-2 {
			nextLines += strings.TrimPrefix(line, " ") + "\n"
		}
	}
	return lines[0], nextLines
}

// joined gives the comments of an outer and an inner note, which may be nil, at the outer one's place.
func joined(outer, inner *note) *note {
	switch {
	case outer == nil || outer == inner:
		return inner
	case inner == nil:
		return outer
	}
	return &note{outer.at, outer.lead + inner.lead, inner.trail + outer.trail}
}

// Comments gives, a line each, what the caller wrote above a term, and on the first and last line of an object.
func Comments(t Term) (lines string) {
	around := joined(&note{}, t.note)
	all := around.lead + around.trail
	if s, ok := open(t).shape.(object); ok {
		all = around.lead + s.opening + "\n" + around.trail
	}
	for line := range strings.Lines(all + "\n") {
		if strings.TrimSpace(line) != "" {
			lines += strings.TrimLeft(line, " ")
		}
	}
	return lines
}

// OpeningComment gives the comment on the line of a block's opening brace, with a space before it.
func (s Scope) OpeningComment(block *hclsyntax.Block) string {
	_, around := s.notesIn(block, edit.Items(block.Body))
	return around.opening
}

// Entry is an argument, a block or an item of a collection, as code.
type Entry struct {
	code string
	note *note
	// own holds the comments that the module has around it.
	own     *note
	isBlock bool
}

// enclose puts entries between brackets, with their comments.
func (l layout) enclose(opening string, entries []Entry, separator, closing string) string {
	var lines strings.Builder
	var codes []string
	fitsOneLine := l.opening+l.closing == "" && (l.oneLine || len(entries) == 0)
	var last *note
	for i, e := range entries {
		around := joined(&note{}, e.own)
		// Several arguments may come from one of the caller's.
		if e.note != last {
			around = joined(around, e.note)
		}
		lead, trail := around.lead, around.trail
		if endsInHeredoc(e.code) {
			if fitsOneLine = false; trail != "" {
				lead, trail = lead+trail+"\n", ""
			}
		}
		if lead = strings.TrimLeft(lead, "\n"); i > 0 && (lead != around.lead && around.lead[0] == '\n' || e.isBlock || entries[i-1].isBlock) {
			lead = "\n" + lead
		}
		lines.WriteString(lead + e.code + separator + trail + "\n")
		codes, fitsOneLine, last = append(codes, e.code), fitsOneLine && lead+trail == "", e.note
	}
	switch {
	case !fitsOneLine:
		return opening + l.opening + "\n" + lines.String() + l.closing + closing
	case opening == "{" && len(codes) > 0:
		return "{ " + strings.Join(codes, ", ") + " }"
	}
	return opening + strings.Join(codes, ", ") + closing
}
