package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/locate"

	tfjson "github.com/hashicorp/terraform-json"
)

// planFolder holds a plan while it is read. A plan has secrets, so the folder is private, lies where version
// control does not look, and has a fixed name, by which the next run clears up after a kill.
const planFolder = "tfmodgen-plan"

// Plan is what `show -json` prints of a saved plan.
type Plan = tfjson.Plan

// Change is what a plan does to one instance.
type Change = tfjson.Change

// PlanDir plans a user's directory in the user's environment, with no refresh and no lock. It gives the plan, or the
// errors.
func (c CLI) PlanDir(ctx context.Context, dir string) (plan *Plan, diags []Diagnostic, err error) {
	err = withPlanFile(dir, "plan", func(file string) error {
		if diags, err = c.plan(ctx, dir, "-out="+file); err != nil || diags != nil {
			return err
		}
		text, err := c.runWithVariables(ctx, dir, userEnv(), []string{"show"}, "-json", "-no-color", file)
		if err != nil {
			return err
		}
		plan = &Plan{}
		plan.UseJSONNumber(true)
		return json.Unmarshal(text, plan)
	})
	return plan, diags, err
}

// GenerateConfig gives the resource blocks that Terraform writes for the import blocks that have none, and the errors
// of that plan. It often has both, since providers refuse much of what is generated.
func (c CLI) GenerateConfig(ctx context.Context, dir string) (text []byte, diags []Diagnostic, err error) {
	err = withPlanFile(dir, "generated.tf", func(file string) error {
		diags, err = c.plan(ctx, dir, "-generate-config-out="+file)
		text, _ = os.ReadFile(file) // There is none if nothing was generated.
		return err
	})
	return text, diags, err
}

// withPlanFile gives use the path of a file that lasts only while it runs.
func withPlanFile(dir, name string, use func(file string) error) error {
	data := fspath.Real(locate.DataDir(dir))
	if os.Mkdir(data, 0o755) == nil {
		defer os.Remove(data)
	}
	folder := filepath.Join(data, planFolder)
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return use(filepath.Join(folder, name))
}

func (c CLI) plan(ctx context.Context, dir, output string) ([]Diagnostic, error) {
	env := userEnv()
	for _, name := range planArgsEnv {
		env[name] = os.Getenv(name)
	}
	for name, value := range c.Variables {
		env["TF_VAR_"+name] = value
	}
	// On HCP Terraform, -out would leave a run that someone could apply, and the remote backend refuses it.
	// With this, both backends only lend their state, and the plan is made here.
	env["TF_FORCE_LOCAL_BACKEND"] = "1"
	// These come after the user's arguments, and so win.
	text, err := c.run(ctx, dir, env,
		"plan", "-json", "-input=false", "-refresh=false", "-lock=false", "-detailed-exitcode=false", output)
	if err != nil {
		return answerOf(err, streamedDiagnostics(text, dir), dir)
	}
	return nil, nil
}

// ValidateDir gives the errors of `validate` in a user's directory.
func (c CLI) ValidateDir(ctx context.Context, dir string) ([]Diagnostic, error) {
	text, err := c.runWithVariables(ctx, dir, userEnv(), []string{"validate"}, "-json")
	var result tfjson.ValidateOutput
	_ = json.NewDecoder(bytes.NewReader(text)).Decode(&result) // An early failure is printed for people.
	return answerOf(err, errorsOf(result.Diagnostics, dir), dir)
}

// InstallModules runs `get`, without which no command works in a directory that has new module calls. It gives the
// errors.
func (c CLI) InstallModules(ctx context.Context, dir string) ([]Diagnostic, error) {
	_, err := c.runWithVariables(ctx, dir, userEnv(), []string{"get"}, "-no-color")
	return answerOf(err, nil, dir)
}

// answerOf tells a command that ran and found errors from one that was stopped or could not start.
func answerOf(err error, reported []Diagnostic, dir string) ([]Diagnostic, error) {
	if exit, isExit := errors.AsType[*exec.ExitError](err); !isExit || !exit.Exited() {
		return nil, err
	}
	if len(reported) == 0 {
		return textDiagnostics(err.Error(), dir), nil
	}
	return reported, nil
}
