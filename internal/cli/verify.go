package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/base/progress"
	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/cli/report"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/terraform/tfcli"
)

type verifyFlags struct {
	cli             tfcli.CLI
	junit, shard    string
	asJSON, noCache bool
}

func (a *app) verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Plan the modules' examples against the providers' own validation",
		Long: `Plan every example under DIR (default: out in tfmodgen.hcl, else ` + engine.DefaultOut + `) with
its provider mocked, so that the provider's own validation sees the values.

No provider is configured, no credentials are passed on, and no module is
changed. An ephemeral resource cannot be mocked, so its example is validated.
An example that has passed is not run again until its code, the program or a
provider changes.

Needs Terraform 1.7 or OpenTofu 1.8, or later. Exits with 2 if an example fails,
or if a module has a resource that none of its examples makes.`,
		Example: `  tfmodgen verify
  tfmodgen verify modules/aws/r/aws_s3_bucket
  tfmodgen verify --shard 2/4 --junit verify.xml    # one of four CI jobs`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.verify(cmd.Context(), &f, args) },
	}
	addTerraformFlags(cmd, &f.cli)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write the result to this `file`, as JUnit XML")
	cmd.Flags().StringVar(&f.shard, "shard", "1/1", "check only part `I/N` of the examples")
	cmd.Flags().BoolVar(&f.noCache, "no-cache", false, "run every example, and remember no pass")
	return cmd
}

func (a *app) verify(ctx context.Context, f *verifyFlags, args []string) error {
	shard, err := verify.ParseShard(f.shard)
	if err != nil {
		return fmt.Errorf("--shard: %w", err)
	}
	if info, err := os.Stat(f.junit); err == nil && info.IsDir() {
		return fmt.Errorf("--junit: %s is a folder; name a file", f.junit)
	}
	dir, err := a.verifiedDir(args)
	if err != nil {
		return err
	}
	examples, err := verify.Find(dir)
	if err != nil {
		return err
	}
	line := progress.New(a.Stderr).Logged()
	defer line.Clear()
	options := verify.Options{CLI: f.cli, Members: true, Status: line.Status}
	if !f.noCache {
		options.Cache = verify.OpenCache(a.Warn)
	}
	runner := verify.NewRunner(options)
	defer runner.Close()
	results, err := runner.Run(ctx, shard.Of(examples), func(_ *verify.Result, done, total int) {
		line.Step("Planning examples", done, total)
	})
	if err != nil {
		return err
	}
	line.Clear()
	if err := a.Verify(dir, shard, results, f.asJSON); err != nil {
		return err
	}
	if f.junit != "" {
		text, err := report.JUnit(results)
		if err == nil {
			err = fspath.ReplaceFile(f.junit, text)
		}
		if err != nil {
			return fmt.Errorf("--junit: %w", err)
		}
	}
	hasFailed := slices.ContainsFunc(results, func(r verify.Result) bool { return r.Status == verify.Failed })
	return findings(hasFailed || len(verify.FindUnplanned(results)) > 0, nil)
}

func (a *app) verifiedDir(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	e, err := a.open(engine.Options{})
	if err != nil {
		return "", err
	}
	return e.Out, nil
}
