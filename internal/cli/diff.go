package cli

import (
	"context"
	"errors"
	"fmt"

	goversion "github.com/hashicorp/go-version"
	"github.com/spf13/cobra"

	"tfmodgen/internal/cli/report"
	"tfmodgen/internal/terraform/calls"
)

type diffFlags struct {
	options        engineFlags
	selection      selectionFlags
	format         reportFormat
	callers        []string
	libraryVersion string
	breakingOnly   bool
	requireChecked bool
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [TYPE-GLOB...]",
		Short: "Show what a provider upgrade does to the modules' interfaces",
		Long: `Compare the modules that two versions of a provider give, after the house rules in
tfmodgen.hcl. OLD and NEW are each a schema dump (- for standard input) or
NAMESPACE/NAME@VERSION. With no glob, the types are those that tfmodgen.hcl
includes, or else all. Its blueprints are compared too, and what the upgrade
breaks in their own code is named by file and line.

Exits 2 if any change is breaking.`,
		Example: `  tfmodgen diff hashicorp/kubernetes@2.37.1 hashicorp/kubernetes@3.1.0
  tfmodgen diff old.json.gz new.json.gz 'aws_s3_*' --callers live
  tfmodgen diff old.json hashicorp/aws@6.46.0 --library-version 1.4.2 --format markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("diff needs OLD and NEW, each a schema dump or NAMESPACE/NAME@VERSION; see 'tfmodgen diff --help'")
			}
			if args[0] == "-" && args[1] == "-" {
				return errors.New("only one of OLD and NEW can come from standard input")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.diff(cmd.Context(), &f, args[0], args[1], args[2:])
		},
	}
	f.options.register(cmd)
	f.selection.register(cmd)
	f.format.register(cmd, report.Markdown)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.callers, "callers", nil, "point at the calls in and below this `directory` that will break (repeatable)")
	flags.StringVar(&f.libraryVersion, "library-version", "", "the library's current `version`, to suggest the next")
	flags.BoolVar(&f.breakingOnly, "breaking", false, "list only the breaking changes")
	flags.BoolVar(&f.requireChecked, "require-checked", false, "exit 2 if a call under --callers could not be checked")
	_ = cmd.MarkFlagDirname("callers")
	return cmd
}

func (a *app) diff(ctx context.Context, f *diffFlags, oldSide, newSide string, globs []string) error {
	format, err := f.format.chosen()
	if err != nil {
		return err
	}
	selection, err := f.selection.parse(globs)
	if err != nil {
		return err
	}
	var current *goversion.Version
	if f.libraryVersion != "" {
		if current, err = goversion.NewSemver(f.libraryVersion); err != nil {
			return fmt.Errorf("--library-version: %q is not a version, such as 1.4.2", f.libraryVersion)
		}
	}
	if f.requireChecked && len(f.callers) == 0 {
		return errors.New("--require-checked is about calls; name their directory with --callers")
	}
	e, err := a.open(f.options.Options)
	if err != nil {
		return err
	}
	// The calls come first, so that a mistake in them costs no wait for the schemas.
	var found *calls.Found
	if len(f.callers) > 0 {
		if found, err = e.Callers(ctx, f.callers); err != nil {
			return err
		}
	}
	changes, err := e.Diff(ctx, oldSide, newSide, selection)
	if err != nil {
		return err
	}
	if found != nil {
		changes.FindCallers(found, e.Out)
	}
	options := report.DiffOptions{Old: oldSide, New: newSide, LibraryVersion: current, BreakingOnly: f.breakingOnly}
	return findings(changes.Breaking() > 0 || f.requireChecked && len(changes.Calls.Unchecked) > 0, a.Diff(changes, options, format))
}
