package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tfmodgen/internal/config"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/verify"
)

type verifyFlags struct {
	cli          tfcli.CLI
	junit, shard string
	asJSON       bool
}

func (a *app) verifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Plan the modules' examples against the providers' own validation",
		Long: `Plan every example under DIR (default: out in tfmodgen.hcl, else ` + defaultOut + `) with
its provider mocked, so that the provider's own validation sees the values.

No provider is configured, no credentials are passed on, and nothing is written
in DIR. An ephemeral resource cannot be mocked, so its example is validated.
Needs Terraform 1.7 or OpenTofu 1.8, or later. Exits with 2 if an example fails.`,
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
	dir, err := verifiedDir(args)
	if err != nil {
		return err
	}
	examples, err := verify.Find(dir)
	if err != nil {
		return err
	}
	progress := a.newLoggedProgress()
	defer progress.clear()
	results, err := verify.Run(ctx, shard.Of(examples), verify.Options{
		CLI: f.cli, Status: progress.status,
		Decided: func(_ *verify.Result, done, total int) { progress.step("Planning examples", done, total) },
	})
	if err != nil {
		return err
	}
	progress.clear()
	report := newVerifyReport(dir, shard, results)
	if err := a.printVerify(report, f.asJSON); err != nil {
		return err
	}
	if f.junit != "" {
		text, err := verify.JUnit(results)
		if err == nil {
			err = outdir.ReplaceFile(f.junit, text)
		}
		if err != nil {
			return fmt.Errorf("--junit: %w", err)
		}
	}
	if report.Failed > 0 {
		return errFindings
	}
	return nil
}

func verifiedDir(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	settings, err := config.Load(config.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return defaultOut, nil
	} else if err != nil {
		return "", err
	}
	return cmp.Or(settings.Out, defaultOut), nil
}

type verifyReport struct {
	Dir       string            `json:"dir"`
	Shard     string            `json:"shard"`
	Planned   int               `json:"planned"`
	Validated int               `json:"validated"`
	Failed    int               `json:"failed"`
	Examples  []verifiedExample `json:"examples"`
}

type verifiedExample struct {
	Module   string           `json:"module"`
	Example  string           `json:"example"`
	Status   verify.Status    `json:"status"`
	Reason   string           `json:"reason,omitempty"`
	Problems []exampleProblem `json:"problems"`
}

type exampleProblem struct {
	Input   string `json:"input"`
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

func newVerifyReport(dir string, shard verify.Shard, results []verify.Result) verifyReport {
	report := verifyReport{Dir: dir, Shard: shard.String()}
	tallies := map[verify.Status]*int{verify.Planned: &report.Planned, verify.Validated: &report.Validated, verify.Failed: &report.Failed}
	for _, result := range results {
		*tallies[result.Status]++
		example := verifiedExample{Module: result.Module, Example: result.Name, Status: result.Status, Reason: result.Reason}
		for _, problem := range result.Problems {
			// The file is shown the way the user wrote DIR.
			if fromExample, err := filepath.Rel(result.Dir, problem.File); err == nil {
				problem.File = filepath.Join(dir, result.Module, "examples", result.Name, fromExample)
			}
			example.Problems = append(example.Problems, exampleProblem(problem))
		}
		report.Examples = append(report.Examples, example)
	}
	return report
}

func (a *app) printVerify(report verifyReport, asJSON bool) error {
	if asJSON {
		if err := printJSON(a.stdout, report); err != nil {
			return err
		}
	} else {
		a.listVerdicts(report)
	}
	a.say("%s: %d planned, %d validated, %d failed.", count(len(report.Examples), "example"), report.Planned, report.Validated, report.Failed)
	if report.Failed > 0 {
		a.say("gen --learn repairs most generated examples; set other values with example = { … } in a module block of %s.", config.FileName)
	}
	return nil
}

// listVerdicts is silent on the examples that plan.
func (a *app) listVerdicts(report verifyReport) {
	for _, example := range report.Examples {
		path := filepath.Join(report.Dir, example.Module, "examples", example.Example)
		switch example.Status {
		case verify.Validated:
			a.result("validated %s (%s)", path, example.Reason)
		case verify.Failed:
			a.result("FAILED    %s", path)
		}
		for _, problem := range example.Problems {
			if problem.Input == "" && problem.File != "" {
				problem.Input = fmt.Sprintf("%s:%d", problem.File, problem.Line)
			}
			a.result("  %s", strings.ReplaceAll(verify.Problem(problem).String(), "\n", "\n    "))
		}
	}
}
