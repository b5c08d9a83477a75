// Package load reads a user's Terraform or OpenTofu directory. It evaluates nothing and merges nothing:
// a declaration that an override file amends is listed once for each file.
package load

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Dir is one module. Its lists are in the order in which Terraform loads them: by file name, override files last.
type Dir struct {
	Path  string
	Files []*File
	// Resources holds resource, data and ephemeral blocks, and the data blocks inside check blocks.
	Resources []*Resource
	Calls     []*Block
	Variables []*Block
	Outputs   []*Block
	Locals    []*Local
	// Providers holds the entries of required_providers.
	Providers []*Provider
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

// Read reads the configuration files of one directory, not of those below it. The Dir is never nil:
// it holds the files that parse, and the diagnostics name those that do not.
func Read(path string) (*Dir, hcl.Diagnostics) {
	return ReadExcept(path, func([]byte) bool { return false })
}

// ReadAlone reads one file as if its directory had no other.
func ReadAlone(path string) (*Dir, hcl.Diagnostics) {
	dir := &Dir{Path: filepath.Dir(path)}
	file, diags := ReadFile(path)
	if diags.HasErrors() {
		return dir, diags
	}
	dir.Files = []*File{file}
	return dir, dir.declare(file, file.Body)
}

// ReadExcept is Read without the files whose text skip accepts. Parsing costs far more than reading.
func ReadExcept(path string, skip func(src []byte) bool) (*Dir, hcl.Diagnostics) {
	dir := &Dir{Path: path}
	entries, err := os.ReadDir(path)
	if err != nil {
		return dir, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot read directory", Detail: err.Error() + "."}}
	}
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && IsConfig(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	var diags hcl.Diagnostics
	var overrides []*File
	for _, name := range names {
		file, fileDiags := readFile(filepath.Join(path, name), skip)
		diags = append(diags, fileDiags...)
		if file == nil {
			continue
		}
		_, file.Shadowed = slices.BinarySearch(names, tofuTwin(name))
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
