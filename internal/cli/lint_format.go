package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// reportFormat is --format, with --json as its short form.
type reportFormat struct {
	allowed []string
	name    string
	json    bool
}

// register adds the flags. The first format is the default.
func (f *reportFormat) register(cmd *cobra.Command, allowed ...string) {
	f.allowed = allowed
	cmd.Flags().StringVar(&f.name, "format", allowed[0], "output `FORMAT`: "+strings.Join(allowed, ", "))
	cmd.Flags().BoolVar(&f.json, "json", false, "the same as --format json")
}

func (f *reportFormat) chosen() (string, error) {
	switch {
	case !slices.Contains(f.allowed, f.name):
		return "", fmt.Errorf("unknown --format %q; use one of %s", f.name, strings.Join(f.allowed, ", "))
	case f.json && f.name != "json" && f.name != f.allowed[0]:
		return "", fmt.Errorf("--json and --format %s ask for different output; give one of them", f.name)
	case f.json:
		return "json", nil
	}
	return f.name, nil
}
