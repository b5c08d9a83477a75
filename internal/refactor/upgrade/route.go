package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfexpr"
)

// route leads from the module that a caller was written for to the one that it is to call.
type route struct {
	old, now whereabouts
	// source is the caller's new source, and code the expression for it. The code is "" if the source stays.
	source, code string
	// inPlace is set if the old module is not the one that the caller's source names now.
	inPlace bool
}

// whereabouts is a folder, or else a remote source to download.
type whereabouts struct {
	folder wiring.Folder
	remote string
}

func onDisk(dir string) whereabouts {
	return whereabouts{folder: wiring.Folder{Files: load.Disk, Path: dir}}
}

// findRoute reports whether the caller has anywhere to go. It may still be refused.
func (u *Upgrade) findRoute(c *caller) bool {
	pin, newDir := c.found.Library, successorDir(c.moduleDir, u.options.Successors)
	isOtherVersion := pin != nil && pin.OtherVersion
	r := &c.route
	r.source, r.old = c.source, onDisk(c.found.Dir)
	if pin != nil && c.found.Origin != locate.Downloaded {
		r.old = whereabouts{remote: c.source}
	}
	r.now = r.old
	if since := u.options.Since; since != nil && !isOtherVersion {
		old := wiring.Folder{Files: since.Files, Path: path.Join(since.Path, c.moduleDir)}
		if _, err := fs.Stat(old.Files, old.Path); err == nil {
			r.old, r.inPlace = whereabouts{folder: old}, true
		}
	}
	if !isOtherVersion && newDir == c.moduleDir || !u.selects(c) {
		return r.inPlace
	}
	c.refusal = u.changeSource(c, newDir)
	r.now = whereabouts{remote: r.source}
	if pin == nil {
		r.now = onDisk(locate.Join(u.options.Library.Dir, newDir))
	}
	return true
}

// successorDir gives the folder of the module that takes the place of one such as kubernetes/r/TYPE/many.
func successorDir(dir string, successors map[string]string) string {
	steps := strings.Split(dir, "/")
	if len(steps) >= 3 && steps[1] == "r" && successors[steps[2]] != "" {
		steps[2] = successors[steps[2]]
	}
	return strings.Join(steps, "/")
}

// changeSource puts the new type and version into the source as the user spelled it, with their protocol and host.
func (u *Upgrade) changeSource(c *caller, newDir string) *refactor.Refusal {
	pin, library := c.found.Library, u.options.Library.Source
	if pin != nil && isNewer(pin.Version, library.Version()) {
		return refactor.Refuse(Source, c.place, "it names %s, which is later than the %s of library_source; raise that",
			pin.Version, library.Version())
	}
	byHand := "change it there, and move its objects by hand"
	if pin != nil && pin.OtherVersion {
		byHand = "change the version there, and run upgrade again with --since " + cmp.Or(pin.Version, "REVISION")
	}
	if c.sourceExpr == nil {
		return refactor.Refuse(Source, c.place, "its source is in a file that is shared or cannot be rewritten; %s", byHand)
	}
	source, code := c.source, string(c.sourceExpr.Range().SliceBytes(c.file.Bytes))
	isWritten := true
	replace := func(old, now string) {
		before := code
		source, code = replaceWord(source, old, now), replaceWord(code, old, now)
		isWritten = isWritten && code != before
	}
	if newDir != c.moduleDir {
		replace(strings.Split(c.moduleDir, "/")[2], strings.Split(newDir, "/")[2])
	}
	if pin != nil && pin.OtherVersion {
		replace(pin.Version, library.Version())
		named, _ := library.Match(source)
		isWritten = isWritten && named == locate.LibraryCall{Dir: newDir, Version: library.Version()}
	}
	switch outer, isMany := strings.CutSuffix(newDir, "/many"); {
	case isWritten:
		c.route.source, c.route.code = source, code
		return nil
	case pin == nil || tfexpr.String(c.sourceExpr) != c.source:
		return refactor.Refuse(Source, c.sourceExpr.Range(), "its source is worked out from other values; %s", byHand)
	case isMany:
		c.route.source = library.SubAddress(outer, "many")
	default:
		c.route.source = library.Address(newDir)
	}
	c.route.code = tfexpr.Quote(c.route.source)
	return nil
}

