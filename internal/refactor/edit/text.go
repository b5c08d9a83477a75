// Package edit edits users' Terraform files.
// It changes only the bytes that it is told to, and writes all the files or none.
package edit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfmodgen/internal/terraform/load"
)

// Edit replaces some bytes of a file. It is never empty, so it lies in only one of two adjacent ranges.
type Edit struct {
	Start, End int
	Text       string
}

// Replace puts text in the place of a range.
func Replace(place hcl.Range, text string) Edit { return Edit{place.Start.Byte, place.End.Byte, text} }

// Surround replaces head, and puts text after tail, which ends with it or after it.
func Surround(file *load.File, head, tail hcl.Range, replacement, after string) []Edit {
	end := tail.End.Byte
	if end == head.End.Byte {
		return []Edit{Replace(head, replacement+after)}
	}
	return []Edit{Replace(head, replacement), {end - 1, end, string(file.Bytes[end-1:end]) + after}}
}

// Cut removes an argument or an item of an object with its comma, and its line if that holds nothing else.
func Cut(file *load.File, place hcl.Range) Edit {
	src, start, end := file.Bytes, place.Start.Byte, place.End.Byte
	rest := bytes.TrimLeft(bytes.TrimPrefix(bytes.TrimLeft(src[end:], " \t"), []byte(",")), " \t")
	end = len(src) - len(rest)
	lineStart := len(bytes.TrimRight(src[:start], " \t"))
	next, endsLine := bytes.CutPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n"))
	if endsLine && src[lineStart-1] == '\n' {
		start, end = lineStart, len(src)-len(next)
	}
	return Edit{Start: start, End: end}
}

// Apply gives src[start:end] with the edits that lie in it. An edit inside another is dropped.
func Apply(src []byte, start, end int, edits []Edit) string {
	var inside []Edit
	for _, e := range edits {
		if e.Start >= start && e.End <= end {
			inside = append(inside, e)
		}
	}
	slices.SortFunc(inside, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var text strings.Builder
	for _, e := range inside {
		if e.Start >= start {
			text.Write(src[start:e.Start])
			text.WriteString(e.Text)
			start = e.End
		}
	}
	text.Write(src[start:end])
	return text.String()
}

// IndentOf gives the indentation of the line on which a range starts.
func IndentOf(file *load.File, place hcl.Range) string {
	line := file.Bytes[bytes.LastIndexByte(file.Bytes[:place.Start.Byte], '\n')+1 : place.Start.Byte]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// LineEnd gives the line end of a block's first line, or failing that of the line before.
func LineEnd(file *load.File, block *hclsyntax.Block) string {
	at := block.TypeRange.Start.Byte
	if next := bytes.IndexByte(file.Bytes[at:], '\n'); next >= 0 {
		at += next
	} else {
		at = bytes.LastIndexByte(file.Bytes, '\n')
	}
	if at > 0 && file.Bytes[at-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// SplitAtLineEnd cuts space and comments at their first line end that is not inside /* */.
func SplitAtLineEnd(gap string) (restOfLine, nextLines string) {
	at := 0
	for {
		at = len(gap) - len(strings.TrimLeft(gap[at:], " \t"))
		if !strings.HasPrefix(gap[at:], "/*") {
			break
		}
		at += 2 + strings.Index(gap[at+2:], "*/") + 2
	}
	tail, nextLines, _ := strings.Cut(gap[at:], "\n")
	return strings.TrimRight(gap[:at]+tail, " \t\r"), nextLines
}

func comments(text string) []string {
	if !strings.ContainsAny(text, "#/") {
		return nil
	}
	var found []string
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			found = append(found, strings.TrimRight(string(token.Bytes), " \t\r\n"))
		}
	}
	return found
}

// LostComments gives the comments of before that after lacks, a line each.
func LostComments(before, after, eol string) string {
	all := comments(before)
	if len(all) == 0 {
		return ""
	}
	kept := comments(after)
	var lost strings.Builder
	for _, comment := range all {
		if i := slices.Index(kept, comment); i >= 0 {
			kept = slices.Delete(kept, i, i+1)
		} else {
			lost.WriteString(comment + eol)
		}
	}
	return lost.String()
}

// Format lays text out as terraform fmt does.
func Format(text string) string { return string(hclwrite.Format([]byte(text))) }

// Items lists a body's arguments and blocks as they stand in the file.
func Items(body *hclsyntax.Body) []hclsyntax.Node {
	items := make([]hclsyntax.Node, 0, len(body.Attributes)+len(body.Blocks))
	for _, attribute := range body.Attributes {
		items = append(items, attribute)
	}
	for _, block := range body.Blocks {
		items = append(items, block)
	}
	slices.SortFunc(items, func(a, b hclsyntax.Node) int { return a.Range().Start.Byte - b.Range().Start.Byte })
	return items
}

// Attributes lists a body's arguments as they stand in the file.
func Attributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	var attributes []*hclsyntax.Attribute
	for _, item := range Items(body) {
		if attribute, ok := item.(*hclsyntax.Attribute); ok {
			attributes = append(attributes, attribute)
		}
	}
	return attributes
}
