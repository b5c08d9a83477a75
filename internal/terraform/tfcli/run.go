package tfcli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"

	"tfmodgen/internal/terraform/addrs"
)

// Validate validates files that call no module. They should be small: Terraform scans one anew for each error in it.
func (w *Workspace) Validate(ctx context.Context, files map[string][]byte) ([]Diagnostic, error) {
	dir, err := w.newRun(files)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	return w.validate(ctx, dir, filepath.Join(w.dir, "base"))
}

// ValidateCalls validates a configuration that calls local modules.
func (w *Workspace) ValidateCalls(ctx context.Context, config []byte) ([]Diagnostic, error) {
	return w.withModules(ctx, config, func(dir, initialised string) ([]Diagnostic, error) {
		return w.validate(ctx, dir, initialised)
	})
}

// MockPlan plans a configuration that calls local modules, with the workspace's providers mocked.
// The modules must need no other provider, and have no provider block. Every mock gets all the
// mock_resource and mock_data blocks in mocks, and passes over those for another provider's types.
func (w *Workspace) MockPlan(ctx context.Context, config []byte, mocks string) ([]Diagnostic, error) {
	_, diags, err := w.mockPlan(ctx, config, mocks)
	return diags, err
}

// ShowMockPlan is MockPlan that also lists the planned resources, if there is no error. It is slower, since
// the program then prints the schemas of the providers too.
func (w *Workspace) ShowMockPlan(
	ctx context.Context, config []byte, mocks string,
) ([]addrs.Address, []Diagnostic, error) {
	output, diags, err := w.mockPlan(ctx, config, mocks, "-verbose")
	if err != nil || len(diags) > 0 {
		return nil, diags, err
	}
	for line := range bytes.Lines(output) {
		var event struct {
			Plan *struct {
				Changes []struct{ Address string } `json:"resource_changes"`
			} `json:"test_plan"`
		}
		if json.Unmarshal(line, &event) != nil || event.Plan == nil {
			continue
		}
		var planned []addrs.Address
		for _, change := range event.Plan.Changes {
			if address := addrs.Parse(change.Address); address != nil {
				planned = append(planned, address)
			}
		}
		return planned, nil, nil
	}
	return nil, nil, errors.New("the test ended without a plan and without an error; check what --terraform names")
}

func (w *Workspace) mockPlan(
	ctx context.Context, config []byte, mocks string, flags ...string,
) ([]byte, []Diagnostic, error) {
	var test, output []byte
	for _, requirement := range w.requirements {
		test = fmt.Appendf(test, "mock_provider %q {\n%s}\n", requirement.Name, mocks)
	}
	test = append(test, "run \"examples\" {\n  command = plan\n}\n"...)
	diags, err := w.withModules(ctx, config, func(dir, initialised string) ([]Diagnostic, error) {
		err := writeFiles(dir, map[string][]byte{"examples.tftest.hcl": test})
		if err != nil {
			return nil, err
		}
		// terraform-exec passes no flag to this command.
		output, err = w.cli.run(ctx, dir, runEnv(initialised), append([]string{"test", "-json"}, flags...)...)
		diags := streamedDiagnostics(output, dir)
		if err != nil && len(diags) == 0 {
			diags = textDiagnostics(err.Error(), dir)
		}
		return diags, ctx.Err()
	})
	return output, diags, err
}

func (w *Workspace) newRun(files map[string][]byte) (string, error) {
	dir, err := w.TempDir()
	if err != nil {
		return "", err
	}
	return dir, errors.Join(writeFiles(dir, files),
		writeFiles(dir, map[string][]byte{providersFile: requiredProviders(w.requirements), LockFile: w.runLock}))
}

// withModules loads the modules that config calls, and then calls run. Runs take turns with the
// initialised folders, since `init` hashes every provider anew and `get` does not.
func (w *Workspace) withModules(
	ctx context.Context, config []byte, run func(dir, initialised string) ([]Diagnostic, error),
) ([]Diagnostic, error) {
	initialised, err := w.takeInitialised(ctx)
	if err != nil {
		return nil, err
	}
	defer w.giveBack(initialised)
	dir, err := w.newRun(map[string][]byte{ConfigFile: config})
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	terraform, err := w.command(dir, initialised)
	if err != nil {
		return nil, err
	}
	if err := terraform.Get(ctx); err != nil {
		return textDiagnostics(err.Error(), dir), ctx.Err()
	}
	return run(dir, initialised)
}

func (w *Workspace) takeInitialised(ctx context.Context) (string, error) {
	w.idleMu.Lock()
	if len(w.idle) > 0 {
		defer w.idleMu.Unlock()
		dir := w.idle[0]
		w.idle = w.idle[1:]
		return dir, nil
	}
	w.idleMu.Unlock()
	dir, err := w.newRun(nil)
	if err != nil {
		return "", err
	}
	terraform, err := w.command(dir, dir)
	if err != nil {
		return "", err
	}
	return dir, terraform.Init(ctx, tfexec.Backend(false), tfexec.PluginDir(w.providersDir()))
}

func (w *Workspace) giveBack(initialised string) {
	// The next run's calls have the same names, and must not find these modules under them.
	if os.RemoveAll(filepath.Join(initialised, ".terraform", "modules")) == nil {
		w.idleMu.Lock()
		defer w.idleMu.Unlock()
		w.idle = append(w.idle, initialised)
	}
}

func (w *Workspace) validate(ctx context.Context, dir, initialised string) ([]Diagnostic, error) {
	terraform, err := w.command(dir, initialised)
	if err != nil {
		return nil, err
	}
	// Asked now, the version that terraform-exec wants to know stays out of the output.
	if _, _, err := terraform.Version(ctx, false); err != nil {
		return nil, err
	}
	var output bytes.Buffer
	terraform.SetStdout(&output)
	_, err = terraform.Validate(ctx)
	// After a failure, the wrapper of setup-terraform prints a line of its own, which terraform-exec takes for broken
	// JSON.
	var result tfjson.ValidateOutput
	if decodeErr := json.NewDecoder(&output).Decode(&result); decodeErr != nil {
		return textDiagnostics(cmp.Or(err, decodeErr).Error(), dir), ctx.Err()
	}
	return errorsOf(result.Diagnostics, dir), ctx.Err()
}