// replaceWord leaves the v1 in kubernetes_secret_v1 and in v1.2 alone.
func replaceWord(text, old, now string) string {
	if old == "" {
		return text
	}
	var replaced strings.Builder
	for {
		before, after, isFound := strings.Cut(text, old)
		replaced.WriteString(before)
		switch {
		case !isFound:
			return replaced.String()
		case wordEnd.MatchString(before) || wordStart.MatchString(after):
			replaced.WriteString(old)
		default:
			replaced.WriteString(now)
		}
		text = after
	}
}

var wordEnd, wordStart = regexp.MustCompile(`[\w.]$`), regexp.MustCompile(`^(\w|\.\d)`)

func isNewer(a, b string) bool {
	// A commit's hash can pass for a version.
	if !strings.Contains(a, ".") || !strings.Contains(b, ".") {
		return false
	}
	first, firstErr := version.NewVersion(a)
	second, secondErr := version.NewVersion(b)
	return firstErr == nil && secondErr == nil && first.GreaterThan(second)
}

// compareModules gives each caller the mapping of its route. Callers with one route share it.
func (u *Upgrade) compareModules(ctx context.Context) error {
	remote := map[string]bool{}
	for _, c := range u.callers {
		if c.refusal == nil {
			remote[c.route.old.remote], remote[c.route.now.remote] = true, true
		}
	}
	delete(remote, "")
	dirs, failures, err := u.options.Download(slices.Sorted(maps.Keys(remote)))
	if err != nil {
		return err
	}
	type comparison struct {
		mapping *wiring.Mapping
		problem string
		isSame  bool
	}
	compare := func(r route) comparison {
		for _, end := range []*whereabouts{&r.old, &r.now} {
			if failure := failures[end.remote]; failure != "" {
				return comparison{problem: end.remote + " cannot be installed (" + failure + "); is it published?"}
			} else if end.remote != "" {
				*end = onDisk(dirs[end.remote])
			}
		}
		if !fspath.IsDir(r.now.folder.Path) {
			return comparison{problem: "there is no module in " + r.now.folder.Path +
				"; run gen with that type, or name its successor with --replace"}
		}
		mapping, diags := wiring.Compare(r.old.folder, r.now.folder, u.options.Successors)
		if diags.HasErrors() {
			return comparison{problem: "its module cannot be read: " + diags.Error()}
		}
		return comparison{mapping: mapping, isSame: hasSameFiles(mapping)}
	}
	compared := map[[3]string]comparison{}
	for _, c := range u.callers {
		if c.refusal != nil {
			continue
		}
		// Terraform installs a copy of one source for each call.
		key := [3]string{c.moduleDir}
		if c.found.Library != nil {
			key = [3]string{c.moduleDir, c.source, c.route.source}
		} else if c.route.source != c.source {
			key[1] = "replaced"
		}
		result, isCompared := compared[key]
		if !isCompared {
			result = compare(c.route)
			compared[key] = result
		}
		c.mapping, c.isCurrent = result.mapping, result.isSame && c.route.source == c.source
		if result.problem != "" {
			c.refusal = refactor.Refuse(NoModule, c.place, "%s", result.problem)
		}
	}
	return ctx.Err()
}

// hasSameFiles reports whether the two versions have the same code, and no other files that it could read.
func hasSameFiles(mapping *wiring.Mapping) bool {
	return slices.EqualFunc(mapping.Old.Dirs(), mapping.New.Dirs(), func(old, now *load.Dir) bool {
		return slices.EqualFunc(old.Files, now.Files, func(a, b *load.File) bool {
			return bytes.Equal(a.Bytes, b.Bytes) && !readsFiles.Match(a.Bytes)
		})
	})
}

var readsFiles = regexp.MustCompile(`\bpath\.module\b`)
