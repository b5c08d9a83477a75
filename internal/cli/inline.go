package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/terraform/load"
)

type inlineFlags struct {
	source sourceFlags
	job    engine.InlineJob
	asJSON bool
}

func (a *app) inlineCommand() *cobra.Command {
	var f inlineFlags
	cmd := &cobra.Command{
		Use:   "inline [CALL-GLOB...]",
		Short: "Turn module calls back into resources, or copy them so for scanners",
		Long: `Replace the calls of generated modules in the current directory, or in --dir,
with the resources that a person would have written. References are rewritten
and moved blocks are added, so that the next plan shows only moves. A call that
cannot be carried over stays, with the place and the reason. To inline any other
module, local or installed, name its call in full.

Without --write, this prints a diff and changes nothing. With --to, it writes a
copy for security scanners, which misread any wrapper module, and exits 2 if a
call was left in it.

` + sourcesHelp,
		Example: `  tfmodgen inline                    # show the diff for all calls
  tfmodgen inline --write 'logs*'
  tfmodgen inline module.network     # a module that tfmodgen did not write
  tfmodgen inline --dir live --to scan && trivy config scan`,
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			dir, _ := load.Read(cmp.Or(firstDir(f.job.Scope), "."))
			for _, call := range dir.Calls {
				names = append(names, call.Name)
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, globs []string) error { return a.inline(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	addScopeFlags(cmd, &f.job.Scope)
	flags := cmd.Flags()
	flags.StringVar(&f.source.options.Out, "out", "",
		"the local library's `folder`, for calls of library_source (default out in tfmodgen.hcl, else "+engine.DefaultOut+")")
	addRewritingFlags(cmd, &f.job.Rewriting)
	flags.StringVar(&f.job.To, "to", "", "write a copy for scanners into this `folder`, and change nothing else")
	flags.StringArrayVar(&f.job.Files, "files", nil,
		"with --to, also copy the files of the directory that match this `glob` (repeatable)")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.MarkFlagDirname("to")
	return cmd
}

func (a *app) inline(ctx context.Context, f *inlineFlags, globs []string) error {
	e, err := a.open(f.source.options)
	if err != nil {
		return err
	}
	f.source.Dir = firstDir(f.job.Scope)
	f.job.Source = f.source.Source
	if f.job.Globs, err = config.ParseGlobs(globs); err != nil {
		return err
	}
	run, err := e.Inline(ctx, f.job)
	if err != nil {
		return err
	}
	return findings(run.HasFindings(), a.Inline(run, f.asJSON))
}
