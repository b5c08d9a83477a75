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

// PlanDir plans a user's directory in the user's environment, with no refresh and no lock. It gives the plan, or the errors.
func (c CLI) PlanDir(ctx context.Context, dir string) (*Plan, []Diagnostic, error) {
	data := fspath.Real(locate.DataDir(dir))
	if os.Mkdir(data, 0o755) == nil {
		defer os.Remove(data)
	}
	folder := filepath.Join(data, planFolder)
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700)); err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(folder)
	file, env := filepath.Join(folder, "plan"), userEnv()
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
	text, err := c.run(ctx, dir, env, "plan", "-json", "-input=false", "-refresh=false", "-lock=false", "-detailed-exitcode=false", "-out="+file)
	if err != nil {
		diags, err := answerOf(err, streamedDiagnostics(text, dir), dir)
		return nil, diags, err
	}
	if text, err = c.runWithVariables(ctx, dir, userEnv(), []string{"show"}, "-json", "-no-color", file); err != nil {
		return nil, nil, err
	}
	plan := &Plan{}
	plan.UseJSONNumber(true)
	return plan, nil, json.Unmarshal(text, plan)
}

// ValidateDir gives the errors of `validate` in a user's directory.
func (c CLI) ValidateDir(ctx context.Context, dir string) ([]Diagnostic, error) {
	text, err := c.runWithVariables(ctx, dir, userEnv(), []string{"validate"}, "-json")
	var result tfjson.ValidateOutput
	_ = json.NewDecoder(bytes.NewReader(text)).Decode(&result) // An early failure is printed for people.
	return answerOf(err, errorsOf(result.Diagnostics, dir), dir)
}

// InstallModules runs `get`, without which no command works in a directory that has new module calls. It gives the errors.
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
