package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfmodgen/internal/adopt"
	"tfmodgen/internal/emit"
	"tfmodgen/internal/engine"
	"tfmodgen/internal/outdir"
	"tfmodgen/internal/rewrite"
	"tfmodgen/internal/source"
	"tfmodgen/internal/tffiles"
)

type adoptFlags struct {
	source        sourceFlags
	selection     selectionFlags
	out           string
	states        []string
	write, asJSON bool
}

func (a *app) adoptCommand() *cobra.Command {
	var f adoptFlags
	cmd := &cobra.Command{
		Use:   "adopt [ADDRESS-GLOB...]",
		Short: "Turn resources into module calls, with an empty plan",
		Long: `Replace the resource blocks of the current directory, or of --dir, with calls of
their modules. References are rewritten and moved blocks are added, so that the
next plan shows only moves. A resource that cannot be carried over faithfully
stays, with the place and the reason.

Without --write, this prints a diff and changes nothing. It never writes to the
state. Start from a directory whose plan is empty.

` + sourcesHelp,
		Example: `  tfmodgen adopt                          # show the diff for all resources
  tfmodgen adopt --write 'aws_s3_bucket.*'
  tfmodgen adopt --write --dir envs/prod --out modules
  tfmodgen adopt --write --state dev.json --state prod.json`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return resourceAddresses(cmp.Or(f.source.dir, ".")), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, globs []string) error { return a.adopt(cmd.Context(), &f, globs) },
	}
	f.source.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("dir").Usage = "the `directory` whose resources are adopted (default the current one)"
	flags.StringVar(&f.out, "out", "", "write the modules under this `folder` (default out in tfmodgen.hcl, else "+defaultOut+")")
	flags.StringArrayVar(&f.states, "state", nil, "take instance keys from this `file`, a state or its show -json (repeatable; default the directory's own state)")
	flags.StringSliceVar(&f.selection.exclude, "exclude", nil, "leave out the addresses that match this `glob` (repeatable)")
	flags.StringVar(&f.selection.singleBlocks, "single-blocks", "", "pass a block that occurs once in this `style`: object or list (default object)")
	flags.BoolVar(&f.write, "write", false, "write the modules and replace the files")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func resourceAddresses(path string) (addresses []string) {
	dir, _ := tffiles.Read(path)
	for _, resource := range dir.Resources {
		if resource.Kind == "resource" {
			addresses = append(addresses, resource.Address())
		}
	}
	return addresses
}

// adoption is one run of the command.
type adoption struct {
	*app
	*adoptFlags
	dir      string
	loader   *source.Loader
	progress *progress
	warnings []string
	// ranInDir is set once Terraform has shown that the directory is initialised.
	ranInDir bool
}

func (a *app) adopt(ctx context.Context, f *adoptFlags, globs []string) (err error) {
	run := &adoption{app: a, adoptFlags: f, dir: cmp.Or(f.source.dir, "."), progress: a.newProgress()}
	defer run.progress.clear()
	if run.loader, err = a.newLoader(&f.source.loaderFlags, run.progress); err != nil {
		return err
	}
	f.out = cmp.Or(f.out, configuredOut(run.loader.Config))
	result, err := run.plan(ctx, globs)
	if err != nil {
		return err
	}
	run.warnings = append(run.warnings, result.Warnings...)
	if len(result.Adopted) > 0 {
		if err := run.carryOut(ctx, result); err != nil {
			return err
		}
	}
	run.progress.clear()
	return run.report(result)
}

