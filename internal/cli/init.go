package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/engine/starter"
)

type initFlags struct {
	source          engine.Source
	options         engine.Options
	config          string
	dirs            []string
	blueprint, name string
	terratest, json bool
}

// blueprintOnlyFlags are those that plain init, which reads no schema, has no use for.
var blueprintOnlyFlags = []string{
	"name", "schema", "provider", "provider-version", "terraform", "plugin-dir", "no-cache",
}

func (a *app) initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [DIR...]",
		Short: "Write a starter " + config.FileName + " from the code you have, a starter blueprint, or a test",
		Long: `Write ` + config.FileName + ` with the providers and the resource, data and ephemeral types
that are used in and below each DIR (default: the current directory) and in the
local modules called from there. Versions come from lock files, else from
required_providers. It needs no Terraform, and never overwrites a file.

With --blueprint TYPE, write blueprints/NAME/main.tf instead: that resource type,
and the children that its schema suggests, wired and optional. A blueprint block
is added to ` + config.FileName + `. The schema comes from where gen takes it.

With --terratest, write a Go test of every example in the library into DIR
(default: test, beside ` + config.FileName + `).`,
		Example: `  tfmodgen init && tfmodgen gen
  tfmodgen init ../live/prod ../live/staging
  tfmodgen init --config -    # print it
  tfmodgen init --blueprint aws_s3_bucket --provider hashicorp/aws@6.46.0
  tfmodgen init --terratest && go -C test test ./...`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.dirs = append(f.dirs, args...)
			if cmd.Flags().Changed("blueprint") {
				return a.writeStarterBlueprint(cmd.Context(), &f)
			}
			if i := slices.IndexFunc(blueprintOnlyFlags, cmd.Flags().Changed); i >= 0 {
				return fmt.Errorf("--%s goes with --blueprint TYPE", blueprintOnlyFlags[i])
			}
			if f.terratest {
				return a.writeTerratest(&f, cmd.Flags().Changed("config"))
			}
			if len(f.dirs) == 0 {
				f.dirs = []string{"."}
			}
			return a.writeStarter(f.dirs, f.config, f.json)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.config, "config", config.FileName, "the `file` to write, or - to print instead of writing")
	flags.StringArrayVar(&f.dirs, "dir", nil, "a `directory` to read, the same as DIR (repeatable)")
	flags.BoolVar(&f.json, "json", false, "print what was found as JSON")
	flags.StringVar(&f.blueprint, "blueprint", "", "write a starter blueprint for this resource `type`")
	flags.StringVar(&f.name, "name", "", "the blueprint's `name` (default the type without its provider)")
	flags.BoolVar(&f.terratest, "terratest", false, "write a Go test of the library's examples")
	cmd.MarkFlagsMutuallyExclusive("terratest", "blueprint")
	addSchemaFlags(cmd, &f.source)
	addLoaderFlags(cmd, &f.options)
	_ = cmd.MarkFlagDirname("dir")
	return cmd
}

func (a *app) writeStarterBlueprint(ctx context.Context, f *initFlags) error {
	if len(f.dirs) > 1 {
		return errors.New("--blueprint reads its schema from one directory; name only that one")
	}
	f.source.Dir = cmp.Or(f.dirs...)
	prints := f.config == "-"
	if _, err := os.Stat(f.config); err == nil && !prints {
		f.options.ConfigPath, f.options.AddsBlueprint = f.config, true
	} else if !prints {
		// A new file starts from nothing, whatever the current directory holds.
		f.options.ConfigPath = os.DevNull
	}
	e, err := a.open(f.options)
	if err != nil {
		return err
	}
	blueprint, err := e.StarterBlueprint(ctx, f.source, f.blueprint)
	if err != nil {
		return err
	}
	name, path := cmp.Or(f.name, blueprint.DefaultName()), "-"
	if !prints {
		if path, err = e.AddBlueprint(blueprint, name, f.config, f.source); err != nil {
			return err
		}
	}
	return a.StarterBlueprint(blueprint, name, path, f.config, f.json)
}

func (a *app) writeTerratest(f *initFlags, namesConfig bool) error {
	if len(f.dirs) > 1 || f.config == "-" {
		return errors.New("--terratest writes its files into one folder; name only that one, and leave out --config -")
	}
	if namesConfig {
		f.options.ConfigPath = f.config
	}
	e, err := a.open(f.options)
	if err != nil {
		return err
	}
	dir := cmp.Or(cmp.Or(f.dirs...), filepath.Join(e.Config.Dir, "test"))
	files, err := e.WriteTerratest(dir)
	if err != nil {
		return err
	}
	return a.Terratest(dir, files, f.json)
}

func (a *app) writeStarter(dirs []string, path string, asJSON bool) error {
	providers, err := starter.Survey(dirs)
	if err != nil {
		return err
	}
	text := starter.Render(providers, engine.IsNewLibrary(path))
	switch {
	case path != "-":
		if err := engine.CreateFile(path, text); errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists already and was left as it is; to see what init would write, run it with --config -",
				path)
		} else if err != nil {
			return err
		}
		types := 0
		for _, provider := range providers {
			types += len(provider.Types)
		}
		a.Say("Wrote %s: %s, %s. Next, run tfmodgen gen.", path, english.Count(len(providers), "provider"),
			english.Count(types, "type"))
	case !asJSON:
		_, err = a.Stdout.Write(text)
	}
	if asJSON {
		return a.InitJSON(path, providers)
	}
	return err
}
