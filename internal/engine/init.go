package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine/starter"
	"tfmodgen/internal/library/outdir"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// StarterBlueprint finds a resource type, and the children that its schema suggests.
func (e *Engine) StarterBlueprint(ctx context.Context, from Source, typeName string) (*starter.Blueprint, error) {
	offer, err := e.Offered(ctx, from,
		Selection{Globs: []config.Glob{{Pattern: typeName}}, Kinds: []schema.Kind{schema.Resource}})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(offer.Types, func(t model.Target) bool { return t.Type == typeName })
	if i < 0 {
		return nil, fmt.Errorf("--blueprint takes the name of one resource type, and %q is not one; tfmodgen list shows them",
			typeName)
	}
	return starter.NewBlueprint(offer.Types[i])
}

// AddBlueprint writes a starter into the blueprints folder and names it in the configuration, which it makes if need
// be. It returns the path of the code, and changes nothing if it fails.
func (e *Engine) AddBlueprint(blueprint *starter.Blueprint, name, configPath string, from Source) (string, error) {
	_, err := os.Stat(configPath)
	var providers []*starter.Provider
	if block := e.missingProvider(blueprint.Primary.Provider, err != nil, configPath, from); block != nil {
		providers = append(providers, block)
	}
	const code = "main.tf"
	write := func(dir string) error { return CreateFile(filepath.Join(dir, code), blueprint.Code()) }
	err = writeBlueprints(configPath, providers, []newBlueprint{{block: starter.BlueprintBlock{Name: name}, write: write}})
	return filepath.Join(blueprintDir(configPath, name), code), err
}

// missingProvider gives the provider block that gen will need, or nil. A configuration with no such block at all reads
// its schemas from elsewhere, and a first one would take every other module out of the library.
func (e *Engine) missingProvider(
	provider *model.Provider, isNewConfig bool, configPath string, from Source,
) *starter.Provider {
	isConfigured := slices.ContainsFunc(e.Config.Providers, func(block *config.Provider) bool {
		return block.Name == provider.Folder
	})
	if isConfigured || !isNewConfig && len(e.Config.Providers) == 0 {
		return nil
	}
	block := &starter.Provider{Name: provider.Folder, Source: provider.Address.String(), Version: provider.Version}
	if from.Schema != "" && from.Schema != "-" {
		relative, _ := filepath.Rel(fspath.Real(filepath.Dir(configPath)), fspath.Real(from.Schema))
		block.Schema = filepath.ToSlash(cmp.Or(relative, fspath.Real(from.Schema)))
	}
	return block
}

// IsNewLibrary reports whether no modules have been generated where a starter configuration at this path would put
// them.
func IsNewLibrary(configPath string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(configPath), DefaultOut, outdir.ManifestName))
	return err != nil
}

// CreateFile never overwrites. Its error is fs.ErrExist if there is a file already.
func CreateFile(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a file would stop the next run.
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func appendToFile(path string, size int, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Truncate(path, int64(size)))
	}
	return nil
}
