package inline

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

func withKey(address, key string) string { return refs.Endpoint{Address: address, Key: key}.String() }

// keyIn gives the key that a new block has for an instance of the call.
func (e *expansion) keyIn(b *block, callKey string) string {
	if b.form == filtered && e.repetition.Name == "count" {
		if strings.Trim(callKey, "0123456789") == "" {
			return tfexpr.Quote(callKey)
		}
		return "tostring(" + callKey + ")"
	}
	return callKey
}

// newKey reports whether an address inside the call is that of a new block, or of one of its instances, and gives the key there.
func (e *expansion) newKey(b *block, old refs.Endpoint) (key string, ok bool) {
	if old.Address != e.Address() || old.Inner == nil || (old.Key == "") != (e.repetition == nil) {
		return "", false
	}
	var steps []string
	for inner := old.Inner; inner != nil; inner = inner.Inner {
		steps = append(steps, inner.String())
	}
	switch rest, isInside := strings.CutPrefix(strings.Join(steps, "."), b.old); {
	case isInside && rest == "":
		return e.keyIn(b, old.Key), true
	case isInside && b.form == kept && rest[0] == '[' && rest[len(rest)-1] == ']':
		return rest[1 : len(rest)-1], true
	}
	return "", false
}

// findMoves gives a move for each instance of the call: its key becomes the resource's, which no single block can say.
func (e *expansion) findMoves() {
	keys := []string{""}
	if e.repetition != nil && slices.ContainsFunc(e.blocks, (*block).hasState) {
		found, err := e.In.Instances(e.Address(), e.pass.States)
		if err != nil {
			e.refuse(UnknownKeys, e.repetition.Range, "%s", err)
		}
		keys, e.keysFromState = found.Keys, found.Source != refs.FromModule
	}
	for _, key := range keys {
		call := withKey(e.Address(), key) + "."
		e.general().addHistory(call)
		for _, b := range e.blocks {
			if b.hasState() {
				e.moves = append(e.moves, edit.Move{From: call + b.old, To: withKey(b.address(), e.keyIn(b, key))})
			}
		}
	}
}

// addHistory carries the module's own moved blocks over, for a state that has not seen them yet.
func (i *instance) addHistory(call string) {
	for _, moved := range i.module.moved {
		from, to := moved.Body.Attributes["from"], moved.Body.Attributes["to"]
		if src := fileWith(i.module.Files, moved.TypeRange).Bytes; from != nil && to != nil {
			i.moves = append(i.moves, edit.Move{
				From: call + i.path + string(from.Expr.Range().SliceBytes(src)), To: call + i.path + string(to.Expr.Range().SliceBytes(src)),
			})
		}
	}
	for _, m := range i.module.members {
		for _, b := range i.place(m).blocks {
			if b.child != nil {
				i.enter(b).addHistory(call)
			}
		}
	}
}

func fileWith(files []*load.File, at hcl.Range) *load.File {
	return files[slices.IndexFunc(files, func(file *load.File) bool { return file.Path == at.Filename })]
}

func fileAt(dir *refs.Module, at hcl.Range) *load.File { return fileWith(dir.Files, at) }

// amendHistory removes the moves that are undone. An older move that ends where a new one does is made to end at its start.
func (p *pass) amendHistory() {
	starts := map[string]string{}
	for _, e := range p.expansions {
		for _, move := range e.moves {
			starts[move.To] = move.From
		}
	}
	undone := map[hcl.Range]bool{}
	for _, move := range p.names.undone {
		undone[move.Place] = true
	}
	byPlace := map[hcl.Range]*hclsyntax.Block{}
	for _, block := range p.dir.BlocksOf("moved") {
		byPlace[block.DefRange] = block.Syntax
	}
	for _, move := range p.dir.Moved {
		block := byPlace[move.Place]
		switch start, isTaken := starts[move.To.String()]; {
		case block == nil:
		case undone[move.Place]:
			p.blocks.Replaced[block] = edit.Replacement{}
		case isTaken && move.To.Inner == nil && move.From.Address != move.To.Address:
			p.amend(block, edit.Replace(block.Body.Attributes["to"].Expr.Range(), start))
		}
	}
}

// importTarget gives the new address for the `to` of an import block.
func (e *expansion) importTarget(u *refs.Use) (string, bool) {
	old := endpointOf(u.File.Bytes, u.Attribute.Expr)
	for _, b := range e.blocks {
		if key, ok := e.newKey(b, old); ok {
			return withKey(b.address(), key), true
		}
	}
	return "", false
}

// endpointOf reads an address whose keys may be any expression.
func endpointOf(src []byte, expr hcl.Expression) refs.Endpoint {
	var parts []refs.Endpoint
	isComplete := true
	traverse := func(steps hcl.Traversal) {
		for _, step := range steps {
			name, _ := tfexpr.StepName(step)
			switch index, isIndex := step.(hcl.TraverseIndex); {
			case isIndex:
				parts[len(parts)-1].Key = tfexpr.Literal(index.Key)
			case isComplete:
				parts, isComplete = append(parts, refs.Endpoint{Address: name}), false
			default:
				parts[len(parts)-1].Address += "." + name
				isComplete = true
			}
		}
	}
	var read func(hcl.Expression)
	read = func(expr hcl.Expression) {
		switch expr := expr.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			traverse(expr.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			read(expr.Source)
			traverse(expr.Traversal)
		case *hclsyntax.IndexExpr:
			read(expr.Collection)
			parts[len(parts)-1].Key = string(expr.Key.Range().SliceBytes(src))
		default:
			parts = append(parts, refs.Endpoint{})
		}
	}
	read(expr)
	for i := range len(parts) - 1 {
		parts[i].Inner = &parts[i+1]
	}
	return parts[0]
}
