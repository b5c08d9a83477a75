package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"tfmodgen/internal/engine"
	"tfmodgen/internal/terraform/load"
)

type adoptFlags struct {
	source    sourceFlags
	selection selectionFlags
	job       engine.AdoptJob
	asJSON    bool
}

func (a *app) adoptCommand() *cobra.Command {
	var f adoptFlags
	cmd := &cobra.Command{
		Use:   "adopt [ADDRESS-GLOB...]",
		Short: "Turn resources into module calls, with an empty plan",
		Long: `Replace the resource blocks of the current directory, or of --dir, with calls of
their modules. References are rewritten and moved blocks are added, so that the
next plan shows only moves. A resource that cannot be carried over faithfully
stays, with the place and the reason.

Without --write, this prints a diff and changes nothing. With --write, it plans
before and after, and puts back each resource that makes a difference. It never
writes to the state.

With --into, resources that are wired as a blueprint's are become one call of it.

A glob that starts with "module." names calls of other modules, local or installed.
Their resources are adopted, and each moves straight to its new address.

An import block whose target does not exist gets a call too. Terraform generates
the configuration, and plans decide what can be left out of it.

` + sourcesHelp,
		Example: `  tfmodgen adopt                          # show the diff for all resources
  tfmodgen adopt --write 'aws_s3_bucket.*'
  tfmodgen adopt --write --recursive --dir envs/dev --dir envs/prod
  tfmodgen adopt --write --moved-file moved.tf
  tfmodgen adopt --into secure_bucket --allow-changes
  tfmodgen adopt 'module.logs' --into aws_bucket --write
  tfmodgen adopt --write --state dev.json --state prod.json`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return resourceAddresses(cmp.Or(firstDir(f.job.Scope), ".")), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, globs []string) error { return a.adopt(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	flags := cmd.Flags()
	addScopeFlags(cmd, &f.job.Scope)
	flags.StringVar(&f.source.options.Out, "out", "",
		"write the modules under this `folder` (default out in tfmodgen.hcl, else "+engine.DefaultOut+")")
	flags.StringSliceVar(&f.selection.exclude, "exclude", nil,
		"leave out the addresses that match this `glob` (repeatable)")
	flags.StringVar(&f.selection.singleBlocks, "single-blocks", "",
		"pass a block that occurs once in this `style`: object or list (default object)")
	flags.StringSliceVar(&f.job.Into, "into", nil,
		"make one call of this `blueprint` from each group of resources that fits it (repeatable)")
	flags.BoolVar(&f.job.AllowChanges, "allow-changes", false,
		"also adopt what a blueprint or a house rule would change or add to, and list that")
	addRewritingFlags(cmd, &f.job.Rewriting)
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func resourceAddresses(path string) (addresses []string) {
	dir, _ := load.Read(path)
	for _, resource := range dir.Resources {
		if resource.Kind == "resource" {
			addresses = append(addresses, resource.Address())
		}
	}
	return addresses
}

func (a *app) adopt(ctx context.Context, f *adoptFlags, globs []string) error {
	e, err := a.open(f.source.options)
	if err != nil {
		return err
	}
	f.source.Dir = firstDir(f.job.Scope)
	f.job.Source = f.source.Source
	if f.job.Selection, err = f.selection.parse(globs); err != nil {
		return err
	}
	run, err := e.Adopt(ctx, f.job)
	if err != nil {
		return err
	}
	return findings(run.Outcome.Proof.HasRemaining(), a.Adopt(run, f.asJSON))
}
