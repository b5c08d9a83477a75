package outdir

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/base/fspath"
)

const (
	indexName = "README.md"
	fileMode  = 0o644
	dirMode   = 0o755
)

// plan is the difference between a job and the folder.
type plan struct {
	job     Job
	staging string // "" if nothing is to be written

	stored, next         *manifest
	storedText, nextText []byte
	recovered            bool              // stored includes the work of a killed run
	owned                map[string]string // the stored hashes

	mu sync.Mutex // guards next and all below while modules are compared
	Report
	gone      []string // stale, and already removed
	conflicts []Conflict
}

func newPlan(ctx context.Context, job Job, staging string) (p *plan, err error) {
	p = &plan{job: job, staging: staging, next: newManifest()}
	if p.stored, p.storedText, err = readManifest(p.path(ManifestName)); err != nil {
		return nil, err
	}
	journal, journalText, err := readManifest(p.path(journalName))
	if err != nil {
		return nil, err
	}
	p.stored.takeOver(journal, job.Root)
	p.recovered, p.owned = journalText != nil, p.stored.hashes()

	if err := p.keepOtherModules(); err != nil {
		return nil, err
	}
	if err := p.checkFolders(); err != nil {
		return nil, err
	}
	written, err := p.compareModules(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.compareIndexes(); err != nil {
		return nil, err
	}
	if err := p.findStale(written); err != nil {
		return nil, err
	}
	for _, paths := range [][]string{p.Missing, p.Changed, p.Stale, p.Released} {
		slices.Sort(paths)
	}
	slices.SortFunc(p.conflicts, func(a, b Conflict) int { return cmp.Compare(a.Path, b.Path) })
	p.nextText, err = p.next.encode()
	return p, err
}

func (p *plan) path(name string) string { return filepath.Join(p.job.Root, name) }

func (p *plan) manifestChanges() bool {
	if p.storedText == nil {
		return len(p.next.Modules) > 0
	}
	return hash(p.storedText) != hash(p.nextText)
}

func providerFolder(dir string) string {
	folder, _, _ := strings.Cut(dir, "/")
	return folder
}

// keepOtherModules carries over what the job does not touch, and refuses to mix it up with what the job writes.
func (p *plan) keepOtherModules() error {
	if p.job.Prune {
		p.keepAdopted()
		return nil
	}
	maps.Copy(p.next.Modules, p.stored.Modules)
	sources, dirs := map[string]string{}, map[string]string{}
	for _, module := range p.job.Modules {
		delete(p.next.Modules, module.Dir)
		dirs[strings.ToLower(module.Dir)] = module.Dir
		if !isBlueprint(module.Dir) {
			sources[strings.ToLower(providerFolder(module.Dir))] = module.About.Source
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(p.stored.Modules)) {
		storedSource := p.stored.Modules[dir].Source
		if source, isUsed := sources[strings.ToLower(providerFolder(dir))]; isUsed && source != storedSource &&
			!isBlueprint(dir) && !p.job.Force {
			return fmt.Errorf("the modules of %s would collide with those of %s in %s; "+
				"name the providers apart in tfmodgen.hcl, or replace them with --force",
				source, storedSource, p.path(providerFolder(dir)))
		}
		if wanted, isUsed := dirs[strings.ToLower(dir)]; isUsed && wanted != dir {
			return fmt.Errorf("%s would collide with %s where letter case is ignored; leave it out with --exclude", wanted,
				p.path(dir))
		}
	}
	return nil
}

// keepAdopted spares the modules that code was made to call. Deleting one's folder lets it go.
func (p *plan) keepAdopted() {
	for dir, stored := range p.stored.Modules {
		if stored.Adopted && exists(p.path(dir)) {
			p.next.Modules[dir] = stored
		}
	}
	for _, module := range p.job.Modules {
		delete(p.next.Modules, module.Dir)
	}
	p.Kept = slices.Sorted(maps.Keys(p.next.Modules))
}

// checkFolders refuses a blueprint whose folder is also a provider's, even where letter case is ignored.
func (p *plan) checkFolders() error {
	dirs := slices.Sorted(maps.Keys(p.next.Modules))
	for _, module := range p.job.Modules {
		dirs = append(dirs, module.Dir)
	}
	providers := map[string]bool{}
	for _, dir := range dirs {
		if !isBlueprint(dir) {
			providers[strings.ToLower(providerFolder(dir))] = true
		}
	}
	for _, dir := range dirs {
		if providers[strings.ToLower(dir)] {
			return fmt.Errorf("the blueprint %q would share %s with a provider's modules; rename one of them in tfmodgen.hcl",
				dir, p.path(dir))
		}
	}
	return nil
}

// compareModules returns the entries of the job's modules, whether the manifest is to hold them or not.
func (p *plan) compareModules(ctx context.Context) (*manifest, error) {
	written := newManifest()
	var done atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, module := range p.job.Modules {
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			hashes, err := p.compareFiles(module.Dir, module.Render(), module.Copied)
			if p.job.Progress != nil {
				p.job.Progress(int(done.Add(1)), len(p.job.Modules))
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			written.Modules[module.Dir] = entry{module.About, p.job.Adopt || p.stored.Modules[module.Dir].Adopted, hashes}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	if !p.job.Detach {
		maps.Copy(p.next.Modules, written.Modules)
	}
	return written, nil
}

func (p *plan) compareIndexes() error {
	touched := map[string]bool{}
	for _, module := range p.job.Modules {
		if _, wasOwned := p.stored.Modules[module.Dir]; wasOwned || !p.job.Detach {
			touched[providerFolder(module.Dir)] = true
		}
	}
	byFolder := map[string]map[string]About{}
	for dir, entry := range p.next.Modules {
		if isBlueprint(dir) {
			continue
		}
		folder := providerFolder(dir)
		if byFolder[folder] == nil {
			byFolder[folder] = map[string]About{}
		}
		byFolder[folder][dir] = entry.About
	}
	for folder, modules := range byFolder {
		if index, isOwned := p.stored.Indexes[folder]; isOwned && !touched[folder] {
			p.next.Indexes[folder] = index
			continue
		}
		hashes, err := p.compareFiles(folder, map[string][]byte{indexName: p.job.RenderIndex(folder, modules)}, nil)
		if err != nil {
			return err
		}
		p.next.Indexes[folder] = entry{Files: hashes}
	}
	return nil
}

// compareFiles stages those of a folder's files that differ from what is there, and returns the hashes of all.
func (p *plan) compareFiles(
	dir string, files map[string][]byte, copied map[string]fs.FileMode,
) (map[string]string, error) {
	hashes := make(map[string]string, len(files))
	isNew := !exists(p.path(dir))
	stagedDirs := map[string]bool{}
	for name, content := range files {
		hashes[name] = hash(content)
		path, found := dir+"/"+name, ""
		if !isNew {
			var err error
			if found, err = p.hashOnDisk(path); err != nil {
				return nil, err
			}
		}
		mode, isCopied := copied[name]
		isCurrent := found == hashes[name] && (!isCopied || isCopyOf(p.path(path), content, mode))
		p.note(path, found, hashes[name], isCurrent)
		if !isCurrent && p.staging != "" {
			if err := p.stage(path, content, cmp.Or(mode, fileMode), stagedDirs); err != nil {
				return nil, fmt.Errorf("cannot write %s, so nothing was changed: %w", p.path(path), err)
			}
		}
	}
	return hashes, nil
}

// isCopyOf compares what a hash ignores: line ends, which matter in a script or a template, and permissions.
func isCopyOf(path string, content []byte, mode fs.FileMode) bool {
	found, err := fspath.ReadFile(path)
	// A umask may take permissions away, so only the owner's must be equal. Windows has none.
	hasMode := found.Mode&^mode == 0 && found.Mode&0o700 == mode&0o700 || runtime.GOOS == "windows"
	return err == nil && hasMode && bytes.Equal(found.Content, content)
}

// note records how a file differs from the wanted one, given the hashes of both.
func (p *plan) note(path, found, wanted string, isCurrent bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case isCurrent:
		p.Unchanged++
		return
	case found == "":
		p.Missing = append(p.Missing, path)
		return
	}
	p.Changed = append(p.Changed, path)
	switch owned, isOwned := p.owned[path]; {
	case found == wanted:
	case !isOwned:
		p.conflicts = append(p.conflicts, Conflict{path, "not written by tfmodgen"})
	case owned != found:
		p.conflicts = append(p.conflicts, Conflict{path, "edited by hand"})
	}
}

// hashOnDisk returns "" for a file that is not there.
func (p *plan) hashOnDisk(name string) (string, error) {
	info, err := os.Lstat(p.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", fmt.Errorf("something is in the way of a generated file; move it, or choose another --out: %w", err)
	case info.IsDir():
		return "", fmt.Errorf("the folder %s is in the way of a generated file; move it", p.path(name))
	case !info.Mode().IsRegular():
		// A link or a pipe is someone's work, and is not followed.
		return info.Mode().String(), nil
	}
	content, err := os.ReadFile(p.path(name))
	return hash(content), err
}

func (p *plan) stage(name string, content []byte, mode fs.FileMode, madeDirs map[string]bool) error {
	path := filepath.Join(p.staging, name)
	if dir := filepath.Dir(path); !madeDirs[dir] {
		if err := os.MkdirAll(dir, dirMode); err != nil {
			return err
		}
		madeDirs[dir] = true
	}
	return os.WriteFile(path, content, mode)
}

func (p *plan) findStale(written *manifest) error {
	for _, group := range []struct{ stored, next map[string]entry }{{p.stored.Modules, p.next.Modules}, {p.stored.Indexes, p.next.Indexes}} {
		for dir, stored := range group.stored {
			wanted, isWanted := group.next[dir]
			if !isWanted {
				wanted = written.Modules[dir]
			}
			if err := p.findStaleIn(dir, stored, wanted); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *plan) findStaleIn(dir string, stored, wanted entry) error {
	var stale []string
	isEdited := false
	for name, owned := range stored.Files {
		if wanted.Files[name] != "" {
			continue
		}
		path := dir + "/" + name
		found, err := p.hashOnDisk(path)
		if err != nil {
			return err
		}
		if found == "" {
			p.gone = append(p.gone, path)
			continue
		}
		stale = append(stale, path)
		if found != owned {
			isEdited = true
			p.conflicts = append(p.conflicts, Conflict{path, "edited by hand, and no longer generated"})
		}
	}
	// An edited file is of no use without the rest of its module.
	if isEdited && p.job.Force {
		p.Released = append(p.Released, stale...)
	} else {
		p.Stale = append(p.Stale, stale...)
	}
	return nil
}