func (run *adoption) plan(ctx context.Context, globs []string) (*adopt.Result, error) {
	selection, err := run.selection.parse(globs)
	if err != nil {
		return nil, err
	}
	dir, err := adopt.Read(run.dir)
	if err != nil {
		return nil, err
	}
	resources, err := dir.Select(selection.globs)
	if err != nil {
		return nil, err
	}
	if len(selection.exclude) > 0 {
		excluded, err := dir.Select(selection.exclude)
		if err != nil {
			return nil, fmt.Errorf("--exclude: %w", err)
		}
		resources = slices.DeleteFunc(resources, func(r *tffiles.Resource) bool { return slices.Contains(excluded, r) })
	}
	states, err := readStates(run.states)
	if err != nil || len(resources) == 0 {
		return &adopt.Result{}, err
	}
	request, err := run.source.loadRequest(ctx, run.loader)
	if err != nil {
		return nil, err
	}
	if err := engine.LoadHints(request.Providers, run.out); err != nil {
		return nil, err
	}
	for _, provider := range request.Providers {
		provider.SingleBlocks = cmp.Or(selection.style, provider.SingleBlocks)
	}
	run.ranInDir = run.source.schemaPath == "" && len(run.source.providers) == 0 && !request.AllProviders
	options := adopt.Options{Request: request, Out: run.out, States: func() ([]*adopt.State, error) {
		if len(states) > 0 {
			return states, nil
		}
		return run.ownState(ctx)
	}}
	// With a saved schema there need be no Terraform, unless one is named.
	if options.Terraform, err = run.loader.CLI.ProgramVersion(ctx, run.dir); err != nil && run.loader.CLI.Path != "" {
		return nil, err
	}
	result, err := dir.Plan(ctx, resources, options)
	return result, cmp.Or(ctx.Err(), err)
}

func readStates(paths []string) (states []*adopt.State, err error) {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("--state: %w", err)
		}
		state, err := adopt.ParseState(text)
		if err != nil {
			return nil, fmt.Errorf("--state %s: %w", path, err)
		}
		states = append(states, state)
	}
	return states, nil
}

func (run *adoption) ownState(ctx context.Context) ([]*adopt.State, error) {
	run.progress.status("Reading the state of " + run.dir)
	text, err := run.loader.CLI.ShowState(ctx, run.dir)
	var state *adopt.State
	if err == nil {
		state, err = adopt.ParseState(text)
	}
	if err != nil {
		run.warnings = append(run.warnings, "cannot read the state: "+err.Error())
		return nil, err
	}
	state.Own = true
	return []*adopt.State{state}, nil
}

// carryOut checks the modules that are there already, and with --write writes the modules and then the user's files.
func (run *adoption) carryOut(ctx context.Context, result *adopt.Result) error {
	job := libraryJob(run.out, result.Modules, emit.Generated, run.progress)
	if err := run.checkModules(ctx, job); err != nil || !run.write {
		return err
	}
	err := rewrite.Write(result.Changes, func() error {
		_, err := outdir.Write(ctx, job)
		return err
	})
	if refusal, ok := errors.AsType[*outdir.ConflictError](err); ok {
		var lines strings.Builder
		for _, conflict := range refusal.Conflicts {
			fmt.Fprintf(&lines, "\n  %s: %s", conflict.Path, conflict.Reason)
		}
		return fmt.Errorf("nothing was changed, because work would be lost in %s:%s\nMake your changes house rules and run gen --force, or choose another --out",
			count(len(refusal.Conflicts), "file"), lines.String())
	}
	if err == nil && run.ranInDir {
		run.progress.status("Installing the modules")
		if err := run.loader.CLI.InstallModules(ctx, run.dir); err != nil {
			run.warnings = append(run.warnings, err.Error())
		}
	}
	return err
}

// checkModules refuses to give another interface to a module that may have callers.
func (run *adoption) checkModules(ctx context.Context, job outdir.Job) error {
	if _, err := os.Stat(job.Root); os.IsNotExist(err) {
		return nil
	}
	files, err := outdir.Check(ctx, job)
	if err != nil {
		return err
	}
	for _, name := range files.Changed {
		switch file := filepath.Join(job.Root, name); {
		case strings.Count(name, "/") != 3:
		case slices.Contains([]string{"variables.tf", "outputs.tf", "versions.tf"}, path.Base(name)):
			return fmt.Errorf("nothing was changed, because %s was edited, or generated from another schema or with other settings, and may have callers; "+
				"give adopt the schema and flags that gen had, run gen first, or choose another --out", file)
		case path.Base(name) == "main.tf":
			run.warnings = append(run.warnings, file+" differs from what the house rules give now; writing it anew affects the module's other callers too")
		}
	}
	return nil
}
