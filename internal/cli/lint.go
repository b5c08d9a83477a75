package cli

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"tfmodgen/internal/calls"
	"tfmodgen/internal/lint"
	"tfmodgen/internal/report"
)

func (a *app) lintCommand() *cobra.Command {
	var format reportFormat
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [DIR...]",
		Short: "Find mistakes in module calls that Terraform lets through",
		Long: `Terraform drops a misspelled optional key of an object without a word. lint checks
every module call and terragrunt.hcl in and below each DIR (default: the current
directory) against the variables of the module that it calls, if that is local or
installed. It needs no Terraform and no schema, and reports only what it can know.

Unknown keys are errors (exit 2). Deprecated inputs are warnings.`,
		Example: `  tfmodgen lint
  tfmodgen lint live/prod live/staging
  tfmodgen lint --format github --strict`,
		RunE: func(_ *cobra.Command, dirs []string) error {
			chosen, err := format.chosen()
			if err != nil {
				return err
			}
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			return a.lint(dirs, chosen, strict)
		},
	}
	format.register(cmd, report.GitHub)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 2 on warnings too")
	return cmd
}

func (a *app) lint(dirs []string, format report.Format, strict bool) error {
	found, err := calls.Scan(dirs)
	if err != nil {
		return err
	}
	hits := lint.Check(found.Calls)
	if err := a.Lint(found, hits, format); err != nil {
		return err
	}
	switch {
	case found.Broken.HasErrors():
		return errors.New("some files cannot be read, so the calls in their directories were not checked")
	case slices.ContainsFunc(hits, func(hit lint.Finding) bool { return strict || hit.Severity != hcl.DiagWarning }):
		return errFindings
	}
	return nil
}
