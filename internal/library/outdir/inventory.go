package outdir

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Inventory holds an output folder for reading, so that no run of gen changes it meanwhile.
type Inventory struct {
	// Modules are the folders of the owned modules, sorted.
	Modules []string
	// Close lets other runs in again.
	Close  func()
	hashes map[string]string
	stored *manifest
}

// Open reads a folder's manifest. It refuses a folder whose owned files are not as gen left them.
func Open(ctx context.Context, root string) (_ *Inventory, err error) {
	p := &plan{job: Job{Root: root}}
	unlock, err := lock(ctx, p.job, false)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			unlock()
		}
	}()
	if exists(p.path(journalName)) {
		return nil, fmt.Errorf("a run of gen in %s did not finish; run it again", root)
	}
	stored, _, err := readManifest(p.path(ManifestName))
	if err != nil {
		return nil, err
	}
	hashes := stored.hashes()
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		if found, err := p.hashOnDisk(name); err != nil {
			return nil, err
		} else if found != hashes[name] {
			return nil, fmt.Errorf("%s was edited or removed after gen wrote it; see gen --check", p.path(name))
		}
	}
	return &Inventory{Modules: slices.Sorted(maps.Keys(stored.Modules)), Close: unlock, hashes: hashes, stored: stored},
		nil
}

// Owns reports whether gen wrote the file, by its slash-separated path inside the folder.
func (i *Inventory) Owns(name string) bool { return i.hashes[name] != "" }

// FileGlobs gives the files setting of the blueprint that a module was made from, or nil.
func (i *Inventory) FileGlobs(module string) []string { return i.stored.Modules[module].FileGlobs }
