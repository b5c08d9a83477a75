// Package blueprint reads a blueprint's folder. It checks the folder's form; internal/walk checks the code against
// schemas.
package blueprint

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/config"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Folder is a blueprint as a person wrote it.
type Folder struct {
	// Settings joins its blueprint.hcl and its block in tfmodgen.hcl.
	Settings *config.Blueprint
	// Code is the Terraform files at the top of the folder.
	Code      *load.Dir
	Variables []*config.Variable
	// Called holds the blueprint behind each of Code's calls of another. ReadAll sets it.
	Called map[*load.Block]*Folder
	// Children holds the other local modules that Code calls, directly or through each other.
	Children []*load.Dir
	// FormerPrimary is the address of the primary in the module that has been generated, or "" if there is none yet.
	FormerPrimary string
	// Files holds every file that goes into the module, Code's too, by slash-separated path.
	Files map[string][]byte
	// Copied holds the permissions of those Files that go into the module unchanged.
	Copied map[string]fs.FileMode
	// LeftOut names what else lies in the folder.
	LeftOut []string
}

// Read reads a blueprint whose module is to be written under out. Its errors are hcl.Diagnostics.
func Read(settings *config.Blueprint, out string) (*Folder, error) {
	settings, diags := withOwnSettings(settings)
	if diags.HasErrors() {
		return nil, diags
	}
	folder := &Folder{Settings: settings}
	if err := folder.checkPlace(out); err != nil {
		return nil, tfexpr.ErrorAt(settings.Range, "Cannot read the blueprint", "%s.", err)
	}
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
	if diags = slices.Concat(diags, folder.checkNames(), folder.readFiles()); diags.HasErrors() {
		return nil, diags
	}
	folder.readChildren()
	folder.FormerPrimary = primaryOf(filepath.Join(out, folder.Settings.Name))
	return folder, nil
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
			return tfexpr.ErrorAt(block.DefRange(), "Code for one program",
				"A .tofu file and its .tf twin can hold only terraform blocks. Move this one to another .tf file.")
		}
	}
	return nil
}

func (f *Folder) checkNames() (diags hcl.Diagnostics) {
	first := map[string]hcl.Range{}
	claim := func(address, name string, place hcl.Range) {
		if other, isTaken := first[address]; isTaken {
			diags = append(diags, tfexpr.ErrorAt(place, "Clash of names", "%s is already declared at %s. Rename one of them.",
				address, other)...)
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
