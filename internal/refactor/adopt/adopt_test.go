package adopt

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	folder "tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/walk"
)

const shopSchema = `{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/shop": {"resource_schemas": {
  "shop_box": {"block": {
    "attributes": {
      "id": {"type": "string", "computed": true},
      "name": {"type": "string", "optional": true},
      "tags": {"type": ["map", "string"], "optional": true}},
    "block_types": {"lid": {"nesting_mode": "list", "block": {"attributes": {"name": {"type": "string", "optional": true}}}}}}},
  "shop_crate": {"block": {
    "attributes": {"id": {"type": "string", "computed": true}, "name": {"type": "string", "optional": true}},
    "block_types": {"slat": {"nesting_mode": "list", "block": {"attributes": {
      "name": {"type": "string", "optional": true}, "old": {"type": "string", "optional": true, "deprecated": true}}}}}}},
  "shop_box_seal": {"block": {
    "attributes": {"id": {"type": "string", "computed": true}, "box": {"type": "string", "required": true}, "color": {"type": "string", "optional": true}},
    "block_types": {"wax": {"nesting_mode": "list", "block": {"attributes": {"kind": {"type": "string", "optional": true}, "grams": {"type": "number", "optional": true}}}}}}},
  "shop_box_strap": {"block": {"attributes": {
    "id": {"type": "string", "computed": true}, "box": {"type": "string", "required": true}, "text": {"type": "string", "optional": true},
    "pin": {"type": "string", "optional": true, "sensitive": true}}}},
  "shop_box_label": {"block": {"attributes": {
    "id": {"type": "string", "computed": true}, "box": {"type": "string", "required": true},
    "name": {"type": "string", "required": true}, "text": {"type": "string", "optional": true}}}},
  "shop_bag": {"block": {"attributes": {"id": {"type": "string", "computed": true}, "name": {"type": "string", "optional": true}}}}
}}}}`

// fixture is a working directory, with the schema of the shop provider and the rules in its tfmodgen.hcl.
type fixture struct {
	tree    *refs.Tree
	options Options
}

func newFixture(t testing.TB, files map[string]string) fixture {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile(config.FileName, nil, 0o644))
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
	settings, err := config.Load(config.FileName)
	require.NoError(t, err)
	schemas, err := schema.Read(strings.NewReader(shopSchema), "shop")
	require.NoError(t, err)
	tree, err := refs.Load(t.Context(), []string{"."}, true)
	require.NoError(t, err)
	provider := &model.Provider{Schema: schemas[0], Address: schemas[0].Address, Folder: "shop", Version: "1.0.0"}
	options := Options{Out: "modules", Request: walk.Request{Providers: []*model.Provider{provider}, Rules: settings.Modules}}
	options.Into, err = folder.ReadAll(settings.Blueprints, options.Out)
	require.NoError(t, err)
	return fixture{tree, options}
}

func (f fixture) plan(t testing.TB) *Result {
	selected, err := Select(f.tree, nil, nil)
	require.NoError(t, err)
	result, err := Plan(t.Context(), f.tree, selected, f.options)
	require.NoError(t, err)
	return result
}

// reason gives "" if shop_box.it is adopted.
func (r *Result) reason() refactor.Reason {
	for _, left := range r.Left {
		if left.Address == "shop_box.it" {
			return left.Reason
		}
	}
	return ""
}

// text gives the new text of the files, with its spacing made even.
func (r *Result) text() string {
	var words []string
	for _, change := range r.Changes {
		words = append(words, strings.Fields(string(change.After))...)
	}
	return strings.Join(words, " ")
}

func TestDataSourcesWaitForNoMore(t *testing.T) {
	const (
		bag    = `resource "shop_bag" "up" {}` + "\n"
		box    = `resource "shop_box" "it" { name = shop_bag.up.id }` + "\n"
		alone  = `resource "shop_box" "it" { name = var.name }` + "\n" + `variable "name" {}` + "\n"
		reader = `data "shop_box" "d" { name = shop_box.it.name }` + "\n"
		waiter = "module \"m\" {\nsource = \"./m\"\ndepends_on = [shop_box.it]\n}\n"
	)
	calling := func(arguments string) string { return bag + "module \"m\" {\nsource = \"./m\"\n" + arguments + "\n}" }
	for name, test := range map[string]struct {
		root, child string
		want        refactor.Reason
	}{
		"nothing upstream":         {root: alone + reader},
		"upstream":                 {root: bag + box + reader, want: call.DeferredRead},
		"upstream that it names":   {root: bag + box + `data "shop_box" "d" { name = "${shop_box.it.name}${shop_bag.up.name}" }`},
		"through a local":          {root: bag + box + "locals { n = shop_box.it.name }\n" + `data "shop_box" "d" { name = local.n }`},
		"in a check":               {root: bag + box + "check \"c\" {\n" + reader + "}"},
		"behind the provider":      {root: alone + reader + `resource "other_key" "k" {}` + "\n" + `provider "shop" { key = other_key.k.id }`, want: call.DeferredRead},
		"a call with data":         {root: bag + box + waiter, child: `data "shop_box" "d" {}`, want: call.DeferredRead},
		"a call without":           {root: bag + box + waiter},
		"a constant from a caller": {root: calling(`name = "a"`), child: alone + reader},
		"upstream in a caller":     {root: calling("name = shop_bag.up.id"), child: alone + reader, want: call.DeferredRead},
		"a repeated caller":        {root: calling("name = 1\ncount = 2"), child: alone + reader, want: call.DeferredRead},
	} {
		assert.Equal(t, test.want, newFixture(t, map[string]string{"main.tf": test.root, "m/main.tf": test.child}).plan(t).reason(), name)
	}
}

