package locate

import (
	"cmp"
	"crypto/sha1"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"

	"tfmodgen/internal/base/fspath"
)

// UnitPath gives the folder that a Terragrunt source in dir names, if it is a path. Terragrunt needs no ./ in front.
func UnitPath(dir, source string) (path string, isLocal bool) {
	source, _, _ = strings.Cut(source, "?")
	path = Join(dir, source)
	return path, IsLocal(source) || fspath.IsDir(path)
}

// Unit finds the module of the Terragrunt unit in dir. downloadDir is its download_dir, or "".
// For a local module it also notes what Terragrunt had installed for that module's own calls.
func (f *Finder) Unit(dir, source, downloadDir string) Module {
	wanted := parseAddress(source)
	cache := Join(dir, cmp.Or(os.Getenv("TG_DOWNLOAD_DIR"), os.Getenv("TERRAGRUNT_DOWNLOAD"), downloadDir,
		".terragrunt-cache"))
	if path, isLocal := UnitPath(dir, source); isLocal {
		for _, download := range subfolders(filepath.Join(cache, cacheName(dir))) {
			f.readManifest(fspath.Real(path), Join(download, wanted.subdir))
		}
		return Module{Origin: LocalPath, Dir: path}
	}
	// The cache is UNIT/PACKAGE. Any unit's copy will do, so a checkout that has moved is still read.
	for _, unit := range subfolders(cache) {
		download := filepath.Join(unit, cacheName(wanted.pkg))
		stamp, err := os.ReadFile(filepath.Join(download, ".terragrunt-source-version"))
		if err == nil && string(stamp) == cacheName(wanted.query.Encode()) {
			return f.remote(source, Join(download, wanted.subdir), "")
		}
	}
	return f.remote(source, "", NotInCache)
}

// cacheName is how Terragrunt writes a directory, a package or a query in its cache.
func cacheName(text string) string {
	sum := sha1.Sum([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// subfolders gives nothing for a cache that is not there.
func subfolders(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}
