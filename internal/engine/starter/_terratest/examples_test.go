// This test checks every example in the module library. tfmodgen wrote it once, and it is yours to change.
//
//	go test ./...                                 # plan with mocked providers and no credentials
//	go test ./... -run TestExamples/app           # only the modules whose path starts with app
//	TFMODGEN_TERRAFORM=tofu go test ./...         # use OpenTofu
//	TFMODGEN_APPLY=1 go test ./... -timeout 0     # apply, plan again, run your checks, and destroy
//
// To apply, write each provider's block into providers/NAME.tf beside this file, and point it at a sandbox.
package test

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gruntwork-io/terratest/modules/files"
	"github.com/gruntwork-io/terratest/modules/logger"
	"github.com/gruntwork-io/terratest/modules/terraform"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/stretchr/testify/require"
)

const library = "../modules"

// checks holds your own checks, by the module's path in the library. They run while an example is applied.
var checks = map[string]func(t *testing.T, example string, options *terraform.Options){
	// "app": func(t *testing.T, example string, options *terraform.Options) {
	// 	require.NotEmpty(t, terraform.OutputContext(t, t.Context(), options, "id"))
	// },
}

var applying = os.Getenv("TFMODGEN_APPLY") == "1"

func TestMain(m *testing.M) {
	// Go does not watch files outside this folder, so it would reuse a pass after the library has changed.
	// It caches nothing if the test keeps no log of the files that it opened.
	flag.Parse()
	_ = flag.Set("test.testlogfile", "")
	logger.Default = logger.Discard // without this line, go test -v shows all that Terraform prints
	m.Run()
}

func TestExamples(t *testing.T) {
	_, hasTimeout := t.Deadline()
	require.False(t, applying && hasTimeout, "add -timeout 0: a test that times out cannot destroy what it made")
	// After Ctrl-C no further example starts, and those that did start are destroyed.
	running, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	t.Cleanup(stop)

	var planned atomic.Int64
	t.Cleanup(func() { require.True(t, planned.Load() > 0 || t.Failed(), "no example in %s was planned", library) })
	scratch := copyLibrary(t)
	for module, examples := range findExamples(t) {
		var oneAtATime sync.Mutex // the examples of one module tend to use the same names
		for _, example := range examples {
			t.Run(path.Join(module, example), func(t *testing.T) {
				t.Parallel()
				if applying {
					oneAtATime.Lock()
					defer oneAtATime.Unlock()
				}
				require.NoError(t, running.Err(), "interrupted")
				options := initialize(t, scratch, path.Join(module, "examples", example))
				if applying {
					apply(t, options, module, example)
				} else {
					planWithMocks(t, options)
				}
				planned.Add(1)
			})
		}
	}
}

func planWithMocks(t *testing.T, options *terraform.Options) {
	dir := options.TerraformDir
	var defaults, required, mocks string
	for _, file := range list(t, dir, ".tfmock.hcl") {
		defaults += read(t, file) + "\n"
	}
	for _, source := range providerSources(t, dir) {
		required += fmt.Sprintf("%s = { source = %q }\n", path.Base(source), source)
		mocks += fmt.Sprintf("mock_provider %q {\n%s}\n", path.Base(source), defaults)
	}
	for _, block := range providerBlocks(t, list(t, dir, configuration...)) {
		if block.Alias != "" {
			mocks += fmt.Sprintf("mock_provider %q {\nalias = %q\n%s}\n", block.Name, block.Alias, defaults)
		}
	}
	// A mock only stands in for a provider that the root module requires, and requires under that one name.
	write(t, dir, "terratest_required_override.tf", "terraform {\nrequired_providers {\n"+required+"}\n}\n")
	require.NotContains(t, run(t, options, "providers"), "Duplicate required provider",
		"cannot mock a provider whose local name is not the last part of its source")
	write(t, dir, "terratest.tftest.hcl", mocks+"run \"plan\" {\ncommand = plan\n}\n")

	out, err := try(t, options, "test", "-verbose", "-filter=terratest.tftest.hcl")
	if strings.Contains(out, "No ephemeral resource types in mock providers") {
		run(t, options, "validate")
		t.Skip("valid, but not planned: Terraform cannot mock an ephemeral resource")
	}
	require.NoError(t, err)
	require.Regexp(t, `Plan: [1-9]|Changes to Outputs`, out, "the example plans nothing")
}

func apply(t *testing.T, options *terraform.Options, module, example string) {
	dir := options.TerraformDir
	for _, block := range providerBlocks(t, list(t, dir, configuration...)) {
		require.Empty(t, block.Alias, "providers/%s.tf would not apply to a provider block with an alias", block.Name)
	}
	for _, source := range providerSources(t, dir) {
		name := path.Base(source)
		settings := filepath.Join("providers", name+".tf")
		require.FileExists(t, settings, "write a provider %q block there, to say where examples may be applied", name)
		write(t, dir, "terratest_provider_"+name+"_override.tf", read(t, settings))
	}

	defer func() {
		_, err := try(t, options, "destroy", "-auto-approve")
		if err != nil {
			// What stopped the apply can stop the refresh that a destroy starts with.
			_, err = try(t, options, "destroy", "-auto-approve", "-refresh=false")
		}
		if err != nil {
			leftBehind.Store(true)
			t.Errorf("RESOURCES MAY BE LEFT. Run destroy in %s\n%v", dir, err)
		}
	}()
	run(t, options, "apply", "-auto-approve")
	out, err := try(t, options, "plan", "-detailed-exitcode")
	require.NoError(t, err, "the plan after the apply is not empty:\n%s", out)
	if check := checks[module]; check != nil {
		check(t, example, options)
	}
}