func TestMarksFromCallers(t *testing.T) {
	for argument, want := range map[string]refactor.Reason{
		`["a"]`: "", `var.open`: "", `[var.secret]`: "", `nonsensitive(var.secret)`: "",
		`var.secret`: call.Sensitive, `split(",", var.secret)`: call.Sensitive, `sensitive(["a"])`: call.Sensitive,
	} {
		assert.Equal(t, want, newFixture(t, map[string]string{
			"main.tf":   "variable \"open\" {}\nvariable \"secret\" { sensitive = true }\nmodule \"m\" {\nsource = \"./m\"\nlids = " + argument + "\n}",
			"m/main.tf": "variable \"lids\" {}\nresource \"shop_box\" \"it\" {\ndynamic \"lid\" {\nfor_each = var.lids\ncontent {}\n}\n}",
		}).plan(t).reason(), argument)
	}
}

func TestValidations(t *testing.T) {
	for tags, want := range map[string]string{
		`{ Owner = var.x }`: "adopted", `merge(var.x, { Owner = 1 })`: "warned", `{ Name = 1 }`: "left",
	} {
		result := newFixture(t, map[string]string{"main.tf": `resource "shop_box" "it" { tags = ` + tags + " }", config.FileName: `
module "shop_box" {
  validation "tags" {
    condition     = contains(keys(var.tags), "Owner")
    error_message = "Who?"
  }
}`}).plan(t)
		assert.Equal(t, want == "left", result.reason() == call.HouseRules, tags)
		assert.Equal(t, want == "warned", len(result.Warnings) > 0, tags)
	}
}

func TestSetRules(t *testing.T) {
	const (
		stamp    = `set = { tags = merge(input, { Team = "a" }) }`
		fallback = `set = { tags = merge({ Team = "a" }, input) }`
		team     = "variable \"team\" {\n%s\n}\nset = { name = var.team }"
	)
	for _, test := range []struct {
		rule, body string
		isAdopted  bool
	}{
		{stamp, `tags = { Team = "a", Name = var.x }`, true},
		{stamp, `tags = merge(var.x, { Team = "a" })`, true},
		{stamp, `tags = local.stamped`, true},
		{stamp, `tags = merge({ Team = "a" }, var.x)`, false},
		{stamp, `tags = { Team = "b" }`, false},
		{stamp, `tags = var.x`, false},
		{stamp, ``, false},
		{fallback, `tags = merge({ Team = "b" }, var.x)`, true},
		{fallback, `tags = { Name = "b" }`, false},
		{`set = { tags = merge(input, {}) }`, `tags = var.x`, false},
		{`set = { name = lower(input) }`, `name = "a"`, true},
		{`set = { name = lower(input) }`, `name = "A"`, false},
		{`set = { name = lower(input) }`, `name = var.x`, false},
		{`set = { name = try(lower(input), null) }`, ``, true},
		{`set = { name = terraform.workspace }`, `name = "default"`, false},
		{`set = { name = sensitive("a") }`, `name = "a"`, false},
		{`set = { name = var.tags.Name }`, "name = \"a\"\ntags = { Name = \"a\" }", true},
		{`set = { name = var.tags.Name }`, "name = \"a\"\ntags = { Name = \"b\" }", false},
		{`set = { "lid.name" = "a" }`, `lid { name = "a" }`, true},
		{`set = { "lid.name" = "a" }`, "lid { name = \"a\" }\nlid {}", false},
		{`set = { "lid.name" = "a" }`, ``, true},
		{`set = { lid = concat(input, [{ name = "a" }]) }`, `lid { name = "a" }`, false},
		{fmt.Sprintf(team, `default = "a"`), `name = "a"`, true},
		{fmt.Sprintf(team, `default = "b"`), `name = "a"`, false},
		{fmt.Sprintf(team, ``), `name = "a"`, false},
		{`only = ["name"]`, `name = "a"`, true},
		{`only = ["name"]`, `tags = {}`, false},
	} {
		result := newFixture(t, map[string]string{
			"main.tf":       "locals { stamped = merge(var.x, { Team = \"a\" }) }\nresource \"shop_box\" \"it\" {\n" + test.body + "\n}",
			config.FileName: "module \"shop_box\" {\n" + test.rule + "\n}",
		}).plan(t)
		assert.Equal(t, map[bool]refactor.Reason{false: call.HouseRules}[test.isAdopted], result.reason(), "%s on %s", test.rule, test.body)
	}
}

