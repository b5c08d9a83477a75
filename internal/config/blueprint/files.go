package blueprint

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/needed"
	"tfmodgen/internal/terraform/tfexpr"
)

// checkPlace refuses a folder that is not there, or that its own module would be written into.
func (f *Folder) checkPlace(out string) error {
	if !fspath.IsDir(f.Settings.Source) {
		return fmt.Errorf("there is no folder %s; set source, or start one with `tfmodgen init --blueprint TYPE`",
			f.Settings.Source)
	}
	source, module := fspath.Real(f.Settings.Source), fspath.Real(filepath.Join(out, f.Settings.Name))
	if fspath.Contains(source, module) || fspath.Contains(module, source) {
		return fmt.Errorf("%s and its module %s overlap; keep the blueprint in a folder of its own", f.Settings.Source,
			filepath.Join(out, f.Settings.Name))
	}
	return nil
}

// readFiles reads the files that go into the module.
func (f *Folder) readFiles() hcl.Diagnostics {
	selection, diags := needed.Select(f.Settings.Source, needed.Options{
		Globs:      config.Patterns(f.Settings.FileGlobs),
		HowToAdd:   "name it in the blueprint's files = [GLOB]",
		ForReaders: true,
		MayCall:    func(source load.Source) bool { return siblingName(source) != "" },
		IsExpected: func(name string) bool { return name == config.BlueprintFileName },
	})
	f.Files, f.Copied, f.LeftOut = map[string][]byte{}, map[string]fs.FileMode{}, selection.LeftOut
	for _, name := range selection.Files {
		if name == config.BlueprintFileName {
			continue
		}
		file, err := fspath.ReadFile(filepath.Join(f.Settings.Source, name))
		if err != nil {
			return tfexpr.ErrorAt(f.Settings.Range, "Cannot read the blueprint", "%s.", err)
		}
		f.Files[name] = file.Content
		isRewritten := name == "README.md" || path.Dir(name) == "." && load.IsConfig(name)
		if !isRewritten {
			f.Copied[name] = file.Mode
		}
	}
	return diags
}

// readChildren has no errors of its own: readFiles has read the same folders.
func (f *Folder) readChildren() {
	for _, call := range f.Code.Calls {
		if siblingName(f.Code.Source(call)) != "" {
			continue
		}
		if child, _ := f.Code.Child(call); child != nil {
			tree, _ := child.Tree()
			f.Children = append(f.Children, tree...)
		}
	}
}
