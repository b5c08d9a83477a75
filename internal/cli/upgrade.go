package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/spf13/cobra"

	"tfmodgen/internal/engine"
)

type upgradeFlags struct {
	options   engine.Options
	selection selectionFlags
	replace   []string
	job       engine.UpgradeJob
	asJSON    bool
}

func (a *app) upgradeCommand() *cobra.Command {
	var f upgradeFlags
	cmd := &cobra.Command{
		Use:   "upgrade [CALL-GLOB...]",
		Short: "Carry module calls over to a new version of the library",
		Long: `Rewrite the module calls and Terragrunt units of the current directory, or of
--dir, for a new version of their modules. Inputs and reads of outputs are renamed
and reshaped, old defaults are written out, and moved blocks are added, so that
the next plan shows only moves.

Calls by path go from the library at --since to the one in the working tree.
Pinned calls go from the version that they name to that of library_source.

Without --write, this prints a diff and changes nothing. With --write, it plans
before and after, and puts back each call that makes a difference. It exits 2 if
a call stays, with the place and the reason.`,
		Example: `  tfmodgen upgrade --dir live --since v1.4.2          # show the diff for calls by path
  tfmodgen upgrade --dir live --since v1.4.2 --write
  tfmodgen upgrade --dir live --write                 # pinned calls
  tfmodgen upgrade --replace kubernetes_secret=kubernetes_secret_v1 --write`,
		RunE: func(cmd *cobra.Command, globs []string) error { return a.upgrade(cmd.Context(), &f, globs) },
	}
	flags := cmd.Flags()
	addConfigFlag(cmd, &f.options.ConfigPath)
	flags.StringVar(&f.options.CLI.Path, "terraform", "", terraformUsage)
	flags.StringArrayVar(&f.job.Scope.Dirs, "dir", nil,
		"the `directory` to rewrite, or a folder of roots and Terragrunt units (repeatable; default the current one)")
	flags.BoolVar(&f.job.Scope.Recursive, "recursive", true, "rewrite the local child modules too")
	addStateFlag(cmd, &f.job.Scope)
	flags.StringVar(&f.options.Out, "out", "",
		"the library's `folder` (default out in tfmodgen.hcl, else "+engine.DefaultOut+")")
	flags.StringVar(&f.job.Since, "since", "",
		"the Git `revision` of the library that the calls by path were written for")
	flags.StringSliceVar(&f.replace, "replace", nil,
		"move the calls of a type's module to that of its successor, as `OLD_TYPE=NEW_TYPE` (repeatable)")
	flags.StringSliceVar(&f.selection.exclude, "exclude", nil, "leave out the calls that match this `glob` (repeatable)")
	flags.BoolVar(&f.job.AllowChanges, "allow-changes", false,
		"also upgrade calls whose plan then creates or updates something, and list that; never one that destroys")
	addRewritingFlags(cmd, &f.job.Rewriting)
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	_ = cmd.MarkFlagDirname("dir")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func (a *app) upgrade(ctx context.Context, f *upgradeFlags, globs []string) (err error) {
	if f.job.Selection, err = f.selection.parse(globs); err != nil {
		return err
	}
	if f.job.Successors, err = parseSuccessors(f.replace); err != nil {
		return err
	}
	e, err := a.open(f.options)
	if err != nil {
		return err
	}
	run, err := e.Upgrade(ctx, f.job)
	if err != nil {
		return err
	}
	return findings(run.HasFindings(), a.Upgrade(run, f.asJSON))
}

func parseSuccessors(pairs []string) (map[string]string, error) {
	successors := map[string]string{}
	for _, pair := range pairs {
		old, now, _ := strings.Cut(pair, "=")
		switch {
		case !hclsyntax.ValidIdentifier(old) || !hclsyntax.ValidIdentifier(now) || old == now:
			return nil, fmt.Errorf("--replace %q: give two resource types, as in kubernetes_secret=kubernetes_secret_v1",
				pair)
		case successors[old] != "":
			return nil, fmt.Errorf("--replace names %s twice; give it one successor", old)
		}
		successors[old] = now
	}
	return successors, nil
}
