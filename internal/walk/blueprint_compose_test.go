package walk

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// dated holds what a member's variable and output must leave out.
const dated = `
variable "release" { const = true }
variable "legacy" {
  default    = "x"
  deprecated = "Gone soon."
}
output "legacy" {
  value      = 1
  deprecated = "Gone soon."
}`

// buildCaller makes the module of the blueprint "b", in a library that also has "user", "store" and "old".
func buildCaller(t *testing.T, settings, code string) (*model.Module, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"user/main.tf":    resource("user.this"),
		"store/main.tf":   resource("bucket.this") + `module "owner" { source = "../user" }`,
		"old/main.tf":     resource("user.this", "password = null", "token_wo = null") + dated,
		"b/main.tf":       code,
		"b/blueprint.hcl": settings,
	} {
		path := filepath.Join(dir, config.BlueprintsFolder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text+"\n"), 0o644))
	}
	blocks := "blueprint \"b\" {}\nblueprint \"store\" {}\nblueprint \"user\" {}\nblueprint \"old\" {}\n"
	parsed, err := config.Parse([]byte(blocks), filepath.Join(dir, config.FileName))
	require.NoError(t, err)
	folders, err := blueprint.ReadAll(parsed.Blueprints, filepath.Join(dir, "modules"))
	if err != nil {
		return nil, err
	}
	schemas, err := schema.ReadFile("testdata/acme.json")
	require.NoError(t, err)
	providers := []*model.Provider{{Schema: schemas[0], Address: schemas[0].Address, Folder: "acme", Version: "1.0.0"}}
	_, refusals := FitBlueprint(folders[0], providers, nil)
	module, err := BuildBlueprint(folders[0], providers, nil)
	require.Equal(t, err != nil, refusals.HasErrors(), "%v; %v", err, refusals)
	return module, err
}

func call(label, blueprint, arguments string) string {
	return "module \"" + label + "\" {\nsource = \"../" + blueprint + "\"\n" + arguments + "\n}\n"
}

func TestInputsOfComposedBlueprints(t *testing.T) {
	const rest = "log{prefix}= "
	lock := resource("bucket_lock.lock", wired, `rule { mode = "a" }`)
	for _, c := range []struct{ name, settings, code, want string }{
		{
			name: "a call", code: closed + call("admin", "user", ""),
			want: "admin_write_only{token_wo}(ephemeral) admin{password}= log{prefix}=",
		},
		{
			name: "a call of a caller", code: closed + call("stores", "store", "for_each = var.stores\nname = each.key"),
			want: rest + "stores<log{prefix target!} owner{password}= tags>= stores_write_only<owner{token_wo}>(ephemeral)",
		},
		{
			name: "a call that writes all", code: closed + call("admin", "user", "password = null\ntoken_wo = null"),
			want: "log{prefix}=",
		},
		{
			name: "a hidden input", code: closed, want: "key log{prefix}=",
			settings: `expose = ["key"]` + "\n" + `input "key" { from = "id" }`,
		},
		{name: "constant and deprecated inputs", code: closed + call("m", "old", "release = 1"), want: "log{prefix}="},
		{
			name: "secrecy moves too", code: closed + resource("user.user"),
			settings: `input "secret" { from = "user.password" }` + "\n" + `input "token" { from = "user.token_wo" }`,
			want:     rest + "secret(sensitive) token(ephemeral)",
		},
		{
			name: "the name of a written argument", settings: `input "name" { from = "log.prefix" }`, code: closed,
			want: "name",
		},
		{
			name: "further blocks", settings: `input "lock.rules" { adds = "lock.rule" }`, code: closed + lock,
			want: "lock{days rules[mode! note]= rule{note}=}= log{prefix}=",
		},
		{
			name: "only keeps what has an input block", code: closed + lock,
			settings: "only = []\n" + `input "lock.days" { default = 1 }`, want: "lock{days=}=",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			module, err := buildCaller(t, c.settings, c.code)
			require.NoError(t, err)
			assert.Equal(t, c.want, inputsOf(module))
		})
	}
}

