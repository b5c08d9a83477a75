package source

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/tfcli"
)

// cacheLayout is part of each path, so that a later layout can live beside this one.
const cacheLayout = "v2"

func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "tfmodgen", "schemas"), err
}

func cacheName(address addrs.Provider, version string) string {
	return url.QueryEscape(address.String()+"@"+version) + ".json"
}

// originFolder keeps the dumps of different programs and mirrors apart.
func originFolder(origin string) string {
	sum := sha256.Sum256([]byte(origin))
	return fmt.Sprintf("%s/%x", cacheLayout, sum[:8])
}

// usesCache is false for a development build, whose schema is not that of the version installed.
func (l *Loader) usesCache(address addrs.Provider) bool {
	return !l.NoCache && !tfcli.MayOverride(address.Name)
}

// readCache returns nil for a dump that is missing or damaged, which is then simply made again.
func (l *Loader) readCache(address addrs.Provider, version string) *schema.Provider {
	dir, err := cacheDir()
	if err != nil || !l.usesCache(address) {
		return nil
	}
	name := cacheName(address, version)
	origin, noProgram := l.CLI.Origin()
	candidates := []string{path.Join(originFolder(origin), name)}
	if noProgram != nil {
		// With no program to ask, any dump is better than none.
		candidates, _ = fs.Glob(os.DirFS(dir), path.Join(cacheLayout, "*", name))
	}
	for _, candidate := range candidates {
		file := filepath.Join(dir, candidate)
		if providers, err := schema.ReadFile(file); err == nil && providers[0].Address == address {
			if noProgram != nil {
				l.Warn(fmt.Sprintf("using %s, whichever program made it, since %v", file, noProgram))
			}
			return providers[0]
		}
	}
	return nil
}

func (l *Loader) writeCache(address addrs.Provider, version string, dump []byte) error {
	dir, err := cacheDir()
	if err != nil {
		return err
	}
	origin, err := l.CLI.Origin()
	if err != nil {
		return err
	}
	return fspath.ReplaceFile(filepath.Join(dir, originFolder(origin), cacheName(address, version)), dump)
}
