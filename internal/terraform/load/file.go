package load

import (
	"io/fs"
	"path/filepath"
	"strings"

	"tfmodgen/internal/terraform/tfexpr"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// File is one configuration file. Every range in it is an offset into Bytes.
type File struct {
	// Path is the directory as it was given, joined with the file's name. Ranges carry it as their Filename.
	Path string
	// Bytes is the file as it is on disk, with its byte-order mark and line ends.
	Bytes []byte
	Body  hcl.Body
	// Syntax is Body for a file in native syntax, and nil for JSON.
	Syntax *hclsyntax.Body
	// Override marks override.tf and *_override.tf, whose blocks amend those of the other files.
	Override bool
	// Shadowed marks x.tf beside x.tofu: Terraform reads only the first, OpenTofu only the second.
	Shadowed bool
}

// IsJSON tells a .tf.json or .tofu.json file from one in native syntax.
func (f *File) IsJSON() bool { return f.Syntax == nil }

// IsTofu reports whether only OpenTofu reads the file.
func (f *File) IsTofu() bool { return filepath.Ext(strings.TrimSuffix(f.Path, ".json")) == ".tofu" }

// IsConfig reports whether Terraform or OpenTofu reads a file of this name as part of a module.
func IsConfig(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return (extension == ".tf" || extension == ".tofu") && !strings.HasPrefix(name, ".")
}

// ReadFile parses one file, as JSON if its name ends in .json. The file is nil if there are errors.
func ReadFile(path string) (*File, hcl.Diagnostics) { return readFile(Disk, path, nil) }

func readFile(fsys fs.FS, path string, skip func(src []byte) bool) (*File, hcl.Diagnostics) {
	src, err := fs.ReadFile(fsys, path)
	if err != nil {
		return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Cannot read file", Detail: err.Error() + "."}}
	}
	if skip != nil && skip(src) {
		return nil, nil
	}
	return Parse(path, src)
}

// Parse is ReadFile for text that is already in memory.
func Parse(path string, src []byte) (*File, hcl.Diagnostics) {
	var parsed *hcl.File
	var diags hcl.Diagnostics
	name, isJSON := strings.CutSuffix(filepath.Base(path), ".json")
	if isJSON {
		parsed, diags = tfexpr.ParseJSON(src, path)
	} else {
		parsed, diags = tfexpr.ParseConfig(src, path)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	file := &File{
		Path: path, Bytes: src, Body: parsed.Body, Override: stem == "override" || strings.HasSuffix(stem, "_override"),
	}
	file.Syntax, _ = parsed.Body.(*hclsyntax.Body)
	return file, nil
}

// tofuTwin gives the name of the file that OpenTofu prefers to this one, or "".
func tofuTwin(name string) string {
	if stem, ok := strings.CutSuffix(name, ".tf"); ok {
		return stem + ".tofu"
	}
	if stem, ok := strings.CutSuffix(name, ".tf.json"); ok {
		return stem + ".tofu.json"
	}
	return ""
}