func TestReadsWithChosenOutputs(t *testing.T) {
	for read, want := range map[string]string{
		".id": "module.it.id", ".name": "module.it.this.name", ".slat[0].name": "module.it.this.slat[0].name",
		".slat[0].old": "", ".slat[0]": "", ".slat": "", "": "",
	} {
		result := newFixture(t, map[string]string{
			"main.tf":       "resource \"shop_crate\" \"it\" {}\noutput \"o\" { value = shop_crate.it" + read + " }",
			config.FileName: `module "*" { outputs = "read_only" }`,
		}).plan(t)
		if want != "" {
			assert.Contains(t, result.text(), "value = "+want+" }")
		} else if assert.Len(t, result.Left, 1, read) {
			assert.Equal(t, call.NoOutput, result.Left[0].Reason, read)
		}
	}
}

func TestProviderHosts(t *testing.T) {
	const terraform, opentofu = addrs.TerraformRegistry, addrs.OpenTofuRegistry
	for _, test := range []struct {
		own, module, usual string
		want               refactor.Reason
	}{
		{terraform, terraform, opentofu, ""},
		{terraform, "", terraform, ""},
		{"", opentofu, opentofu, ""},
		{terraform, "", opentofu, call.OtherProvider},
		{"", terraform, opentofu, call.OtherProvider},
		{opentofu, terraform, terraform, call.OtherProvider},
	} {
		f := newFixture(t, map[string]string{"main.tf": fmt.Sprintf(
			"terraform {\nrequired_providers {\nshop = { source = %q }\n}\n}\nresource \"shop_box\" \"it\" {}", path.Join(test.own, "hashicorp/shop"))})
		f.options.Request.Providers[0].PublicHost = test.module
		f.options.DefaultRegistry = func() (string, error) { return test.usual, nil }
		assert.Equal(t, test.want, f.plan(t).reason(), test)
	}
}

func TestModuleThatItsProviderRefusesIsNotCalled(t *testing.T) {
	f := newFixture(t, map[string]string{"main.tf": `resource "shop_box" "it" {}`})
	learned := &hints.Type{RefusesUnknown: true, Problem: "no", Planned: f.plan(t).Modules[0].ExampleFingerprint()}
	f.options.Request.Providers[0].Hints = &hints.File{Types: map[string]*hints.Type{hints.Key(schema.Resource, "shop_box"): learned}}
	assert.Equal(t, call.Invalid, f.plan(t).reason())
	learned.Planned = "another module"
	assert.Empty(t, f.plan(t).Left)
}

func TestProviderArgument(t *testing.T) {
	const declared = "terraform {\nrequired_providers {\nshop = {}\n}\n}\n"
	for text, want := range map[string]string{
		`resource "shop_box" "it" { provider = shop }`:            `/shop_box" }`,
		`resource "shop_box" "it" { provider = shop.west }`:       "providers = { shop = shop.west }",
		declared + `resource "shop_box" "it" { provider = shop }`: "providers = { shop = shop }",
	} {
		assert.Contains(t, newFixture(t, map[string]string{"main.tf": text}).plan(t).text(), want)
	}
}

func TestCallNames(t *testing.T) {
	const box = `resource "shop_box" "it" {}` + "\n"
	for others, want := range map[string]string{
		``:                                       "module.it",
		`data "shop_bag" "it" {}`:                "module.it",
		`resource "shop_bag" "it" {}`:            "module.box_it",
		`module "it" {}`:                         "module.box_it",
		"removed { from = module.it }":           "module.box_it",
		"module \"it\" {}\nmodule \"box_it\" {}": "module.shop_box_it",
		"moved {\nfrom = shop_bag.it\nto = module.bag_it.shop_bag.this\n}": "module.box_it",
	} {
		assert.Equal(t, want, newFixture(t, map[string]string{"main.tf": box + others}).plan(t).Adopted[0].Call, others)
	}
}

func TestWithoutKeepsTheOtherNames(t *testing.T) {
	all := newFixture(t, map[string]string{"main.tf": `
resource "shop_box" "it" {}
resource "shop_bag" "it" { name = shop_box.it.id }
`}).plan(t)
	some, err := all.Without(func(a Adopted) *refactor.Refusal {
		return map[string]*refactor.Refusal{"shop_box.it": {Reason: call.Invalid}}[a.Address]
	})
	require.NoError(t, err)
	assert.Equal(t, call.Invalid, some.reason())
	assert.Contains(t, some.text(), `module "bag_it" { source = "./modules/shop/r/shop_bag" name = shop_box.it.id }`)
	assert.Len(t, some.Modules, 1)
	assert.Len(t, all.Adopted, 2)
}

func TestEndedContextStopsThePlan(t *testing.T) {
	f := newFixture(t, map[string]string{"main.tf": `resource "shop_box" "it" {}`})
	selected, _ := Select(f.tree, nil, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Plan(ctx, f.tree, selected, f.options)
	assert.ErrorIs(t, err, context.Canceled)
}
