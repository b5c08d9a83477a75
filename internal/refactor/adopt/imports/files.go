package imports

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfcli"
	"tfmodgen/internal/terraform/tfexpr"
)

// generatedMark starts the comment that Terraform and OpenTofu put above each block that they generate.
const generatedMark = "# __generated__ by "

// findObjects leaves a target inside a call to Terraform.
func findObjects(dir *refs.Module) (objects []*object) {
	byAddress := map[string]*object{}
	for _, resource := range dir.Resources {
		isOwn := resource.Kind == "resource" && dir.Frozen[resource.File] == "" && dir.Shared[resource.File] == ""
		if isOwn && !dir.IsPinned(resource.Address()) && refs.Repetition(&resource.Block) == nil &&
			strings.Contains(edit.Heading(resource.File, resource.Syntax), generatedMark) {
			o := &object{address: resource.Address(), declared: resource, place: resource.DefRange}
			objects, byAddress[o.address] = append(objects, o), o
		}
	}
	for _, file := range dir.Files {
		if dir.Frozen[file] != "" || dir.Shared[file] != "" {
			continue
		}
		for _, block := range file.Syntax.Blocks {
			target := importTarget(file, block)
			if o := byAddress[target.First().Block]; o != nil && o.importBlock == nil {
				o.importFile, o.importBlock = file, block
			}
			if len(target) != 1 || dir.Blocks[target[0].Block] != nil || byAddress[target[0].Block] != nil {
				continue
			}
			o := &object{address: target[0].Block, importFile: file, importBlock: block, place: block.DefRange()}
			if target[0].Key != addrs.NoKey || block.Body.Attributes["for_each"] != nil {
				o.refuse("Terraform generates no resource with count or for_each; give each object a name of its own")
			}
			objects, byAddress[o.address] = append(objects, o), o
		}
	}
	return objects
}

// importTarget is nil for any other block.
func importTarget(file *load.File, block *hclsyntax.Block) addrs.Address {
	if to := block.Body.Attributes["to"]; block.Type == "import" && to != nil {
		return addrs.OfExpr(to.Expr, file.Bytes)
	}
	return nil
}

// addressOf gives the resource that a block declares or imports.
func addressOf(file *load.File, block *hclsyntax.Block) string {
	if block.Type == "resource" {
		return strings.Join(block.Labels, ".")
	}
	return importTarget(file, block).First().Block
}

// resourcesIn reads generated text. It gives none if that does not parse.
func resourcesIn(dir *refs.Module, text []byte) map[string]*load.Resource {
	resources := map[string]*load.Resource{}
	file, diags := load.Parse(filepath.Join(dir.Path, "generated.tf"), text)
	if diags.HasErrors() {
		return nil
	}
	for _, block := range file.Syntax.Blocks {
		if block.Type == "resource" && len(block.Labels) == 2 {
			named := load.Block{File: file, Name: block.Labels[1], Syntax: block, Attributes: load.Attributes(block.Body)}
			resources[addressOf(file, block)] = &load.Resource{Block: named, Kind: block.Type, Type: block.Labels[0]}
		}
	}
	return resources
}

// changes puts each new block below its import block, and each cleaned one in its own place.
func (s *session) changes() ([]edit.Change, error) {
	blocks := edit.Blocks{Replaced: map[*hclsyntax.Block]edit.Replacement{}, Amended: map[*hclsyntax.Block][]edit.Edit{}}
	isCleaned := map[string]bool{}
	for _, o := range s.result.live() {
		var cuts []edit.Edit
		// Terraform takes this argument only while it generates the resource.
		if o.importBlock != nil && o.importBlock.Body.Attributes["provider"] != nil {
			cuts = append(cuts, edit.Cut(o.importFile, o.importBlock.Body.Attributes["provider"].SrcRange))
		}
		file, block, text := o.importFile, o.importBlock, o.text()
		if o.declared != nil {
			file, block, isCleaned[o.address] = o.declared.File, o.declared.Syntax, true
			blocks.Amended[o.importBlock] = cuts
		} else {
			text = edit.Apply(file.Bytes, block.Range().Start.Byte, block.Range().End.Byte, cuts) + "\n\n" + text
		}
		blocks.Replaced[block] = edit.Replacement{Text: edit.WithLineEnd(text, edit.LineEnd(file, block))}
	}
	changes, err := blocks.Changes(s.dir.Dir)
	var unmarked []edit.Change
	for _, change := range changes {
		unmarked = append(unmarked, edit.Change{Path: change.Path, After: withoutMarks(change.After, isCleaned)})
	}
	return edit.Compose(changes, unmarked), err
}

