package upgrade

import (
	"fmt"
	"regexp"
	"slices"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfcli"
	"tfmodgen/internal/terraform/tfexpr"
)

// Import is an import block.
type Import struct {
	To addrs.Address `json:"to"`
	ID string        `json:"id"`
}

// transfer is the blocks that take a call's objects to their new addresses.
type transfer struct {
	moves []addrs.Move
	// removed and imports stand in for the moves to another type that the provider does not take.
	removed []addrs.Address
	imports []Import
}

func (t transfer) blocks() []string {
	blocks := edit.MovedBlocks(t.moves)
	for _, from := range t.removed {
		blocks = append(blocks, fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}", from))
	}
	for _, i := range t.imports {
		blocks = append(blocks, fmt.Sprintf("import {\n  to = %s\n  id = %s\n}", i.To, tfexpr.Quote(i.ID)))
	}
	return blocks
}

// ChangesType reports whether a move leads to a resource of another type.
func ChangesType(move addrs.Move) bool {
	return move.From.Last().Type() != move.To.Last().Type()
}

func (u *Upgrade) transferOf(c *caller) (t transfer, refusal *refactor.Refusal) {
	var byImport []addrs.Move
	for _, move := range c.mended.Moves {
		if !ChangesType(move) || !u.byImport[move.To.Last().Type()] {
			t.moves = append(t.moves, move)
			continue
		}
		byImport = append(byImport, move)
		if block := move.From.WithoutKeys(); !slices.ContainsFunc(t.removed, block.Equal) {
			t.removed = append(t.removed, block)
		}
	}
	if len(byImport) == 0 {
		return t, nil
	}
	objects, err := c.in.ObjectsIn(c.name)
	if err != nil {
		return t, refactor.Refuse(NoImport, c.place, "the provider takes no moved block for its new type, and %s; "+
			"write its removed and import blocks by hand", err)
	}
	for _, object := range objects {
		for _, move := range byImport {
			if to, isMoved := move.Apply(object.Address); isMoved {
				t.imports = append(t.imports, Import{to, object.ID})
			}
		}
	}
	return t, nil
}

// refusedMove matches what Terraform, OpenTofu and the two plugin libraries call a move that cannot change the type.
var refusedMove = regexp.MustCompile(`(?i)move resource state|across resource types|resource type mismatch`)

var typeName = regexp.MustCompile(`[\w-]+`)

// switchToImports notes the successors for which a plan has refused a move, and reports whether any is new.
// No schema tells which moves a provider takes.
func (u *Upgrade) switchToImports(failures []tfcli.Diagnostic) (isNew bool) {
	for _, failure := range failures {
		if !refusedMove.MatchString(failure.Message()) {
			continue
		}
		words := typeName.FindAllString(failure.Address+" "+failure.Detail, -1)
		var named, all []string
		for _, successor := range u.options.Successors {
			all = append(all, successor)
			if slices.Contains(words, successor) {
				named = append(named, successor)
			}
		}
		if len(named) == 0 {
			named = all
		}
		for _, successor := range named {
			isNew = isNew || !u.byImport[successor]
			u.byImport[successor] = true
		}
	}
	return isNew
}
