package source

import (
	"net/url"
	"os"
	"path/filepath"

	"tfmodgen/internal/outdir"
	"tfmodgen/internal/schema"
)

// cacheLayout is part of each path, so that a later layout can live beside this one.
const cacheLayout = "v1"

func cachePath(address schema.Address, version string) (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "tfmodgen", "schemas", cacheLayout, url.QueryEscape(address.String()+"@"+version)+".json"), err
}

// readCache returns nil for a dump that is missing or damaged, which is then simply made again.
func readCache(address schema.Address, version string) *schema.Provider {
	path, err := cachePath(address, version)
	if err != nil {
		return nil
	}
	providers, err := schema.ReadFile(path)
	if err != nil || providers[0].Address != address {
		return nil
	}
	return providers[0]
}

func writeCache(address schema.Address, version string, dump []byte) error {
	path, err := cachePath(address, version)
	if err != nil {
		return err
	}
	return outdir.ReplaceFile(path, dump)
}
