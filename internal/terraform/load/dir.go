// Package load is the one reader of users' Terraform and OpenTofu folders, on disk or in any fs.FS.
// Its lists merge nothing: a declaration that an override file amends is listed once for each file.
// The methods that decode a declaration, such as Dir.Variable and Dir.Source, do apply the overrides.
package load

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Dir is one module. Its lists are in the order in which Terraform loads them: by file name, override files last.
type Dir struct {
	Path  string
	Files []*File
	// Names lists all files in the folder, also those that are not configuration.
	Names []string
	// Resources holds resource, data and ephemeral blocks, and the data blocks inside check blocks.
	Resources []*Resource
	Calls     []*Block
	Variables []*Block
	Outputs   []*Block
	Locals    []*Local
	// Providers holds the entries of required_providers.
	Providers []*Provider

	// Caller and Call are the module and the block through which Child reached this module. They are nil for a root.
	Caller *Dir
	Call   *Block

	fsys fs.FS
	// parsed holds the folders that Child has read below one root, by real path.
	parsed map[string]parsedDir
	// constants is made when a source first needs it.
	constants *constants
}

// Block is a named top-level block.
type Block struct {
	File *File
	// Name is the last label.
	Name     string
	DefRange hcl.Range
	// Attributes holds the arguments. JSON does not tell blocks from arguments, so there it holds both.
	Attributes hcl.Attributes
	// Syntax is nil in a JSON file.
	Syntax *hclsyntax.Block
}

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Block
	// Kind is the block's keyword: "resource", "data" or "ephemeral".
	Kind string
	Type string
}

// Local is one local value.
type Local struct {
	File *File
	*hcl.Attribute
}

// Address is how expressions refer to the resource: aws_vpc.main, data.aws_vpc.main.
func (r *Resource) Address() string {
	if r.Kind == "resource" {
		return r.Type + "." + r.Name
	}
	return r.Kind + "." + r.Type + "." + r.Name
}

// Read reads the configuration files of one directory on disk, not of those below it. The Dir is never nil:
// it holds the files that parse, and the diagnostics name those that do not.
func Read(path string) (*Dir, hcl.Diagnostics) { return ReadFS(Disk, path) }

// ReadFS is Read in any file system, such as a Git revision or an archive.
func ReadFS(fsys fs.FS, path string) (*Dir, hcl.Diagnostics) { return readDir(fsys, path, nil) }

// ReadExcept is Read without the files whose text skip accepts. Parsing costs far more than reading.
func ReadExcept(path string, skip func(src []byte) bool) (*Dir, hcl.Diagnostics) {
	return readDir(Disk, path, skip)
}

// ReadAlone reads one file as if its directory had no other.
func ReadAlone(path string) (*Dir, hcl.Diagnostics) {
	dir := &Dir{Path: filepath.Dir(path), fsys: Disk}
	file, diags := ReadFile(path)
	if diags.HasErrors() {
		return dir, diags
	}
	dir.Files = []*File{file}
	return dir, dir.declare(file, file.Body)
}

// CannotReadDirectory is the summary of the error for a folder that is missing or closed to us.
const CannotReadDirectory = "Cannot read directory"

func readDir(fsys fs.FS, path string, skip func(src []byte) bool) (*Dir, hcl.Diagnostics) {
	dir := &Dir{Path: path, fsys: fsys}
	entries, err := fs.ReadDir(fsys, path)
	if err != nil {
		return dir, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: CannotReadDirectory, Detail: err.Error() + "."}}
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			dir.Names = append(dir.Names, entry.Name())
		}
	}
	var diags hcl.Diagnostics
	var overrides []*File
	for _, name := range dir.Names {
		if !IsConfig(name) {
			continue
		}
		file, fileDiags := readFile(fsys, join(fsys, path, name), skip)
		diags = append(diags, fileDiags...)
		if file == nil {
			continue
		}
		_, file.Shadowed = slices.BinarySearch(dir.Names, tofuTwin(name))
		if file.Override {
			overrides = append(overrides, file)
		} else {
			dir.Files = append(dir.Files, file)
		}
	}
	dir.Files = append(dir.Files, overrides...)
	for _, file := range dir.Files {
		diags = append(diags, dir.declare(file, file.Body)...)
	}
	return dir, diags
}

// ReadFile parses one of Names that is not configuration, such as a .tfvars file. It gives nil if there are errors.
func (d *Dir) ReadFile(name string) (*File, hcl.Diagnostics) {
	return readFile(d.fsys, join(d.fsys, d.Path, name), nil)
}
