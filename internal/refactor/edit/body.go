package edit

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Note holds the comments around an argument, a block or an item of a collection.
type Note struct {
	// At is the offset of the item in its file, by which items can be put back in their order.
	At int
	// Lead holds the lines above the item, comments or blank. Trail is the rest of the item's last line.
	Lead, Trail string
}

// Layout says how items stand between two brackets, and holds the comments that belong to no item.
type Layout struct {
	OneLine bool
	// Opening is the rest of the line of the opening bracket. Closing holds the lines above the closing one.
	Opening, Closing string
}

// NotesIn lists a block's arguments and blocks in the file's order, with a note for each.
func NotesIn(src []byte, block *hclsyntax.Block) ([]hclsyntax.Node, []*Note, Layout) {
	items := Items(block.Body)
	places := make([]hcl.Range, len(items))
	for i, item := range items {
		places[i] = item.Range()
	}
	notes, layout := NotesBetween(src, block.OpenBraceRange, places, block.CloseBraceRange.Start)
	return items, notes, layout
}

// NotesBetween reads the comments around the items that stand between two brackets.
func NotesBetween(src []byte, opening hcl.Range, items []hcl.Range, closing hcl.Pos) ([]*Note, Layout) {
	layout := Layout{OneLine: opening.Start.Line == closing.Line}
	notes := make([]*Note, len(items))
	at, trail := opening.End.Byte, &layout.Opening
	for i, item := range items {
		notes[i] = &Note{At: item.Start.Byte}
		*trail, notes[i].Lead = splitGap(src[at:item.Start.Byte])
		at, trail = item.End.Byte, &notes[i].Trail
	}
	*trail, layout.Closing = splitGap(src[at:max(at, closing.Byte)])
	return notes, layout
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

// Around gives a note at n's place, with n's comments outside those of inner. Either may be nil.
func (n *Note) Around(inner *Note) *Note {
	switch {
	case n == nil || n == inner:
		return inner
	case inner == nil:
		return n
	}
	return &Note{n.At, n.Lead + inner.Lead, inner.Trail + n.Trail}
}

// Entry is an argument, a block or an item of a collection, as code.
type Entry struct {
	Code string
	// Note may be nil. Entries in a row that share one Note print it once, with the first.
	Note *Note
	// Outer holds further comments, which go outside those of Note.
	Outer *Note
	// IsBlock puts a blank line on either side of the entry.
	IsBlock bool
}

// Enclose prints entries between brackets, with their comments. The separator follows each entry that has its
// own line. Indentation is left to Format, and line ends other than "\n" to WithLineEnd.
func (l Layout) Enclose(opening string, entries []Entry, separator, closing string) string {
	var lines strings.Builder
	codes := make([]string, len(entries))
	fitsOneLine := l.Opening+l.Closing == "" && (l.OneLine || len(entries) == 0)
	for i, entry := range entries {
		note := new(Note).Around(entry.Outer)
		if i == 0 || entry.Note != entries[i-1].Note {
			note = note.Around(entry.Note)
		}
		lead, trail := strings.TrimLeft(note.Lead, "\n"), note.Trail
		if i > 0 && (lead != note.Lead || entry.IsBlock || entries[i-1].IsBlock) {
			lead = "\n" + lead
		}
		isHeredoc := EndsInHeredoc(entry.Code)
		if isHeredoc && trail != "" {
			lead, trail = lead+trail+"\n", ""
		}
		lines.WriteString(lead + entry.Code + separator + trail + "\n")
		codes[i] = entry.Code
		fitsOneLine = fitsOneLine && !isHeredoc && lead+trail == ""
	}
	switch {
	case !fitsOneLine:
		return opening + l.Opening + "\n" + lines.String() + l.Closing + closing
	case opening == "{" && len(codes) > 0:
		return "{ " + strings.Join(codes, ", ") + " }"
	}
	return opening + strings.Join(codes, ", ") + closing
}

// EndsInHeredoc reports whether code ends with the closing word of a heredoc, which nothing may follow on its line.
func EndsInHeredoc(code string) bool {
	if !strings.Contains(code, "<<") {
		return false
	}
	tokens, _ := hclsyntax.LexExpression([]byte(code+"\n"), "", hcl.InitialPos)
	return len(tokens) >= 3 && tokens[len(tokens)-3].Type == hclsyntax.TokenCHeredoc
}

// WithLineEnd gives code the line ends of its file. Those inside a heredoc are part of its value, and stay.
func WithLineEnd(code, eol string) string {
	if eol == "\n" && !strings.Contains(code, "\r") {
		return code
	}
	tokens, _ := hclsyntax.LexConfig([]byte(code), "", hcl.InitialPos)
	replacer := strings.NewReplacer("\r\n", eol, "\n", eol)
	var edits []Edit
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment {
			edits = append(edits, Replace(token.Range, replacer.Replace(string(token.Bytes))))
		}
	}
	return Apply([]byte(code), 0, len(code), edits)
}
