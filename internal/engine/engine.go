// Package engine loads schemas, configuration and hints, and generates, checks and compares libraries.
package engine

import (
	"tfmodgen/internal/hints"
	"tfmodgen/internal/model"
)

// LoadHints gives each provider the hints that an output folder holds for it. Call it
// before Build whenever the modules are to be the ones in that folder.
func LoadHints(providers []*model.Provider, out string) error {
	for _, provider := range providers {
		file, err := hints.Read(hints.Path(out, provider.Folder))
		if err != nil {
			return err
		}
		// Another provider's folder is refused later, or replaced with --force.
		if file != nil && file.Provider == provider.Address.String() {
			provider.Hints = file
		}
	}
	return nil
}
