package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tfmodgen/internal/engine"
)

type genFlags struct {
	source    sourceFlags
	selection selectionFlags
	mode      engine.Mode
	asJSON    bool
}

func (a *app) genCommand() *cobra.Command {
	var f genFlags
	cmd := &cobra.Command{
		Use:   "gen [TYPE-GLOB...]",
		Short: "Write wrapper modules",
		Long: `Write a module for each type that matches a glob, or for all types.

` + sourcesHelp + `

A file that was edited by hand is never overwritten without --force. Only a run
from tfmodgen.hcl with no glob, --kind or --exclude removes modules that are no
longer wanted. A module that would drop the address of a resource, so that its
callers destroy it, is not written without --allow-destroy.

--learn probes the provider's validation, with no credentials, to repair the
examples and to find allowed values. Commit the hints that it saves: later runs
read them, and need no Terraform.

--docs takes the descriptions that a schema lacks from the provider's Markdown
pages. Commit the file that it saves: later runs need no checkout.`,
		Example: `  tfmodgen gen --provider hashicorp/kubernetes@3.1.0 'kubernetes_*_v1'
  tfmodgen gen --schema aws.json.gz --provider-version 6.46.0 --kind resource 'aws_s3_*'
  terraform providers schema -json | tfmodgen gen --schema -
  tfmodgen gen            # all that tfmodgen.hcl asks for
  tfmodgen gen --learn    # and make the examples plan
  tfmodgen gen --check    # in CI: exit 2 if the modules are out of date`,
		ValidArgsFunction: a.completeTypes(&f.source),
		RunE:              func(cmd *cobra.Command, globs []string) error { return a.gen(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	f.selection.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.source.options.Out, "out", "",
		"write the modules under this `folder` (default out in tfmodgen.hcl, else "+engine.DefaultOut+")")
	flags.BoolVar(&f.mode.Check, "check", false,
		"write nothing; list changed, missing and stale files, and exit 2 if there are any")
	flags.BoolVar(&f.mode.Force, "force", false, "overwrite files at generated paths even if they were edited")
	flags.BoolVar(&f.mode.AllowDestroy, "allow-destroy", false,
		"write a module even if it drops a resource's address with no moved or removed block")
	flags.BoolVar(&f.mode.Detach, "detach", false,
		"write modules for a person to own: no generated-code comment, no manifest entry")
	flags.BoolVar(&f.mode.Learn, "learn", false,
		"ask the provider what makes the examples plan, and keep that as hints in the output folder")
	flags.StringArrayVar(&f.mode.Docs, "docs", nil,
		"take descriptions from the pages in this `folder`, a checkout of the provider, "+
			"and keep them in the output folder (repeatable)")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	cmd.MarkFlagsMutuallyExclusive("check", "force")
	cmd.MarkFlagsMutuallyExclusive("check", "learn")
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.MarkFlagDirname("docs")
	return cmd
}

func (a *app) gen(ctx context.Context, f *genFlags, globs []string) error {
	selection, err := f.selection.parse(globs)
	if err != nil {
		return err
	}
	e, err := a.open(f.source.options)
	if err != nil {
		return err
	}
	result, err := e.Generate(ctx, f.source.Source, selection, f.mode)
	if err != nil {
		return err
	}
	return findings(f.mode.Check && result.Files.Outdated() > 0, a.Gen(result, f.asJSON))
}
