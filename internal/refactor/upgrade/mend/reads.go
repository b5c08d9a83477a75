package mend

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Read mends one reference to an output, such as dependency.web.outputs.id. skip counts the steps before its name.
func Read(
	m *wiring.Mapping, file *load.File, expr *hclsyntax.ScopeTraversalExpr, skip int, allowChanges bool,
) (edits []edit.Edit, changes []string, refusal *refactor.Refusal) {
	o := &outcome{mapping: m, allowChanges: allowChanges}
	if skip < len(expr.Traversal) {
		edits = o.read(file, expr.Traversal[skip:], expr)
	} else {
		o.whole(m.Old.Results(), expr.Range())
	}
	return edits, o.changes, o.refusal
}

func (o *outcome) reads(in *refs.Module, call *load.Block, moves []addrs.Move) map[*hclsyntax.Block][]edit.Edit {
	block, edits := addrs.CallBlock(call.Name), map[*hclsyntax.Block][]edit.Edit{}
	if pin, isPinned := in.Pinned[block]; isPinned {
		o.whole(o.mapping.Old.Results(), pin.Place)
	}
	for _, imported := range in.Imports[block] {
		if slices.ContainsFunc(o.mapping.Pairs, o.changesAddress) {
			o.refuse(Output, imported.Target, "a caller imports into it, and addresses in it change; apply the import first")
		}
	}
	for _, use := range in.Uses[block] {
		switch {
		case use.IsImportTarget():
			edits[use.Top] = append(edits[use.Top], o.importTarget(use, moves)...)
			continue
		case use.IsMeta("depends_on") && len(use.Expr.Traversal) <= use.Steps+1 && refs.Repetition(call) != nil,
			use.IsMeta("depends_on") && len(use.Expr.Traversal) == use.Steps:
			continue
		}
		flow := in.FlowOf(use)
		if flow.Whole != nil {
			o.whole(o.mapping.Old.Results(), *flow.Whole)
		}
		for _, steps := range flow.Reads {
			file, top := use.File, use.Top
			if start := steps[0].SourceRange(); !top.Range().Overlaps(start) {
				file = in.Files[slices.IndexFunc(in.Files, func(f *load.File) bool { return f.Path == start.Filename })]
				blocks := file.Syntax.Blocks
				top = blocks[slices.IndexFunc(blocks, func(b *hclsyntax.Block) bool { return b.Range().Overlaps(start) })]
			}
			if own := o.read(file, steps, use.Expr); len(own) > 0 {
				edits[top] = append(edits[top], own...)
			}
		}
	}
	return edits
}

func (o *outcome) changesAddress(pair *wiring.Pair) bool {
	return pair.Old != nil && (pair.New == nil || !slices.Equal(pair.Old.Address, pair.New.Address) || !pair.KeepsKind())
}

func (o *outcome) importTarget(use *refs.Use, moves []addrs.Move) []edit.Edit {
	target := addrs.OfExpr(use.Attribute.Expr, use.File.Bytes)
	if len(target) < 2 {
		return nil
	}
	moved := target[:1].Join(o.mapping.Moved(target[1:]))
	for _, move := range moves {
		if next, isMoved := move.Apply(moved); isMoved {
			moved = next
			break
		}
	}
	if slices.Equal(moved, target) {
		return nil
	}
	return []edit.Edit{edit.Replace(use.Attribute.Expr.Range(), moved.String())}
}

// whole is for outputs, or keys of one, that are handed on together: what reads them cannot be followed.
func (o *outcome) whole(fields []*model.Field, place hcl.Range) {
	m := o.mapping
	model.Visit(fields, func(old *model.Field, _ model.Path) bool {
		switch {
		case o.isChanged(old):
			o.change(place, "the output %s is gone or has another name or shape, and is handed on as part of an object",
				m.Old.Path(old))
		case m.ReadsOther(old):
			o.change(place, "the output %s has another value", m.Old.Path(old))
		}
		return true
	})
}