// findExamples lists the names of the folders MODULE/examples/NAME, by module.
func findExamples(t *testing.T) map[string][]string {
	examples := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(library), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if path.Base(path.Dir(dir)) == "examples" && len(list(t, filepath.Join(library, dir), configuration...)) > 0 {
			module := path.Dir(path.Dir(dir))
			examples[module] = append(examples[module], entry.Name())
		}
		return nil
	}))
	for module := range checks {
		require.NotEmpty(t, examples[module], "checks names %q, but no such module has an example", module)
	}
	return examples
}

// leftBehind is set when a destroy fails. The copy of the library then stays, since it holds the state.
var leftBehind atomic.Bool

func copyLibrary(t *testing.T) (scratch string) {
	require.DirExists(t, library, "run tfmodgen gen first")
	scratch, err := os.MkdirTemp("", "terratest-")
	require.NoError(t, err)
	t.Cleanup(func() {
		if !leftBehind.Load() {
			require.NoError(t, os.RemoveAll(scratch))
		}
	})
	require.NoError(t, os.Mkdir(filepath.Join(scratch, ".plugins"), 0o700))
	require.NoError(t, files.CopyFolderContentsWithFilter(library, scratch, func(file string) bool {
		return filepath.Base(file) != ".terraform" && !strings.Contains(filepath.Base(file), ".tfstate")
	}))
	return scratch
}

// initializing guards the plugin cache, which is not safe for two inits at once.
var initializing sync.Mutex

func initialize(t *testing.T, scratch, example string) *terraform.Options {
	dir := filepath.Join(scratch, example)
	options := &terraform.Options{
		TerraformBinary: os.Getenv("TFMODGEN_TERRAFORM"),
		TerraformDir:    dir,
		NoColor:         true,
		EnvVars: map[string]string{
			"TF_INPUT":            "0",
			"TF_DATA_DIR":         ".terraform",
			"TF_PLUGIN_CACHE_DIR": cmp.Or(os.Getenv("TF_PLUGIN_CACHE_DIR"), filepath.Join(scratch, ".plugins")),
			// Without this, an example that has no lock file downloads its providers again.
			"TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE": "1",
		},
	}
	// Whatever backend the example names, the test must not touch a real state.
	write(t, dir, "terratest_backend_override.tf", "terraform {\nbackend \"local\" {}\n}\n")
	initializing.Lock()
	defer initializing.Unlock()
	run(t, options, "init")

	var installed struct{ Modules []struct{ Key, Dir string } }
	if manifest := filepath.Join(dir, ".terraform", "modules", "modules.json"); files.FileExists(manifest) {
		require.NoError(t, json.Unmarshal([]byte(read(t, manifest)), &installed))
	}
	for _, called := range installed.Modules {
		if called.Key != "" && len(providerBlocks(t, list(t, filepath.Join(dir, called.Dir), configuration...))) > 0 {
			t.Fatalf("module %s has a provider block, which neither a mock nor your settings can replace", called.Key)
		}
	}
	return options
}

// providerSources lists the providers that init has installed, such as registry.terraform.io/hashicorp/aws.
func providerSources(t *testing.T, dir string) (sources []string) {
	for _, block := range providerBlocks(t, list(t, dir, ".terraform.lock.hcl")) {
		sources = append(sources, block.Name)
	}
	return sources
}

type providerBlock struct {
	Name  string   `hcl:"name,label"`
	Alias string   `hcl:"alias,optional"`
	Rest  hcl.Body `hcl:",remain"`
}

func providerBlocks(t *testing.T, paths []string) (blocks []providerBlock) {
	for _, file := range paths {
		parse := hclparse.NewParser().ParseHCLFile
		if strings.HasSuffix(file, ".json") {
			parse = hclparse.NewParser().ParseJSONFile
		}
		parsed, diags := parse(file)
		require.Empty(t, diags.Errs())
		var content struct {
			Providers []providerBlock `hcl:"provider,block"`
			Rest      hcl.Body        `hcl:",remain"`
		}
		require.Empty(t, gohcl.DecodeBody(parsed.Body, nil, &content).Errs())
		blocks = append(blocks, content.Providers...)
	}
	return blocks
}

var configuration = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// list returns the files in dir whose names have one of the suffixes.
func list(t *testing.T, dir string, suffixes ...string) (paths []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		for _, suffix := range suffixes {
			if strings.HasSuffix(entry.Name(), suffix) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

// try runs a command to its end, since a Terraform that is killed loses track of what it has made.
func try(t *testing.T, options *terraform.Options, args ...string) (string, error) {
	return terraform.RunTerraformCommandContextE(t, context.Background(), options, append(args, "-no-color")...)
}

func run(t *testing.T, options *terraform.Options, args ...string) string {
	out, err := try(t, options, args...)
	require.NoError(t, err)
	return out
}

func read(t *testing.T, file string) string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return strings.TrimPrefix(string(text), "\ufeff")
}

func write(t *testing.T, dir, name, text string) {
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}
