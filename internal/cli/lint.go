package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/spf13/cobra"

	"tfmodgen/internal/check/lint"
	"tfmodgen/internal/cli/report"
	"tfmodgen/internal/config"
	"tfmodgen/internal/engine"
)

type lintFlags struct {
	options                engine.Options
	format                 reportFormat
	strict, requireChecked bool
}

func (a *app) lintCommand() *cobra.Command {
	var f lintFlags
	cmd := &cobra.Command{
		Use:   "lint [DIR...]",
		Short: "Find mistakes in module calls that Terraform lets through",
		Long: `Terraform drops a misspelled optional key of an object without a word. lint checks
every module call and Terragrunt unit in and below each DIR (default: the current
directory), and in the local modules that they call, against the variables of the
module that it calls, if that is local, installed or in the library. It follows
YAML, JSON and .tfvars files. It needs no Terraform and no schema, reports only
what it can know, and counts the calls that it could not check.

Unknown keys are errors (exit 2). Deprecated inputs are warnings.`,
		Example: `  tfmodgen lint
  tfmodgen lint live/prod live/staging
  tfmodgen lint --format github --strict --require-checked`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			return a.lint(cmd.Context(), &f, dirs)
		},
	}
	f.format.register(cmd, report.GitHub)
	flags := cmd.Flags()
	flags.BoolVar(&f.strict, "strict", false, "exit 2 on warnings too")
	flags.BoolVar(&f.requireChecked, "require-checked", false, "exit 2 if a call could not be checked")
	flags.StringVar(&f.options.ConfigPath, "config", "",
		"the configuration `file` with library_source (default "+config.FileName+", if it exists)")
	_ = cmd.MarkFlagFilename("config", "hcl")
	return cmd
}

func (a *app) lint(ctx context.Context, f *lintFlags, dirs []string) error {
	format, err := f.format.chosen()
	if err != nil {
		return err
	}
	e, err := a.open(f.options)
	if err != nil {
		return err
	}
	found, hits, err := e.Lint(ctx, dirs)
	if err != nil {
		return err
	}
	if err := a.Lint(found, hits, format); err != nil {
		return err
	}
	if found.Broken.HasErrors() {
		return errors.New("some files cannot be read, so the calls in their directories were not checked")
	}
	fails := slices.ContainsFunc(hits, func(hit lint.Finding) bool { return f.strict || hit.Severity != hcl.DiagWarning })
	return findings(fails || f.requireChecked && len(found.Unchecked()) > 0, nil)
}
