package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfmodgen/internal/cli/report"
)

// reportFormat is --format, with --json as its short form.
type reportFormat struct {
	allowed []string
	name    string
	json    bool
}

// register adds the flags, for a command that has one more format than text and JSON.
func (f *reportFormat) register(cmd *cobra.Command, extra report.Format) {
	f.allowed = []string{string(report.Text), string(report.JSON), string(extra)}
	cmd.Flags().StringVar(&f.name, "format", string(report.Text), "output `FORMAT`: "+strings.Join(f.allowed, ", "))
	cmd.Flags().BoolVar(&f.json, "json", false, "the same as --format json")
}

func (f *reportFormat) chosen() (report.Format, error) {
	format := report.Format(f.name)
	switch {
	case !slices.Contains(f.allowed, f.name):
		return "", fmt.Errorf("unknown --format %q; use one of %s", f.name, strings.Join(f.allowed, ", "))
	case f.json && format != report.JSON && format != report.Text:
		return "", fmt.Errorf("--json and --format %s ask for different output; give one of them", f.name)
	case f.json:
		return report.JSON, nil
	}
	return format, nil
}
