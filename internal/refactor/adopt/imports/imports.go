// Package imports writes the resource blocks for import blocks whose targets do not exist, so that adopt can then turn
// them into calls. Terraform generates the configuration, and plans decide what can be taken out of it.
//
// An object is one thing to import, with its resource block. A trial is a plan with all the objects' blocks as they
// stand. An object is settled once a trial has shown no change for it and there is nothing more to take out.
package imports

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/english"
	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfcli"
)

// Options say how to run Terraform, and which objects to take.
type Options struct {
	CLI tfcli.CLI
	// Try makes the files hold the changes while run runs.
	Try     func(changes []edit.Change, run func() error) error
	Secrets *secrets.Finder
	// Globs, if there are any, must match some object for any to be taken. Exclude leaves objects alone.
	Globs, Exclude []config.Glob
	// AllowChanges also takes an object that Terraform updates as it imports it.
	AllowChanges bool
	Status       func(string)
}

// Result holds the resource blocks of one directory.
type Result struct {
	Dir     string
	Changes []edit.Change
	Taken   []Taken
	Left    []Left
	// Pending counts the taken objects that the next apply imports. The others are in the state already.
	Pending int
	// Variables holds the values of the new sensitive variables, by name.
	Variables   map[string]string
	Differences []call.Difference
	Warnings    []string

	dir     *refs.Module
	objects []*object
}

// Taken is an object that has a clean resource block now.
type Taken struct {
	Address string
	// Values holds its attributes, with its secrets.
	Values cty.Value
	// GeneratedLines is the size of the block that Terraform wrote.
	GeneratedLines int
	// Variables names the sensitive variables that it reads.
	Variables []string
}

// Left is an object whose blocks stay as they are.
type Left struct {
	Address string
	Refusal refactor.Refusal
}

// IsNeeded reports whether a root has an import block with no resource, or a resource that Terraform has generated.
func IsNeeded(dir *refs.Module) bool { return len(findObjects(dir)) > 0 }

// Each trial takes something out or puts it back for good, so this many are reached only if a provider wavers.
const mostTrials = 24

// Write works out the resource blocks. It never writes the state, and leaves the files as they were.
func Write(ctx context.Context, dir *refs.Module, options Options) (*Result, error) {
	r := &Result{Dir: dir.Path, dir: dir, objects: findObjects(dir)}
	isAsked := func(o *object) bool { return len(options.Globs) == 0 || config.AnyMatches(options.Globs, o.address) }
	isAnyAsked := slices.ContainsFunc(r.objects, isAsked)
	for _, o := range r.objects {
		o.isSkipped = !isAnyAsked || config.AnyMatches(options.Exclude, o.address)
	}
	r.objects = slices.DeleteFunc(r.objects, func(o *object) bool { return o.isSkipped && o.declared != nil })
	s := &session{options: options, dir: dir, result: r}
	err := s.generate(ctx)
	if err == nil {
		err = s.clean(ctx)
	}
	isNew := func(o *object) bool { return o.declared == nil }
	if failed, isOfPlan := errors.AsType[*planError](err); isOfPlan && !slices.ContainsFunc(r.objects, isNew) {
		// The directory is whole without this step, and adopt needs no plan for a preview.
		return &Result{Warnings: []string{"the generated resources were not cleaned: " + failed.Error()}}, nil
	}
	if err != nil {
		return nil, err
	}
	return r, s.finish()
}

// session runs the trials of one directory.
type session struct {
	options Options
	dir     *refs.Module
	result  *Result
}

// planError is an error of Terraform's that belongs to no object.
type planError struct{ dir, message string }

func (e *planError) Error() string {
	return fmt.Sprintf("%s does not plan, and imports need a plan:\n%s\n"+
		"Run terraform init, and give variables by TF_VAR_NAME or TF_CLI_ARGS_plan", e.dir, e.message)
}

// live lists the objects that take part in the trials.
func (r *Result) live() []*object {
	return slices.DeleteFunc(slices.Clone(r.objects), (*object).isHidden)
}

// generate reads the blocks that are there, and has Terraform write the others.
func (s *session) generate(ctx context.Context) error {
	for _, o := range s.result.live() {
		if o.declared != nil {
			s.read(o, o.declared)
		}
	}
	for {
		missing := slices.DeleteFunc(s.result.live(), func(o *object) bool { return o.resource != nil })
		if len(missing) == 0 {
			return nil
		}
		s.options.Status("Generating the configuration of " + english.Count(len(missing), "resource"))
		// Generated blocks that are there already may not be valid yet.
		changes := s.result.hide(nil, func(o *object) bool { return o.isHidden() || o.resource != nil })
		var text []byte
		var diags []tfcli.Diagnostic
		err := s.options.Try(changes, func() (err error) {
			text, diags, err = s.options.CLI.GenerateConfig(ctx, s.dir.Path)
			return err
		})
		if err != nil {
			return err
		}
		if err := s.takeGenerated(missing, text, diags, changes); err != nil {
			return err
		}
	}
}

