package edit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// Blocks says what becomes of a directory's top-level blocks.
type Blocks struct {
	// Amended blocks stay, with these edits inside them. Replaced goes first.
	Amended  map[*hclsyntax.Block][]Edit
	Replaced map[*hclsyntax.Block]Replacement
	// Added holds the text of blocks that go where an amended block's moved blocks would.
	Added map[*hclsyntax.Block][]string
	// MovedFile, if set, names the file of the directory that takes the moved blocks. See CheckMovedFile.
	MovedFile string
}

// Replacement stands in the place of a block. Its Text is formatted, and its moved blocks go below it.
// With no Text, the block is removed with its Heading and the comment after it.
type Replacement struct {
	Text  string
	Moves []addrs.Move
}

// Changes gives the new text of each file that holds one of the blocks. The MovedFile comes first, as
// Terraform refuses a move that is written too early, and plans a destroy for one that is written too late.
func (b Blocks) Changes(dir *load.Dir) (changes []Change, err error) {
	var apart []string
	eol := "\n"
	for _, file := range dir.Files {
		if file.IsJSON() {
			continue
		}
		var edits []Edit
		for _, block := range file.Syntax.Blocks {
			replacement, isReplaced := b.Replaced[block]
			below := append(MovedBlocks(replacement.Moves), b.Added[block]...)
			if len(below) > 0 && b.MovedFile != "" {
				apart, below, eol = append(apart, below...), nil, LineEnd(file, block)
			}
			if isReplaced {
				edits = append(edits, replaceBlock(file, block, replacement.Text, below))
			} else if len(b.Amended[block])+len(below) > 0 {
				edits = append(edits, amendBlock(file, block, b.Amended[block], below))
			}
		}
		if len(edits) > 0 {
			closeEnd(file.Bytes, edits)
			after := Apply(file.Bytes, 0, len(file.Bytes), edits)
			changes = append(changes, Change{file.Path, file.Bytes, []byte(after), edits})
		}
	}
	if len(apart) > 0 {
		if changes, err = appendBlocks(changes, dir, b.MovedFile, apart, eol); err != nil {
			return nil, err
		}
	}
	for _, change := range changes {
		if err := change.checkSyntax(); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// InFile edits a file that is not made of blocks alone, such as a Terragrunt unit's. It stays formatted if it was.
func InFile(file *load.File, edits []Edit) (Change, error) {
	change := Whole(file.Path, file.Bytes, []byte(applyInLayout(file, 0, len(file.Bytes), edits)))
	return change, change.checkSyntax()
}

func (c Change) checkSyntax() error {
	if _, diags := load.Parse(c.Path, c.After); diags.HasErrors() {
		return fmt.Errorf("nothing was changed, because the new text of %s would not parse, which is a fault in tfmodgen; "+
			"pick the other blocks by their globs: %s", c.Path, diags.Error())
	}
	return nil
}

// applyInLayout keeps a part of a file formatted if it was, and otherwise leaves its layout alone.
func applyInLayout(file *load.File, start, end int, edits []Edit) string {
	before, after := string(file.Bytes[start:end]), Apply(file.Bytes, start, end, edits)
	if Format(before) == before {
		return Format(after)
	}
	return after
}

// amendBlock edits a block that stays, and puts further blocks below it.
func amendBlock(file *load.File, block *hclsyntax.Block, edits []Edit, below []string) Edit {
	place := block.Range()
	after := applyInLayout(file, place.Start.Byte, place.End.Byte, edits)
	if len(below) > 0 {
		remark, eol := Remark(file, block), LineEnd(file, block)
		place.End.Byte += len(remark)
		after += remark + eol + eol + joinBlocks(below, eol)
	}
	return Replace(place, after)
}

// replaceBlock puts text in the place of a block, and further blocks below it.
func replaceBlock(file *load.File, block *hclsyntax.Block, text string, below []string) Edit {
	place, eol := block.Range(), LineEnd(file, block)
	remark := Remark(file, block)
	place.End.Byte += len(remark)
	switch {
	case text != "" && len(below) > 0:
		return Replace(place, Format(text+remark)+eol+eol+joinBlocks(below, eol))
	case text != "":
		return Replace(place, Format(text+remark))
	}
	place.Start.Byte -= len(Heading(file, block))
	if len(below) == 0 {
		place.End.Byte = len(file.Bytes) - len(bytes.TrimLeft(file.Bytes[place.End.Byte:], " \t\r\n"))
	}
	return Replace(place, joinBlocks(below, eol))
}

// closeEnd keeps blocks that are removed from the end of a file from leaving blank lines there.
func closeEnd(src []byte, edits []Edit) {
	end, i := len(src), len(edits)
	for i > 0 && edits[i-1].Text == "" && edits[i-1].End == end {
		i--
		end = edits[i].Start
	}
	blank := src[len(bytes.TrimRight(src[:end], " \t\r\n")):end]
	if i < len(edits) && bytes.Contains(blank, []byte("\n")) {
		edits[i].Start -= len(blank) - bytes.IndexByte(blank, '\n') - 1
	}
}

// gap gives the text between a file's i'th block and the one before it. There is a last gap after the last block.
func gap(file *load.File, i int) string {
	start, end := 0, len(file.Bytes)
	if i > 0 {
		start = file.Syntax.Blocks[i-1].Range().End.Byte
	}
	if i < len(file.Syntax.Blocks) {
		end = file.Syntax.Blocks[i].TypeRange.Start.Byte
	}
	return string(file.Bytes[start:end])
}

func indexOf(file *load.File, block *hclsyntax.Block) int {
	i, _ := slices.BinarySearchFunc(file.Syntax.Blocks, block, func(a, b *hclsyntax.Block) int {
		return a.TypeRange.Start.Byte - b.TypeRange.Start.Byte
	})
	return i
}

// Remark gives the comment after a top-level block's closing brace, with the space before it.
func Remark(file *load.File, block *hclsyntax.Block) string {
	remark, _ := SplitAtLineEnd(gap(file, indexOf(file, block)+1))
	return remark
}

// Heading gives the lines of # or // comments that stand directly above a top-level block.
func Heading(file *load.File, block *hclsyntax.Block) string {
	i := indexOf(file, block)
	above := gap(file, i)
	if i > 0 {
		_, above = SplitAtLineEnd(above)
	}
	return headingLines.FindString(above)
}

// A line that ends a /* comment is none of them.
var headingLines = regexp.MustCompile(`(?m)(^[ \t]*(#|//)([^*\n]|\*+[^*/\n])*\**\n)+\z`)
