package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/spf13/cobra"

	"tfmodgen/internal/calls"
	"tfmodgen/internal/diff"
	"tfmodgen/internal/source"
	"tfmodgen/internal/walk"
)

func init() { commands = append(commands, (*app).diffCommand) }

type diffFlags struct {
	loader         loaderFlags
	selection      selectionFlags
	format         reportFormat
	callers        []string
	libraryVersion string
	breakingOnly   bool
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [TYPE-GLOB...]",
		Short: "Show what a provider upgrade does to the modules' interfaces",
		Long: `Compare the modules that two versions of a provider give, after the house rules in
tfmodgen.hcl. OLD and NEW are each a schema dump (- for standard input) or
NAMESPACE/NAME@VERSION. With no glob, the types are those that tfmodgen.hcl
includes, or else all.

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
	f.loader.register(cmd)
	f.selection.register(cmd)
	f.format.register(cmd, "text", "json", "markdown")
	flags := cmd.Flags()
	flags.StringArrayVar(&f.callers, "callers", nil, "point at the calls in and below this `directory` that will break (repeatable)")
	flags.StringVar(&f.libraryVersion, "library-version", "", "the library's current `version`, to suggest the next")
	flags.BoolVar(&f.breakingOnly, "breaking", false, "list only the breaking changes")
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
	found := &calls.Found{}
	if len(f.callers) > 0 {
		if found, err = calls.Scan(f.callers); err != nil {
			return fmt.Errorf("--callers: %w", err)
		} else if found.Broken.HasErrors() {
			return found.Broken
		}
	}

	progress := a.newProgress()
	defer progress.clear()
	loader, err := a.newLoader(&f.loader, progress)
	if err != nil {
		return err
	}
	before, after, err := buildSides(ctx, loader, selection, oldSide, newSide)
	if err != nil {
		return err
	}
	progress.clear()

	changes := diff.Compare(before, after)
	changes.FindCallers(found.Calls)
	report := newDiffReport(oldSide, newSide, changes, current, f)
	switch format {
	case "json":
		err = printJSON(a.stdout, report)
	case "markdown":
		a.result("%s", report.markdown())
	default:
		a.result("%s", report.text())
	}
	if err == nil && report.Breaking > 0 {
		return errFindings
	}
	return err
}

func buildSides(ctx context.Context, loader *source.Loader, selection selection, oldSide, newSide string) (before, after []*walk.Module, err error) {
	old, err := loadSide(ctx, loader, oldSide)
	if err != nil {
		return nil, nil, err
	}
	now, err := loadSide(ctx, loader, newSide)
	if err != nil {
		return nil, nil, err
	}
	if old, now, err = pairProviders(old, now, loader.Warn); err != nil {
		return nil, nil, err
	}
	// A glob may match on one side only, but one that matches on neither is a mistake.
	both := walk.Request{Providers: slices.Concat(old, now)}
	selection.apply(&both)
	if _, err := both.Select(); err != nil {
		return nil, nil, err
	}
	for _, provider := range both.Providers {
		for _, block := range loader.Config.Providers {
			if block.Name == provider.Folder {
				provider.Include, provider.Exclude, provider.Kinds = block.Include, block.Exclude, block.Kinds
			}
		}
	}

	request := both
	request.Rules, request.Lenient = loader.Config.Modules, true
	request.Providers = old
	oldLibrary, err := request.Build(ctx)
	if err != nil {
		return nil, nil, err
	}
	request.Providers = now
	newLibrary, err := request.Build(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(oldLibrary.Modules)+len(newLibrary.Modules) == 0 {
		return nil, nil, fmt.Errorf("%s includes no type of either side; name the types to compare with a glob", loader.Config.Path)
	}
	request.Lenient = false
	if _, err := request.Select(); err != nil && len(selection.globs) == 0 {
		loader.Warn(fmt.Sprintf("after the upgrade, gen will refuse the configuration: %v", err))
	} else if _, err := request.BuildTargets(ctx, nil); err != nil {
		loader.Warn(fmt.Sprintf("after the upgrade, gen will refuse the house rules: %v", err))
	}
	return oldLibrary.Modules, newLibrary.Modules, nil
}

func loadSide(ctx context.Context, loader *source.Loader, side string) ([]*walk.Provider, error) {
	if _, err := os.Stat(side); side == "-" || !errors.Is(err, fs.ErrNotExist) {
		return loader.Dump(side, "")
	}
	if !strings.Contains(side, "@") || strings.HasSuffix(side, ".json") || strings.HasSuffix(side, ".gz") {
		return nil, fmt.Errorf("there is no file %s; give a schema dump or NAMESPACE/NAME@VERSION", side)
	}
	provider, err := loader.Install(ctx, side)
	return []*walk.Provider{provider}, err
}

// pairProviders keeps the providers that both sides have: a working directory's dump often holds others.
func pairProviders(old, now []*walk.Provider, warn func(string)) (oldPaired, nowPaired []*walk.Provider, err error) {
	for _, exact := range []bool{true, false} {
		old = slices.DeleteFunc(old, func(before *walk.Provider) bool {
			i := slices.IndexFunc(now, func(after *walk.Provider) bool {
				return after.Schema.Address == before.Schema.Address || !exact && after.Address.Name == before.Address.Name
			})
			if i < 0 {
				return false
			}
			if !exact {
				warn(fmt.Sprintf("comparing %s with %s, which has another source", before.Schema.Address, now[i].Schema.Address))
			}
			// Only one of them may have found its block in the configuration.
			if before.Folder == before.Address.Name {
				before.Folder = now[i].Folder
			}
			now[i].Folder = before.Folder
			oldPaired, nowPaired = append(oldPaired, before), append(nowPaired, now[i])
			now = slices.Delete(now, i, i+1)
			return true
		})
	}
	var alone []string
	for _, provider := range slices.Concat(old, now) {
		alone = append(alone, provider.Address.String())
	}
	if len(oldPaired) == 0 {
		return nil, nil, fmt.Errorf("OLD and NEW have no provider in common (%s); give two versions of one provider", strings.Join(alone, ", "))
	}
	if len(alone) > 0 {
		warn("on one side only, and not compared: " + strings.Join(alone, ", "))
	}
	return oldPaired, nowPaired, nil
}
