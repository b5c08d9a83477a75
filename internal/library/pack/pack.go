// Package pack writes one archive for each module of a library, so that a call downloads only what it needs.
package pack

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/terraform/load"
)

// Archive is one module's zip file.
type Archive struct {
	Module string
	Name   string // inside the version's folder, with forward slashes
	SHA256 string
	Size   int
	Files  []string
	// Written is false if the archive was there already.
	Written bool
	file    fspath.File
}

// Result is what one run packed.
type Result struct {
	Dir      string
	Archives []*Archive
	// Others are folders of Terraform files that are not part of any module.
	Others []string
	// LeftOut holds the files and folders inside modules that their code does not name.
	LeftOut []string
}

// Run packs the library in out into dir, the folder of one version. If that holds other content for any module, it
// writes nothing. The globs name further files in each module.
func Run(ctx context.Context, out, dir string, globs []string, progress func(done, total int)) (*Result, error) {
	if !fspath.IsDir(out) {
		return nil, fmt.Errorf("there is no folder %s; run gen first, or name the library with --out", out)
	}
	library, err := outdir.Open(ctx, out)
	if err != nil {
		return nil, err
	}
	defer library.Close()
	modules, others, err := findModules(out, library.Modules)
	if err != nil {
		return nil, err
	}
	sums, err := readChecksums(filepath.Join(dir, ChecksumsName))
	if err != nil {
		return nil, err
	}
	result := &Result{Dir: dir, Others: others}
	var conflicts []string
	for i, module := range modules {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		progress(i, len(modules))
		if fspath.Contains(fspath.Real(filepath.Join(out, module)), fspath.Real(dir)) {
			return nil, fmt.Errorf("%s is inside the module %s; choose another --to", dir, module)
		}
		ownGlobs := library.FileGlobs(module)
		if globs != nil {
			ownGlobs = slices.Concat(globs, ownGlobs)
		}
		files, leftOut, err := readModule(filepath.Join(out, module), ownGlobs, func(name string) bool {
			return library.Owns(module + "/" + name)
		})
		if err != nil {
			return nil, err
		}
		for _, name := range leftOut {
			result.LeftOut = append(result.LeftOut, filepath.Join(out, module, name))
		}
		archive, err := newArchive(module, files, dir)
		if err != nil {
			return nil, err
		}
		// The checksum also speaks for an archive that was published and then removed from here.
		if listed := sums[archive.Name]; !archive.Written && !files.areIn(archive.file.Content) ||
			listed != "" && listed != archive.SHA256 {
			conflicts = append(conflicts, filepath.Join(dir, archive.Name))
		}
		sums[archive.Name], result.Archives = archive.SHA256, append(result.Archives, archive)
	}
	if len(conflicts) > 0 {
		return nil, fmt.Errorf("nothing was written, because this version already has other content for %s:\n  %s\n"+
			"Callers rely on a version never changing; give a new --library-version",
			english.Count(len(conflicts), "archive"), strings.Join(conflicts, "\n  "))
	}
	return result, result.write(sums)
}

// newArchive takes the archive that dir holds for the module, or else makes one.
func newArchive(module string, files contents, dir string) (archive *Archive, err error) {
	archive = &Archive{
		Module: module, Name: module + ".zip", Files: slices.Sorted(maps.Keys(files)), file: fspath.File{Mode: files.mode()},
	}
	archive.file.Content, err = os.ReadFile(filepath.Join(dir, archive.Name))
	if archive.Written = errors.Is(err, fs.ErrNotExist); archive.Written {
		archive.file.Content, err = files.zip()
	}
	archive.SHA256, archive.Size = fmt.Sprintf("%x", sha256.Sum256(archive.file.Content)), len(archive.file.Content)
	return archive, err
}

// write puts the checksums last, so that they list only what is there.
func (r *Result) write(sums checksums) error {
	for _, archive := range r.Archives {
		if archive.Written {
			if err := archive.file.Replace(filepath.Join(r.Dir, archive.Name)); err != nil {
				return err
			}
		}
	}
	return fspath.ReplaceFile(filepath.Join(r.Dir, ChecksumsName), sums.text())
}

// findModules adds the detached modules to the owned ones. As verify does, it knows them by their example.
func findModules(out string, owned []string) (modules, others []string, err error) {
	dirs, err := load.Dirs(out)
	if err != nil {
		return nil, nil, err
	}
	taken := map[string]bool{}
	for _, module := range owned {
		taken[module] = true
	}
	isTaken := func(name string) bool {
		for name != "." && !taken[name] {
			name = path.Dir(name)
		}
		return taken[name]
	}
	for _, dir := range dirs { // sorted, so a module comes before the folders in it
		relative, err := filepath.Rel(out, dir)
		switch name := filepath.ToSlash(relative); {
		case err != nil:
			return nil, nil, err
		case name == ".":
			if len(owned) == 0 {
				return nil, nil, fmt.Errorf("%s holds Terraform files itself; name the library's folder with --out", out)
			}
		case isTaken(name):
		case fspath.IsDir(filepath.Join(dir, "examples", "basic")):
			taken[name] = true
		default:
			others = append(others, dir)
		}
	}
	if len(taken) == 0 {
		return nil, nil, fmt.Errorf("%s holds no module; run gen first, or name the library with --out", out)
	}
	return slices.Sorted(maps.Keys(taken)), others, nil
}
