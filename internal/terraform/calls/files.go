package calls

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/locate"
)

// fileText stands for the text of a file, which is read only if something decodes it.
type fileText struct {
	path   string
	isVars bool
}

// textOfFile also counts as unreadable, in case the text is changed before it is decoded.
func textOfFile(file fileText) Value {
	return Value{{Kind: Unknown, file: &file, unreadable: notLiteral[0].unreadable, holdsUnreadable: true}}
}

var notLiteral = unread(&Unreadable{Reason: DataNotLiteral})

// fileFunction follows the functions that name, list, read and decode files.
func (e *evaluator) fileFunction(name string, args []Value, expr *hclsyntax.FunctionCallExpr, in *scope) (Value, bool) {
	if len(args) == 0 {
		return nil, false
	}
	switch name {
	case "file", "read_tfvars_file":
		var result Value
		for _, path := range e.paths(args[0]) {
			result = append(result, textOfFile(fileText{path: path, isVars: name != "file"})...)
		}
		switch {
		case len(result) == 0 && (e.state.listed == 0 || e.state.unlisted > 0 || !in.readsUnknown(expr)):
			// The exception is the round that stands for files which a listed folder may gain.
			return unread(&Unreadable{Reason: PathNotStatic}), true
		case !args[0].isKnown():
			result = append(result, unknown...)
		}
		return result, true
	case "templatefile", "templatestring", "sops_decrypt_file":
		for _, arg := range args {
			arg.Share()
		}
		return notLiteral, true
	case "jsonencode", "yamlencode":
		args[0].Share()
		return Value{{Kind: Unknown, encoded: args[0], unreadable: unreadableBehind(args), weight: args[0].weight()}}, true
	case "yamldecode", "jsondecode":
		if _, isInline := expr.Args[0].(*hclsyntax.TemplateExpr); isInline && !args[0].isKnown() {
			return notLiteral, true
		}
		return e.decode(args[0], map[string]dataFormat{"yamldecode": yamlFormat, "jsondecode": jsonFormat}[name]), true
	case "fileset":
		return e.fileset(args[0], args[len(args)-1]), true
	case "abspath":
		return eachText(args[0], func(path string) string { return filepath.ToSlash(locate.Join(e.workDirs[0], path)) }), true
	case "pathexpand":
		// What is under ~ differs from one machine to the next.
		return slices.DeleteFunc(slices.Concat(args[0], unknown), func(s *Shape) bool {
			path, _ := Value{s}.text()
			return strings.HasPrefix(path, "~")
		}), true
	case "dirname":
		return eachText(args[0], filepath.Dir), true
	case "basename":
		return eachText(args[0], filepath.Base), true
	}
	return nil, false
}

func eachText(value Value, change func(string) string) Value {
	var result Value
	for _, shape := range value {
		if known, ok := (Value{shape}).text(); ok {
			result = append(result, text(change(known))...)
		} else {
			result = append(result, unknown...)
		}
	}
	return result
}

// paths lists the files or folders that a value may name.
func (e *evaluator) paths(value Value) []string {
	var paths []string
	for _, path := range value.texts() {
		for _, dir := range e.workDirs {
			paths = append(paths, e.state.site.original(locate.Join(dir, path)))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// decode gives the data of each file that the text may come from. Of several, only one has to exist.
func (e *evaluator) decode(source Value, format dataFormat) Value {
	var result, missing Value
	found := false
	for _, shape := range source {
		inline, _ := Value{shape}.text()
		switch file := shape.file; {
		case shape.encoded != nil:
			result = append(result, shape.encoded...)
		case strings.Contains(inline, ":"):
			// It has keys, and no file to point into.
			result = append(result, notLiteral...)
		case file == nil:
			result = append(result, unread(shape.unreadable)...)
		case !exists(file.path):
			missing = unread(&Unreadable{DataMissing, e.state.site.name(file.path)})
		case file.isVars:
			found, result = true, append(result, e.state.scanner.readData(e.state.site.name(file.path), tfvarsFormat)...)
		default:
			found, result = true, append(result, e.state.scanner.readData(e.state.site.name(file.path), format)...)
		}
	}
	if !found {
		result = append(result, missing...)
	}
	return result
}

func (e *evaluator) fileset(dirs, patterns Value) Value {
	var result Value
	for _, dir := range e.paths(dirs) {
		for _, pattern := range patterns.texts() {
			// The pattern may start with ../, which an fs.FS cannot follow.
			up, glob := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
			folder := cancellableFS{e.state.scanner.ctx, os.DirFS(locate.Join(dir, up))}
			names, err := doublestar.Glob(folder, glob, doublestar.WithFilesOnly())
			if err != nil {
				continue
			}
			entries := make([]Entry, len(names))
			for i, name := range names {
				entries[i].Value = constant(cty.StringVal(filepath.ToSlash(filepath.Join(up, name))), nil)
			}
			result = append(result, set(entries)...)
		}
	}
	if len(result) == 0 {
		e.state.unlisted++
		return unknown
	}
	if e.state.listed++; !dirs.isKnown() || !patterns.isKnown() {
		result = append(result, unknown...)
	}
	return result
}

// cancellableFS ends a walk of a large tree with the context.
type cancellableFS struct {
	ctx context.Context
	dir fs.FS
}

func (c cancellableFS) Open(name string) (fs.File, error) {
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	return c.dir.Open(name)
}

// Stat keeps fs.Stat from opening the file, which would wait if it is a pipe.
func (c cancellableFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(c.dir, name) }
