package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"tfmodgen/internal/engine"
)

func (a *app) packCommand() *cobra.Command {
	var options engine.Options
	var version, to string
	var files []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "pack --library-version VERSION --to DIR",
		Short: "Write a small archive of each module, to publish by version",
		Long: `Write DIR/VERSION/PATH.zip for each module of the library, with only what a call
needs, and DIR/VERSION/SHA256SUMS. The same library gives the same bytes.

An archive is never replaced with different content: then nothing is written.
pack needs no Terraform and no schema. Run gen --check first.`,
		Example: `  tfmodgen pack --library-version 1.2.0 --to dist`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if version == "" || to == "" {
				return errors.New("pack needs --library-version and --to; see 'tfmodgen pack --help'")
			}
			e, err := a.open(options)
			if err != nil {
				return err
			}
			result, err := e.Pack(cmd.Context(), version, to, files)
			if err != nil {
				return err
			}
			return a.Pack(result, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&version, "library-version", "", "the `version` to publish, such as 1.2.0")
	flags.StringVar(&to, "to", "", "write the version's folder under this `folder`")
	flags.StringVar(&options.Out, "out", "",
		"the library's `folder` (default out in tfmodgen.hcl, else "+engine.DefaultOut+")")
	flags.StringArrayVar(&files, "files", nil, "also pack the files of each module that match this `glob` (repeatable)")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	addConfigFlag(cmd, &options.ConfigPath)
	_ = cmd.MarkFlagDirname("to")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}