var (
	blockMark = regexp.MustCompile(`(?m)^` + generatedMark + `.*\n((?:#.*\n)*resource "(.*)" "(.*)")`)
	fileMark  = regexp.MustCompile(`(?m)^` + generatedMark + `.*\n# Please review these resources.*\n\s*`)
)

// withoutMarks takes Terraform's comments off the blocks that are cleaned, so that no later run cleans them again.
func withoutMarks(text []byte, isCleaned map[string]bool) []byte {
	text = blockMark.ReplaceAllFunc(text, func(match []byte) []byte {
		if parts := blockMark.FindSubmatch(match); isCleaned[string(parts[2])+"."+string(parts[3])] {
			return parts[1]
		}
		return match
	})
	if len(isCleaned) > 0 && !blockMark.Match(text) {
		return fileMark.ReplaceAll(text, nil)
	}
	return text
}

// HasHidden reports whether Hide takes anything out.
func (r *Result) HasHidden() bool { return slices.ContainsFunc(r.objects, (*object).isHidden) }

// Hide takes the blocks of the objects that stay out of the changed files, since Terraform cannot plan with them.
func (r *Result) Hide(changes []edit.Change) []edit.Change {
	return r.hide(changes, (*object).isHidden)
}

func (r *Result) hide(changes []edit.Change, isHidden func(*object) bool) []edit.Change {
	hidden := map[string]bool{}
	for _, o := range r.objects {
		if isHidden(o) {
			hidden[o.address] = true
		}
	}
	if len(hidden) == 0 {
		return changes
	}
	var cut []edit.Change
	for _, file := range filesWith(r.dir, changes) {
		var edits []edit.Edit
		for _, block := range file.Syntax.Blocks {
			if hidden[addressOf(file, block)] {
				edits = append(edits, edit.Replace(block.Range(), ""))
			}
		}
		after := edit.Apply(file.Bytes, 0, len(file.Bytes), edits)
		cut = append(cut, edit.Change{Path: file.Path, Before: file.Bytes, After: []byte(after)})
	}
	return edit.Compose(changes, cut)
}

// filesWith gives the directory's files in native syntax, as the changes leave them.
func filesWith(dir *refs.Module, changes []edit.Change) (files []*load.File) {
	texts := edit.Texts(changes)
	for _, file := range dir.Files {
		if text, isChanged := texts[file.Path]; isChanged {
			file, _ = load.Parse(file.Path, text)
		}
		if file != nil && !file.IsJSON() {
			files = append(files, file)
		}
	}
	return files
}

// errorsByObject traces errors by their address, else by their line, else by the address or the id that they quote.
func (s *session) errorsByObject(diags []tfcli.Diagnostic, changes []edit.Change) map[*object][]tfcli.Diagnostic {
	files, objects := filesWith(s.dir, changes), s.result.live()
	addressAt := func(diag tfcli.Diagnostic) string {
		for _, file := range files {
			for _, block := range file.Syntax.Blocks {
				place := block.Range()
				if filepath.Base(file.Path) == diag.File && place.Start.Line <= diag.Line && diag.Line <= place.End.Line {
					return addressOf(file, block)
				}
			}
		}
		return ""
	}
	errorsOf := map[*object][]tfcli.Diagnostic{}
	for _, diag := range diags {
		address := diag.Address
		if address == "" {
			address = addressAt(diag)
		}
		i := slices.IndexFunc(objects, func(o *object) bool {
			return o.address == address || address == "" && o.isQuotedIn(diag.Message())
		})
		if i >= 0 {
			errorsOf[objects[i]] = append(errorsOf[objects[i]], diag)
		}
	}
	return errorsOf
}

func (o *object) isQuotedIn(message string) bool {
	names := []string{o.address}
	if o.importBlock != nil && o.importBlock.Body.Attributes["id"] != nil {
		names = append(names, tfexpr.String(o.importBlock.Body.Attributes["id"].Expr))
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && (strings.Contains(message, `"`+name+`"`) || strings.Contains(message, "("+name+")"))
	})
}