func (s *session) takeGenerated(missing []*object, text []byte, diags []tfcli.Diagnostic, changes []edit.Change) error {
	generated := resourcesIn(s.dir, text)
	errorsOf := s.errorsByObject(diags, changes)
	hasProgress := false
	for _, o := range missing {
		switch {
		case generated[o.address] != nil:
			s.read(o, generated[o.address])
		case errorsOf[o] != nil:
			o.refuse("Terraform cannot import it: %s", s.quote(errorsOf[o][0]))
		case len(diags) == 0:
			o.refuse("Terraform generates nothing for it, as the state has that address; choose another")
		default:
			continue
		}
		hasProgress = true
	}
	if !hasProgress {
		return &planError{s.dir.Path, s.quote(diags[0])}
	}
	return nil
}

// clean runs trials until one changes nothing for any object.
func (s *session) clean(ctx context.Context) error {
	planned := ""
	for trial := 1; ; trial++ {
		objects := s.result.live()
		link(objects)
		s.nameVariables()
		changes, err := s.changes()
		if err != nil {
			return err
		}
		changes = s.result.Hide(changes)
		variables := s.variables()
		next := fmt.Sprintf("%s %s", edit.Texts(changes), variables)
		isOpen := func(o *object) bool { return o.proved == nil || !maps.Equal(o.proved, o.choices) }
		if len(objects) == 0 || next == planned && !slices.ContainsFunc(objects, isOpen) {
			return nil
		}
		if trial > mostTrials {
			return &planError{s.dir.Path, "its plans do not settle; import fewer resources at once, with --exclude"}
		}
		planned = next
		s.options.Status(fmt.Sprintf("Planning the import of %s (run %d)", english.Count(len(objects), "resource"), trial))
		if err := s.try(ctx, changes, variables); err != nil {
			return err
		}
	}
}

func (s *session) try(ctx context.Context, changes []edit.Change, variables map[string]string) error {
	var plan *tfcli.Plan
	var diags []tfcli.Diagnostic
	cli := s.options.CLI
	cli.Variables = variables
	err := s.options.Try(changes, func() (err error) {
		plan, diags, err = cli.PlanDir(ctx, s.dir.Path)
		return err
	})
	if err != nil {
		return err
	}
	if len(diags) > 0 {
		errorsOf := s.errorsByObject(diags, changes)
		if len(errorsOf) == 0 {
			return &planError{s.dir.Path, s.quote(diags[0])}
		}
		for o, own := range errorsOf {
			if !o.mend(own) && !o.goBack() {
				o.refuse("the provider refuses what it has generated: %s", s.quote(own[0]))
			}
		}
		return nil
	}
	byAddress := map[string]*tfcli.Change{}
	for _, change := range plan.ResourceChanges {
		byAddress[change.Address] = change.Change
	}
	objects := s.result.live()
	for _, o := range objects {
		if change := byAddress[o.address]; change != nil {
			o.values = valueOf(change.Before)
		}
	}
	// What may be dropped next depends on the references.
	link(objects)
	for _, o := range objects {
		o.learn(byAddress[o.address], s.options.AllowChanges)
	}
	return nil
}

// quote gives an error on one line, without the secrets that a provider may have put into it.
func (s *session) quote(diag tfcli.Diagnostic) string {
	message := diag.Message()
	for _, o := range s.result.objects {
		for _, secret := range o.secrets {
			_ = cty.Walk(secret.value, func(_ cty.Path, value cty.Value) (bool, error) {
				if value.Type() == cty.String && !value.IsNull() && value.AsString() != "" {
					message = strings.ReplaceAll(message, value.AsString(), "(sensitive)")
				}
				return true, nil
			})
		}
	}
	return strings.Join(strings.Fields(message), " ")
}

func (s *session) finish() (err error) {
	r := s.result
	for _, o := range r.objects {
		if o.refusal != nil && !o.isSkipped {
			r.Left = append(r.Left, Left{o.address, *o.refusal})
		}
	}
	for _, o := range r.live() {
		taken := Taken{Address: o.address, Values: o.values}
		taken.GeneratedLines = o.resource.Syntax.Range().End.Line - o.resource.Syntax.Range().Start.Line + 1
		for _, secret := range o.usedSecrets() {
			taken.Variables = append(taken.Variables, secret.name)
		}
		r.Taken = append(r.Taken, taken)
		if o.isPending {
			r.Pending++
		}
		for _, it := range o.top {
			if o.choices[it].code != "" {
				r.Warnings = append(r.Warnings, fmt.Sprintf(
					"%s has %s = false only so that the import changes nothing; take it out once you have applied",
					o.address, it.path))
			}
		}
		if len(o.updated) > 0 {
			detail := "Terraform updates it as it imports it: " + strings.Join(slices.Sorted(maps.Keys(o.updated)), ", ")
			r.Differences = append(r.Differences, call.Difference{Address: o.address, Place: o.place, Detail: detail})
		}
	}
	r.Variables = s.variables()
	r.Changes, err = s.changes()
	return err
}
