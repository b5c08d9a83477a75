package blueprints_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/test/dump"
	"tfmodgen/test/replay"
	"tfmodgen/test/rig"
)

// composedLibrary generates testdata/composed, whose blueprints use calls, share, open and each kind of input block.
func composedLibrary(t *testing.T) *rig.Workdir {
	t.Helper()
	t.Parallel()
	schemas, err := dump.Read(skySchema)
	require.NoError(t, err)
	library := rig.NewWorkdir(t, rig.Terraform, replay.Env(t, replay.Install(t, schemas)))
	require.NoError(t, os.CopyFS(library.Dir, os.DirFS("testdata/composed")))
	library.Write("sky.json", readFile(t, skySchema))
	library.Tfmodgen("gen").OK(t)
	return library
}

func replaceIn(w *rig.Workdir, name, old, now string) {
	require.Contains(w.T, w.Read(name), old)
	w.Write(name, strings.Replace(w.Read(name), old, now, 1))
}

func TestComposedExamplesPlan(t *testing.T) { composedLibrary(t).Tfmodgen("verify").OK(t) }

func TestComposedCopiesAreWrittenWithTheirOriginal(t *testing.T) {
	library := composedLibrary(t)
	replaceIn(library, "blueprints/warning/main.tf", "default     = 3", "default     = 4")
	library.Tfmodgen("gen", "warning").OK(t)
	library.Tfmodgen("gen", "--check").OK(t)
	assert.Contains(t, library.Read("modules/outer/modules/warning/main.tf"), "default     = 4")
}

func TestComposedModulesAreTheSameFromWindowsFiles(t *testing.T) {
	library := composedLibrary(t)
	for _, name := range []string{"worker/main.tf", "worker/blueprint.hcl", "warning/main.tf", "warning/blueprint.hcl"} {
		library.Write("blueprints/"+name, "\ufeff"+strings.ReplaceAll(library.Read("blueprints/"+name), "\n", "\r\n"))
	}
	library.Tfmodgen("gen", "--check").OK(t)
}

func TestComposedModulesAreLinted(t *testing.T) {
	library := composedLibrary(t)
	library.Write("blueprints/worker/examples/own/main.tf",
		lines(`module "w" {;source = "../..";group = "g";days = 1;}`))
	library.Tfmodgen("gen").OK(t)
	library.Tfmodgen("lint", "--require-checked").OK(t)

	replaceIn(library, "live/main.tf", `loudness = 1`, `alert = { level = 1 }`)
	replaceIn(library, "live/main.tf", `number = 514`, `number = 514, nmber = 1`)
	replaceIn(library, "blueprints/worker/main.tf", `source = "../warning"`,
		"source = \"../warning\"\nretry = { limt = 1 }")
	result := library.Tfmodgen("lint")
	assert.Equal(t, 2, result.Code)
	assert.Contains(t, result.Stderr, "3 errors")
	for _, want := range []string{`worker.alert has no key "level"`, `sidecars.port has no key "nmber"`, "blueprints/worker/main.tf line 7"} {
		assert.Contains(t, result.Stdout, want)
	}
}

func TestComposedInputsHaveAJSONSchema(t *testing.T) {
	path := filepath.Join(composedLibrary(t).Dir, "modules", "worker", "inputs.schema.json")
	schema, err := jsonschema.NewCompiler().Compile(path)
	require.NoError(t, err)
	for inputs, isValid := range map[string]bool{
		`"loudness": 1, "days": 2, "access": {"name": "a"}, "sidecars": [{"name": "s"}]`: true,
		`"pagers": {"a": {"team": "t", "group": "g", "keys": {"k": {}}}}`:                true,
		`"pagers": {"a": {"group": "g"}}`:                                                false,
		`"alert": {"level": 1}`:                                                          false,
		`"sidecars": [{}]`:                                                               false,
	} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(`{"group": "g", ` + inputs + `}`))
		require.NoError(t, err)
		assert.Equal(t, isValid, schema.Validate(document) == nil, inputs)
	}
}

// The archive is unpacked far from the library, and called through many/.
func TestComposedArchivePlansAsItsModule(t *testing.T) {
	library := composedLibrary(t)
	library.Tfmodgen("pack", "--library-version", "1.0.0", "--to", "dist").OK(t)
	archive, err := zip.OpenReader(filepath.Join(library.Dir, "dist", "1.0.0", "worker.zip"))
	require.NoError(t, err)
	defer archive.Close()
	live := library.In("live")
	require.NoError(t, os.CopyFS(filepath.Join(live.Dir, "fetched", "it"), archive))
	_, arguments, _ := strings.Cut(live.Read("main.tf"), `source = "../modules/worker"`)
	arguments, _, _ = strings.Cut(arguments, "\n}\n")
	live.Write("many.tf", lines(`module "many" {;source = "./fetched/it/many";items = { a = {`+arguments+`;} };}`))

	live.Run("init").OK(t)
	plan := live.Plan()
	planned := plannedBy(t, &plan, "worker")
	assert.Equal(t, map[string]string{
		"sky_queue.this": "{group:g,policy:base,region:north,tags:{team:red}}",
		"sky_service.job": "{rule:[{expiry:[{days:30}],host:a},{expiry:[{days:30}],host:b}],tags:{team:red}," +
			"task:[{image:web,name:main},{name:log,port:[{number:514}]}]}",
		"module.alert.sky_alarm.this":           "{group:g,level:7,name:unnamed,region:north,tags:{team:red},zones:[home]}",
		`module.alert.sky_key.keys["a"]`:        "{region:north,secret:hush}",
		`module.pagers["night"].sky_alarm.this`: "{group:p,level:3,name:unnamed,region:north,tags:{team:red},zones:[blue]}",
	}, planned)
	assert.Equal(t, planned, plannedBy(t, &plan, `many.module.this["a"]`))
}

func TestComposedModulesAreInlined(t *testing.T) {
	library := composedLibrary(t)
	live := library.In("live")
	live.Apply()
	library.Tfmodgen("inline", "--dir", "live", "--write").OK(t)
	assert.NotContains(t, live.Read("main.tf"), `module "`)
	live.Run("init").OK(t)
	assert.Equal(t, 9, live.RequireOnlyMoves())
}

func TestComposedChangesReachTheCallersInDiff(t *testing.T) {
	library := composedLibrary(t)
	library.Commit("v1")
	library.Write("blueprints/warning/blueprint.hcl", lines(`input "keys.password" { from = "keys.secret" }`+
		`;defaults = { name = "other" };hide = ["keys.tags"]`))
	library.Tfmodgen("gen").OK(t)
	result := library.Tfmodgen("diff", "--since", "v1", "--callers", "live")
	assert.Regexp(t, `alert.keys.secret: renamed to alert.keys.password\n +live/main.tf:16: breaks`, result.Stdout)
	assert.Equal(t, 2, result.Code)

	replaceIn(library, "sky.json", `"secret"`, `"passphrase"`)
	replaceIn(library, "sky.json", `"port"`, `"listener"`)
	result = library.Tfmodgen("diff", skySchema, "sky.json", "--callers", "live")
	assert.Regexp(t, `no input "secret".\n +blueprints/warning/blueprint.hcl:1: breaks`, result.Stdout)
	assert.Regexp(t, `sidecars.port: removed\n +live/main.tf:14: breaks`, result.Stdout)
	assert.Equal(t, 2, result.Code)
}
