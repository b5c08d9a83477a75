package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"tfmodgen/internal/base/progress"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine/source"
	"tfmodgen/internal/terraform/tfcli"
)

// DefaultOut is the output folder, beside the configuration, where nothing names one.
const DefaultOut = "modules"

// Options are what a command line gives the engine.
type Options struct {
	ConfigPath string // "" means tfmodgen.hcl, if it exists
	Out        string // "" means the configuration's
	CLI        tfcli.CLI
	NoCache    bool
	// AddsBlueprint is set by a command that will add a blueprint block to the configuration.
	AddsBlueprint bool
	Stdin         io.Reader
	Progress      *progress.Line
	Warn          func(string)
}

// Engine is a configuration that has been read, and the output folder that goes with it.
type Engine struct {
	Options
	Config *config.Config // empty if there is no file
	loader *source.Loader
}

// Open reads the configuration.
func Open(options Options) (*Engine, error) {
	if _, err := config.ParseFolder(options.Out); err != nil {
		return nil, fmt.Errorf("--out: %w", err)
	}
	read := config.Load
	if options.AddsBlueprint {
		read = config.LoadBeforeAdding
	}
	settings, err := read(cmp.Or(options.ConfigPath, config.FileName))
	if options.ConfigPath == "" && errors.Is(err, fs.ErrNotExist) {
		settings, err = &config.Config{}, nil
	}
	if err != nil {
		return nil, err
	}
	e := &Engine{Options: options, Config: settings}
	e.Out = cmp.Or(e.Out, settings.Out, filepath.Join(settings.Dir, DefaultOut))
	e.Warn = func(text string) {
		options.Progress.Clear()
		options.Warn(text)
	}
	e.loader = &source.Loader{
		Config: settings, CLI: e.CLI, NoCache: e.NoCache, Stdin: e.Stdin, Status: e.Progress.Status, Warn: e.Warn,
	}
	return e, nil
}