func (o *outcome) isChanged(old *model.Field) bool {
	now := o.mapping.Outputs.To[old]
	return now == nil || o.mapping.IsRenamed(o.mapping.Outputs, old) || isReshaped(old, now)
}

func isReshaped(old, now *model.Field) bool {
	return old.Nesting != now.Nesting && old.Nesting != model.Plain && now.Nesting != model.Plain
}

// read mends the steps from an output's name on. They may be the end of the reference whole.
func (o *outcome) read(file *load.File, steps hcl.Traversal, whole *hclsyntax.ScopeTraversalExpr) []edit.Edit {
	m, place := o.mapping, steps.SourceRange()
	// elements holds the step into one element of each collection on the way.
	var old *model.Field
	elements, taken, isUnknownKey := map[*model.Field]string{}, 0, false
	for fields := m.Old.Results(); taken < len(steps); fields = old.Fields {
		name, _ := tfexpr.StepName(steps[taken])
		next := model.Find(fields, name)
		if next == nil {
			isUnknownKey = old != nil && old.Nesting != model.Plain
			break
		}
		old, taken = next, taken+1
		if (old.Nesting == model.List || old.Nesting == model.Map) && taken < len(steps) {
			elements[old], taken = tfexpr.Text(file.Bytes, steps[taken].SourceRange()), taken+1
		}
	}
	if old == nil || isUnknownKey {
		// The old module cannot be read so.
		name, _ := tfexpr.StepName(steps[0])
		o.readsNew = o.readsNew || model.Find(m.New.Results(), name) != nil && (old == nil || o.isChanged(old))
		return nil
	}
	now := m.Outputs.To[old]
	if now == nil {
		o.refuse(Output, place, "the output %s is gone; read something else", m.Old.Path(old))
		return nil
	}
	o.whole(old.Fields, place)
	if !isReshaped(old, now) && m.ReadsOther(old) {
		o.change(place, "the output %s has another value", m.Old.Path(old))
	}
	var code strings.Builder
	for _, field := range m.New.Path(now) {
		code.WriteString("." + field.Name)
		if field != now || elements[old] != "" {
			code.WriteString(o.elementStep(field, elements, place))
		}
	}
	head := steps[:taken].SourceRange()
	switch isWhole := whole.Range().End == head.End; {
	case !isReshaped(old, now) || elements[old] != "":
		if !m.IsRenamed(m.Outputs, old) && code.String() == tfexpr.Text(file.Bytes, head) {
			return nil
		}
		return []edit.Edit{edit.Replace(head, code.String())}
	case old.Nesting == model.Object && isWhole:
		opening, closing := "one(", ")"
		if now.Nesting == model.Map {
			opening, closing = "one(values(", "))"
		}
		start := string(file.Bytes[whole.Range().Start.Byte:head.Start.Byte])
		return []edit.Edit{edit.Replace(whole.Range(), opening+start+code.String()+closing)}
	case old.Nesting == model.List && now.Nesting == model.Object:
		return []edit.Edit{edit.Replace(head, code.String()+"[*]")}
	}
	o.refuse(Output, place, "the output %s has another shape; change this read by hand", m.Old.Path(old))
	return nil
}

// elementStep gives the step into the element of a new output that the old steps led to.
func (o *outcome) elementStep(now *model.Field, elements map[*model.Field]string, place hcl.Range) string {
	m, old := o.mapping, o.mapping.Outputs.From[now]
	switch {
	case now.Nesting != model.List && now.Nesting != model.Map:
		return ""
	case old != nil && old.Nesting == now.Nesting:
		return elements[old]
	case elements[old] == "" && now.Nesting == model.List:
		return "[0]"
	case elements[old] == "":
		if key, isKnown := m.OutputKey(now); isKnown {
			return "[" + tfexpr.Quote(key) + "]"
		}
	}
	o.refuse(Output, place, "the output %s has other keys; change this read by hand", m.New.Path(now))
	return ""
}
