package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tfmodgen/internal/config"
	"tfmodgen/internal/engine/starter"
	"tfmodgen/internal/terraform/addrs"
)

// newBlueprint is a blueprint that is to be put into a library.
type newBlueprint struct {
	block starter.BlueprintBlock
	// write fills its folder, which is new and empty.
	write func(dir string) error
}

func blueprintDir(configPath, name string) string {
	return filepath.Join(filepath.Dir(configPath), config.BlueprintsFolder, name)
}

// writeBlueprints makes the blueprints' folders, and adds their blocks and those of the providers to the configuration,
// which it makes if need be. It overwrites nothing, and changes nothing if it fails.
func writeBlueprints(configPath string, providers []*starter.Provider, blueprints []newBlueprint) (err error) {
	src, err := os.ReadFile(configPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var text []byte
	var blocks []starter.BlueprintBlock
	for _, blueprint := range blueprints {
		name := blueprint.block.Name
		if !addrs.IsPlainName(name) {
			return fmt.Errorf("--name: %q is not a plain identifier; it names a folder, so use letters, digits, _ and -", name)
		}
		blocks = append(blocks, blueprint.block)
		text = starter.Configure(src, providers, blocks)
		if _, err := config.Parse(text, configPath); err != nil {
			return explainClash(src, configPath, name, providers)
		}
		if _, err := os.Lstat(blueprintDir(configPath, name)); err == nil {
			return fmt.Errorf("%s exists already and was left as it is; move it, or choose another name with --name",
				blueprintDir(configPath, name))
		}
	}

	var made []string
	defer func() {
		for i := 0; err != nil && i < len(made); i++ {
			err = errors.Join(err, os.RemoveAll(made[i]))
		}
	}()
	parent := blueprintDir(configPath, "")
	if _, err := os.Lstat(parent); err != nil {
		made = append(made, parent)
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	for _, blueprint := range blueprints {
		dir := blueprintDir(configPath, blueprint.block.Name)
		if err := os.Mkdir(dir, 0o777); err != nil {
			return err
		}
		made = append(made, dir)
		if err := blueprint.write(dir); err != nil {
			return err
		}
	}
	if src == nil {
		return CreateFile(configPath, text)
	}
	return appendToFile(configPath, len(src), text[len(src):])
}

// explainClash says which new block the configuration refuses: that of the last blueprint, or a provider's.
func explainClash(src []byte, configPath, name string, providers []*starter.Provider) error {
	for _, provider := range providers {
		other := []starter.BlueprintBlock{{Name: "tfmodgen_" + provider.Name}}
		if _, err := config.Parse(starter.Configure(src, []*starter.Provider{provider}, other), configPath); err != nil {
			return fmt.Errorf("%s has a block named %q already, so write a provider block for %s yourself, with another label",
				configPath, provider.Name, provider.Source)
		}
	}
	return fmt.Errorf("%s has a block named %q already; choose another name with --name", configPath, name)
}