func TestSecretsPassThroughCalls(t *testing.T) {
	secret := "variable \"secret\" { sensitive = true }\n"
	module, err := buildCaller(t, `outputs = "all"`,
		secret+resource("bucket.this", "name = module.inner.arn")+call("inner", "store", "name = var.secret"))
	require.NoError(t, err)
	var sensitive []string
	for _, output := range module.Outputs {
		if output.Sensitive {
			sensitive = append(sensitive, output.Name)
		}
	}
	assert.Equal(t, []string{"inner", "name"}, sensitive)
	assert.Equal(t, "1.11", module.RequiredVersion)
}

func TestACallsOutputLeavesOutWhatIsDeprecated(t *testing.T) {
	module, err := buildCaller(t, "", closed+call("m", "old", "release = 1"))
	require.NoError(t, err)
	results := module.Blueprint.Calls[0].Results
	assert.NotEmpty(t, results)
	assert.False(t, slices.ContainsFunc(results, func(o *model.Output) bool { return o.Name == "legacy" }))
}

func TestBadComposition(t *testing.T) {
	open, many := resource("bucket.this"), resource("group.teams", "for_each = var.teams")
	const first = "blueprint.hcl:1: "
	for _, c := range []struct{ settings, code, start, hint string }{
		{"", closed + call("m", "usr", ""), "main.tf:7: Unknown blueprint", `"user"`},
		{"", closed + call("m", "old", ""), "main.tf:6: Missing argument", "release"},
		{"", closed + call("m", "b", ""), "main.tf:7: Cycle of blueprints", "b calls b"},
		{"", closed + call("m", "user", "pasword = 1"), "main.tf:8: Unknown argument", `"password"`},
		{"", closed + call("m", "user", "") + `output "o" { value = module.m.di }`, "main.tf:10: Unknown attribute", "di"},
		{`open = ["acme_bucket.this"]`, closed, first + "Nothing to open", "data.TYPE.LABEL"},
		{`open = ["acme_bucket.this.log"]`, closed, first + "Nothing to open", "more than once"},
		{`input "a" { from = "log.prefx" }`, closed, first + "Unknown path", "prefix"},
		{`input "lgo.a" { type = string }`, closed, first + "Unknown path", "lgo"},
		{`input "a" { description = "A." }`, closed, first + "Unknown path", `"a"`},
		{`input "a" { type = string }`, closed, first + "Type of a top-level input", "variable block"},
		{`input "teams.a" { type = list(any) }`, closed + many, first + "Type not supported", "any"},
		{`input "tags" { from = "name" }`, open, first + "Clash of names", "taken"},
		{`input "teams.tags" { type = string }`, open + many, first + "Clash of names", "already has"},
		{`input "a" { from = "teams.tags" }`, open + many, first + "Input crosses a list", "teams"},
		{`input "a" { from = "teams" }`, open + many, first + "Not an argument", "member"},
		{`input "a" { from = "log.prefix" }`, open, first + "Input in an optional block", "Write that block"},
		{`input "log.a" { from = "log" }`, open, first + "Input inside itself", "itself"},
		{`input "a" { from = "name" }`, closed, first + "Not an input", "does not read var.a"},
		{`input "a" { from = "name" }`, resource("bucket.this", "tags = { a = var.name }"), "main.tf:2: Not an input", "var.a"},
		{`hide = ["tags"]` + "\n" + `input "a" { from = "tags" }`, open, first + "Input was moved", `"a"`},
		{`input "a" { from = "id" }`, open, first + "Not an input", `add "a" to expose`},
		{`input "a" { adds = "log" }`, open, first + "No block to add to", "from"},
		{`input "a" { adds = "log" }`, closed, first + "No room for more blocks", "only one"},
		{`input "tags" { default = 1 }`, open, first + "Invalid value", "map of string"},
	} {
		t.Run(c.start, func(t *testing.T) {
			_, err := buildCaller(t, c.settings, c.code)
			assertError(t, err, c.start, c.hint)
		})
	}
}
