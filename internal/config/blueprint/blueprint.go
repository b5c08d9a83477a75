// Package blueprint reads a blueprint's folder. It checks the folder's form; internal/walk checks the code against schemas.
package blueprint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/config"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Folder is a blueprint as a person wrote it.
type Folder struct {
	*config.Blueprint
	// Code is the Terraform files at the top of the folder.
	Code      *load.Dir
	Variables []*config.Variable
	// Files holds every file that goes into the module, Code's too, by slash-separated path.
	Files map[string][]byte
}

// Read reads a blueprint whose module is to be written under out. Its errors are hcl.Diagnostics.
func Read(settings *config.Blueprint, out string) (*Folder, error) {
	settings, diags := withOwnSettings(settings)
	if diags.HasErrors() {
		return nil, diags
	}
	folder := &Folder{Blueprint: settings, Files: map[string][]byte{}}
	if err := folder.readFiles(out); err != nil {
		return nil, tfexpr.ErrorAt(settings.Range, "Cannot read the blueprint", "%s.", err)
	}
	delete(folder.Files, config.BlueprintFileName)
	if folder.Code, diags = load.Read(settings.Source); diags.HasErrors() {
		return nil, diags
	}
	for _, file := range folder.Code.Files {
		diags = append(diags, checkKindOf(file)...)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	for _, block := range folder.Code.Variables {
		variable, variableDiags := config.ReadVariable(block.Syntax, block.File.Bytes)
		folder.Variables, diags = append(folder.Variables, variable), append(diags, variableDiags...)
	}
	if diags = slices.Concat(diags, folder.checkNames(), folder.checkPaths(".", folder.Code, map[string]bool{})); diags.HasErrors() {
		return nil, diags
	}
	return folder, nil
}

func (f *Folder) readFiles(out string) error {
	// A root follows links only as long as they stay inside it.
	root, err := os.OpenRoot(f.Source)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; set source, or start one with `tfmodgen init --blueprint TYPE`", f.Source)
	} else if err != nil {
		return err
	}
	defer root.Close()
	source, _ := filepath.Abs(f.Source) // fails only with no working directory, in which nothing opens
	module, _ := filepath.Abs(filepath.Join(out, f.Name))
	if separator := string(filepath.Separator); strings.HasPrefix(module+separator, source+separator) || strings.HasPrefix(source, module+separator) {
		return fmt.Errorf("%s and its module %s overlap; keep the blueprint in a folder of its own", f.Source, filepath.Join(out, f.Name))
	}
	return f.readTree(root.FS(), ".")
}

// deepestFolder ends a walk through a link to a folder above it.
const deepestFolder = 32

func (f *Folder) readTree(tree fs.FS, dir string) error {
	entries, err := fs.ReadDir(tree, dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if err != nil || isLeftBehind(name) {
			continue
		}
		switch info, statErr := fs.Stat(tree, name); {
		case statErr != nil || strings.Count(name, "/") > deepestFolder:
			err = fmt.Errorf("%s is a link that leaves the folder, or leads nowhere; put the file itself there", filepath.Join(f.Source, name))
		case info.IsDir():
			err = f.readTree(tree, name)
		case info.Mode().IsRegular():
			f.Files[name], err = fs.ReadFile(tree, name)
		}
	}
	return err
}

// isLeftBehind recognises the files of a repository, of a run and of an operating system. State and plans hold secrets.
func isLeftBehind(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(base, ".terra") || base == ".git" || base == ".DS_Store" ||
		strings.Contains(base, ".tfstate") || strings.HasSuffix(base, "tfplan") ||
		name == base && strings.HasSuffix(strings.TrimSuffix(base, ".json"), ".tfvars")
}

// checkKindOf refuses the files whose code cannot be filled in place.
func checkKindOf(file *load.File) hcl.Diagnostics {
	place := hcl.Range{Filename: file.Path, Start: hcl.InitialPos, End: hcl.InitialPos}
	switch {
	case file.IsJSON():
		return tfexpr.ErrorAt(place, "JSON in a blueprint", "Write this file in native syntax, as a .tf file.")
	case file.Override:
		return tfexpr.ErrorAt(place, "Override file in a blueprint", "Put its settings into the blocks that it overrides.")
	}
	for _, block := range file.Syntax.Blocks {
		if block.Type != "terraform" && (file.Shadowed || filepath.Ext(file.Path) == ".tofu") {
			return tfexpr.ErrorAt(block.DefRange(), "Code for one program", "A .tofu file and its .tf twin can hold only terraform blocks. Move this one to another .tf file.")
		}
	}
	return nil
}

func (f *Folder) checkNames() (diags hcl.Diagnostics) {
	first := map[string]hcl.Range{}
	claim := func(address, name string, place hcl.Range) {
		if other, isTaken := first[address]; isTaken {
			diags = append(diags, tfexpr.ErrorAt(place, "Clash of names", "%s is already declared at %s. Rename one of them.", address, other)...)
		} else if !tfexpr.IsIdentifier(name) {
			diags = append(diags, tfexpr.ErrorAt(place, "Invalid name", "Use letters, digits, _ and -, with no digit first.")...)
		}
		first[address] = place
	}
	for _, resource := range f.Code.Resources {
		claim(resource.Address(), resource.Name, resource.DefRange)
	}
	for prefix, blocks := range map[string][]*load.Block{"var.": f.Code.Variables, "output.": f.Code.Outputs, "module.": f.Code.Calls} {
		for _, block := range blocks {
			claim(prefix+block.Name, block.Name, block.DefRange)
		}
	}
	for _, local := range f.Code.Locals {
		claim("local."+local.Name, local.Name, local.NameRange)
	}
	return diags
}

// checkPaths finds what would be missing once the folder is copied, in the module at dir and in those that it calls.
func (f *Folder) checkPaths(dir string, code *load.Dir, isSeen map[string]bool) (diags hcl.Diagnostics) {
	isSeen[dir] = true
	follow := func(relative string, place hcl.Range) (target string, isInside bool) {
		if target = path.Join(dir, relative); fs.ValidPath(target) {
			return target, true
		}
		diags = append(diags, tfexpr.ErrorAt(place, "Path leaves the blueprint",
			"Only the blueprint's folder goes into the module, and %q is outside it. Move that into the folder, or call it by a remote address.", relative)...)
		return "", false
	}
	for _, call := range code.Calls {
		source, _ := call.Literal("source")
		if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
			continue
		}
		if child, isInside := follow(source, call.Attributes["source"].Expr.Range()); isInside && !isSeen[child] {
			childCode, childDiags := load.Read(filepath.Join(f.Source, child))
			diags = slices.Concat(diags, childDiags, f.checkPaths(child, childCode, isSeen))
		}
	}
	for _, file := range code.Files {
		if file.IsJSON() {
			continue
		}
		_ = hclsyntax.VisitAll(file.Syntax, func(node hclsyntax.Node) hcl.Diagnostics {
			if template, isTemplate := node.(*hclsyntax.TemplateExpr); isTemplate && len(template.Parts) > 1 {
				if start, _ := hcl.AbsTraversalForExpr(template.Parts[0]); len(start) == 2 && tfexpr.Referenced(start, "path") == "module" {
					follow("./"+strings.TrimPrefix(tfexpr.String(template.Parts[1]), "/"), template.Range())
				}
			}
			return nil
		})
	}
	return diags
}
