package rewrite

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/tffiles"
)

// Blocks says what becomes of a directory's top-level blocks.
type Blocks struct {
	// Amended blocks stay, with these edits inside them. Replaced goes first.
	Amended  map[*hclsyntax.Block][]Edit
	Replaced map[*hclsyntax.Block]Replacement
}

// Replacement stands in the place of a block. Its Text is formatted, and its moved blocks go below it.
type Replacement struct {
	Text  string
	Moves []Move
}

// Move is one moved block.
type Move struct{ From, To string }

// Changes gives the new text of each file that holds one of the blocks.
func (b Blocks) Changes(dir *tffiles.Dir) (changes []Change, err error) {
	for _, file := range dir.Files {
		if file.IsJSON() {
			continue
		}
		change := Change{Path: file.Path, Before: file.Bytes}
		for i, block := range file.Syntax.Blocks {
			if replacement, isReplaced := b.Replaced[block]; isReplaced {
				change.edits = append(change.edits, replaceBlock(file, i, replacement))
			} else if len(b.Amended[block]) > 0 {
				change.edits = append(change.edits, amendBlock(file, block, b.Amended[block]))
			}
		}
		if len(change.edits) == 0 {
			continue
		}
		change.After = []byte(Apply(file.Bytes, 0, len(file.Bytes), change.edits))
		if _, diags := tffiles.Parse(file.Path, change.After); diags.HasErrors() {
			return nil, fmt.Errorf("nothing was changed, because the new text of %s would not parse, which is a fault in tfmodgen; pick the other blocks by their globs: %s", file.Path, diags.Error())
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// amendBlock edits a block that stays. It keeps the block formatted if it was, and otherwise leaves its layout alone.
func amendBlock(file *tffiles.File, block *hclsyntax.Block, edits []Edit) Edit {
	place := block.Range()
	before, after := string(place.SliceBytes(file.Bytes)), Apply(file.Bytes, place.Start.Byte, place.End.Byte, edits)
	if Format(before) == before {
		after = Format(after)
	}
	return Replace(place, after)
}

// replaceBlock replaces a file's i'th block, and keeps the comment after its closing brace.
func replaceBlock(file *tffiles.File, i int, replacement Replacement) Edit {
	block, limit := file.Syntax.Blocks[i], len(file.Bytes)
	if i+1 < len(file.Syntax.Blocks) {
		limit = file.Syntax.Blocks[i+1].TypeRange.Start.Byte
	}
	place, eol := block.Range(), LineEnd(file, block)
	remark, _ := SplitAtLineEnd(string(file.Bytes[place.End.Byte:limit]))
	place.End.Byte += len(remark)
	var text strings.Builder
	text.WriteString(Format(replacement.Text + remark))
	for _, move := range replacement.Moves {
		text.WriteString(strings.Join([]string{"", "", "moved {", "  from = " + move.From, "  to   = " + move.To, "}"}, eol))
	}
	return Replace(place, text.String())
}
