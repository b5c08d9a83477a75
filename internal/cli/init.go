package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"tfmodgen/internal/config"
	"tfmodgen/internal/english"
	"tfmodgen/internal/starter"
)

func (a *app) initCommand() *cobra.Command {
	var path string
	var dirs []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "init [DIR...]",
		Short: "Write a starter " + config.FileName + " from what a directory already uses",
		Long: `Write ` + config.FileName + ` with the providers and the resource, data and ephemeral types
that are used in and below each DIR (default: the current directory) and in the
local modules called from there. Versions come from lock files, else from
required_providers. It needs no Terraform, and never overwrites a file.`,
		Example: `  tfmodgen init && tfmodgen gen
  tfmodgen init ../live/prod ../live/staging
  tfmodgen init --config -    # print it`,
		RunE: func(_ *cobra.Command, args []string) error {
			if dirs = append(dirs, args...); len(dirs) == 0 {
				dirs = []string{"."}
			}
			return a.writeStarter(dirs, path, asJSON)
		},
	}
	cmd.Flags().StringVar(&path, "config", config.FileName, "the `file` to write, or - for standard output")
	cmd.Flags().StringArrayVar(&dirs, "dir", nil, "a `directory` to read, the same as DIR (repeatable)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what was found as JSON")
	_ = cmd.MarkFlagDirname("dir")
	return cmd
}

func (a *app) writeStarter(dirs []string, path string, asJSON bool) error {
	providers, err := starter.Survey(dirs)
	if err != nil {
		return err
	}
	text := starter.Render(providers)
	switch {
	case path != "-":
		if err := createFile(path, text); err != nil {
			return err
		}
		types := 0
		for _, provider := range providers {
			types += len(provider.Types)
		}
		a.Say("Wrote %s: %s, %s. Next, run tfmodgen gen.", path, english.Count(len(providers), "provider"), english.Count(types, "type"))
	case !asJSON:
		_, err = a.Stdout.Write(text)
	}
	if asJSON {
		return a.InitJSON(path, providers)
	}
	return err
}

func createFile(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already and was left as it is; to see what init would write, run it with --config -", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a file would stop the next run.
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
