package cli

import (
	"context"
	"errors"
	"fmt"

	goversion "github.com/hashicorp/go-version"
	"github.com/spf13/cobra"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/check/diff"
	"tfmodgen/internal/cli/report"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/terraform/calls"
)

type diffFlags struct {
	options        engineFlags
	selection      selectionFlags
	format         reportFormat
	since          string
	callers        []string
	libraryVersion string
	breakingOnly   bool
	requireChecked bool
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff {--since REVISION | OLD NEW} [GLOB...]",
		Short: "Show what a new version of the library or of a provider does to callers",
		Long: `Compare two versions of a library, or the libraries that two versions of a
provider give.

With --since, the library in a Git revision is compared with the working tree.
OLD and NEW can also be two folders. Both forms read only the modules' files,
generated or hand-written, and need no Terraform.

If OLD and NEW are each a schema dump (- for standard input) or
NAMESPACE/NAME@VERSION, both sides are built with the house rules and blueprints
in tfmodgen.hcl. With no glob, the types are those that it includes, or else all.
What the upgrade breaks in a blueprint's own code is named by file and line.

Exits 2 if any change is breaking.`,
		Example: `  tfmodgen diff --since v1.4.2 --callers live --library-version 1.4.2
  tfmodgen diff old/modules modules --format markdown
  tfmodgen diff hashicorp/kubernetes@2.37.1 hashicorp/kubernetes@3.1.0
  tfmodgen diff old.json.gz new.json.gz 'aws_s3_*' --callers live`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.diff(cmd.Context(), &f, args) },
	}
	f.options.register(cmd)
	f.selection.register(cmd)
	f.format.register(cmd, report.Markdown)
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "compare the library in this Git `revision` with the working tree")
	flags.StringVar(&f.options.options.Out, "out", "",
		"the library's `folder` (default out in tfmodgen.hcl, else "+engine.DefaultOut+")")
	flags.StringArrayVar(&f.callers, "callers", nil,
		"point at the calls in and below this `directory` that will break (repeatable)")
	flags.StringVar(&f.libraryVersion, "library-version", "", "the library's current `version`, to suggest the next")
	flags.BoolVar(&f.breakingOnly, "breaking", false, "list only the breaking changes")
	flags.BoolVar(&f.requireChecked, "require-checked", false, "exit 2 if a call under --callers could not be checked")
	_ = cmd.MarkFlagDirname("callers")
	return cmd
}

// sides takes OLD and NEW from the arguments. With --since, NEW is "".
func (f *diffFlags) sides(args []string) (old, now string, globs []string, err error) {
	switch {
	case f.since != "":
		return f.since, "", args, nil
	case len(args) < 2:
		err = errors.New("diff needs OLD and NEW (two folders, schema dumps or NAMESPACE/NAME@VERSION), or --since; " +
			"see 'tfmodgen diff --help'")
	case args[0] == "-" && args[1] == "-":
		err = errors.New("only one of OLD and NEW can come from standard input")
	case fspath.IsDir(args[0]) != fspath.IsDir(args[1]):
		err = fmt.Errorf("only one of %s and %s is a folder; give two folders or two schemas", args[0], args[1])
	default:
		return args[0], args[1], args[2:], nil
	}
	return "", "", nil, err
}

func (a *app) diff(ctx context.Context, f *diffFlags, args []string) error {
	oldSide, newSide, globs, err := f.sides(args)
	if err != nil {
		return err
	}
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
	e, err := a.open(f.options.options)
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
	var changes *diff.Report
	libraries := []string{e.Out}
	switch {
	case f.since != "":
		newSide, libraries = "the working tree", []string{e.LibraryDir()}
		changes, err = e.DiffSince(ctx, f.since, selection, f.callers)
	case fspath.IsDir(oldSide):
		libraries = []string{newSide, oldSide}
		changes, err = e.DiffFolders(ctx, oldSide, newSide, selection, f.callers)
	default:
		changes, err = e.Diff(ctx, oldSide, newSide, selection)
	}
	if err != nil {
		return err
	}
	if found != nil {
		changes.FindCallers(found, libraries...)
	}
	options := report.DiffOptions{Old: oldSide, New: newSide, LibraryVersion: current, BreakingOnly: f.breakingOnly}
	return findings(changes.Breaking() > 0 || f.requireChecked && len(changes.Calls.Unchecked) > 0,
		a.Diff(changes, options, format))
}
