package upgrade

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/upgrade/mend"
	"tfmodgen/internal/terraform/calls"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

func (u *Upgrade) findUnits() (found []*caller) {
	library := fspath.Real(u.options.Library.Dir)
	for _, unit := range u.units {
		c := &caller{name: unit.Address(), place: unit.Range, file: unit.Files[0], unit: unit}
		c.source, c.found = unit.Source, unit.Module
		if !u.isOfLibrary(c, library) {
			continue
		}
		if settings := settingsOf(unit); settings != nil && settings.Body.Attributes["source"] != nil {
			c.sourceExpr = settings.Body.Attributes["source"].Expr
		}
		found = append(found, c)
	}
	return found
}

// hasOwnFile is false for a unit in JSON, and for one that a stack makes from a template.
func hasOwnFile(unit *calls.Call) bool {
	own := unit.Files[0]
	return !own.IsJSON() && fspath.Real(own.Path) == filepath.Join(unit.Dir, filepath.Base(own.Path))
}

// settingsOf gives the terraform block of a unit's own file, or nil.
func settingsOf(unit *calls.Call) *hclsyntax.Block {
	if !hasOwnFile(unit) {
		return nil
	}
	return blockNamed(unit.Files[0], "terraform")
}

// reader is a unit with a dependency block.
type reader struct {
	unit  *calls.Call
	label string
}

// readersOf gives the readers of each unit, by its directory.
func readersOf(units []*calls.Call) map[string][]reader {
	readers := map[string][]reader{}
	for _, unit := range units {
		for label, dir := range unit.DependsOn {
			readers[dir] = append(readers[dir], reader{unit, label})
		}
	}
	return readers
}

func (u *Upgrade) mendUnit(c *caller, readers []reader) (refusal *refactor.Refusal) {
	if !hasOwnFile(c.unit) {
		return refactor.Refuse(FrozenFile, c.place, "its file is JSON, a link or a stack's template, "+
			"which is not rewritten; upgrade it by hand")
	}
	if gap := c.unit.Unchecked; gap != nil && gap.Reason == calls.IncludeNotFound {
		return refactor.Refuse(FrozenFile, c.place, "an include cannot be followed, so its inputs are not known; "+
			"upgrade it by hand")
	}
	var inputs *hclsyntax.ObjectConsExpr
	written := c.file.Syntax.Attributes["inputs"]
	if written != nil {
		inputs = ownInputs(written.Expr)
	}
	c.mended, refusal = mend.Inputs(c.mapping, c.file, inputs, c.unit.Inputs.ToCty(), u.options.AllowChanges)
	if refusal != nil {
		return refusal
	}
	if written != nil && inputs == nil && len(c.mended.Arguments(nil)) > 0 {
		return refactor.Refuse(mend.Input, written.NameRange, "its inputs need edits, and are not written as an object")
	}
	c.isCurrent = c.mended.IsCurrent && c.route.source == c.source
	if c.isCurrent {
		return nil
	}
	c.readEdits = map[*load.File][]edit.Edit{}
	for _, r := range readers {
		for i, file := range r.unit.Files {
			edits, refusal := u.mendReads(c, file, r.label)
			switch {
			case refusal != nil:
				return refusal
			case len(edits) == 0:
			case i > 0 || !hasOwnFile(r.unit):
				return refactor.Refuse(FrozenFile, hcl.Range{Filename: file.Path, Start: hcl.InitialPos},
					"this file reads an output that changes, and other units may share it; upgrade the two by hand")
			default:
				c.readEdits[file] = append(c.readEdits[file], edits...)
			}
		}
	}
	return nil
}

// ownInputs gives the object that has the last word on a unit's inputs: all of them, or the end of a merge.
func ownInputs(expr hclsyntax.Expression) *hclsyntax.ObjectConsExpr {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && len(call.Args) > 0 {
		expr = call.Args[len(call.Args)-1]
	}
	object, _ := expr.(*hclsyntax.ObjectConsExpr)
	return object
}

// mendReads edits the reads of dependency.LABEL.outputs in one file, and the names of its mock outputs.
func (u *Upgrade) mendReads(c *caller, file *load.File, label string) (edits []edit.Edit, refusal *refactor.Refusal) {
	if file.IsJSON() {
		return nil, refuseJSONReader(c, file)
	}
	_ = hclsyntax.VisitAll(file.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
		read, isRead := node.(*hclsyntax.ScopeTraversalExpr)
		if !isRead || refusal != nil || tfexpr.Referenced(read.Traversal, "dependency") != label {
			return nil
		}
		const stepsToOutputs = 3
		own, changes, why := mend.Read(c.mapping, file, read, stepsToOutputs, u.options.AllowChanges)
		edits, c.mended.Changes, refusal = append(edits, own...), append(c.mended.Changes, changes...), why
		return nil
	})
	if block := blockNamed(file, "dependency", label); block != nil && block.Body.Attributes["mock_outputs"] != nil {
		edits = append(edits, renameMocks(c, block.Body.Attributes["mock_outputs"].Expr)...)
	}
	return edits, refusal
}

// newName gives the name of the output that takes the place of an old one, or "".
func (c *caller) newName(old *model.Field) string {
	if path := c.mapping.New.Path(c.mapping.Outputs.To[old]); len(path) == 1 {
		return path[0].Name
	}
	return ""
}

func refuseJSONReader(c *caller, file *load.File) *refactor.Refusal {
	if !slices.ContainsFunc(c.mapping.Old.Results(), func(old *model.Field) bool { return c.newName(old) != old.Name }) {
		return nil
	}
	return refactor.Refuse(FrozenFile, hcl.Range{Filename: file.Path, Start: hcl.InitialPos},
		"this JSON file may read an output that changes, and is not rewritten; upgrade the two by hand")
}

func renameMocks(c *caller, mocks hclsyntax.Expression) (edits []edit.Edit) {
	items, _ := hcl.ExprMap(mocks)
	for _, item := range items {
		old := model.Find(c.mapping.Old.Results(), tfexpr.String(item.Key))
		if name := c.newName(old); name != "" && name != old.Name {
			edits = append(edits, edit.Replace(item.Key.Range(), name))
		}
	}
	return edits
}

// unitSourceEdit gives a unit another source, even if it takes its own from a file that it includes.
func (c *caller) unitSourceEdit(code string) edit.Edit {
	if settings := settingsOf(c.unit); settings != nil {
		return edit.Replace(settings.OpenBraceRange, "{\nsource = "+code+"\n")
	}
	end := len(c.file.Bytes)
	settings := "\nterraform {\nsource = " + code + "\n}\n"
	return edit.Edit{Start: end - 1, End: end, Text: string(c.file.Bytes[end-1:]) + settings}
}
