package adopt

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/config"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/adopt/call"
	"tfmodgen/internal/terraform/refs"
)

// In these files a semicolon is a line break.
const (
	parcel = `variable "owner" { type = string };` +
		`resource "shop_box" "this" {;name = "${var.owner}-${var.name}";tags = merge(var.tags, { Owner = var.owner });};` +
		`resource "shop_box_seal" "seal" {;box = shop_box.this.id;wax { kind = "red" };};` +
		`resource "shop_box_strap" "strap" {;count = var.strap == null ? 0 : 1;box = shop_box.this.id;};` +
		`resource "shop_box_label" "labels" {;for_each = var.labels;box = shop_box.this.id;name = coalesce(each.value.name, each.key);};`
	box    = `resource "shop_box" "it" {;name = "a-b-c";tags = { Owner = "a" };};`
	seal   = `resource "shop_box_seal" "it" {;box = shop_box.it.id;wax { kind = "red" };};`
	sealed = box + seal
	strap  = `resource "shop_box_strap" "s" { box = shop_box.it.id };`
	label  = `resource "shop_box_label" "l" {;box = shop_box.it.id;name = "top";};`
	each   = `resource "shop_box" "it" {;for_each = toset(["x"]);name = "a-${each.key}";tags = { Owner = "a" };};`
)

func intoFixture(t testing.TB, blueprint, rules, code string) fixture {
	lines := strings.NewReplacer(";", "\n").Replace
	return newFixture(t, map[string]string{
		config.FileName: lines(cmp.Or(rules, `blueprint "parcel" {}`)), "blueprints/parcel/main.tf": lines(cmp.Or(blueprint, parcel)), "main.tf": lines(code),
	})
}

func TestGroupsBecomeCalls(t *testing.T) {
	for name, test := range map[string]struct {
		blueprint, settings, rules, code string
		want                             []string
	}{
		"inputs from a template and a merge": {code: sealed, want: []string{
			`module "it" { source = "./modules/parcel" owner = "a" name = "b-c" }`, `from = shop_box_seal.it to = module.it.shop_box_seal.seal }`,
		}},
		"expressions": {
			code: `variable "team" {};resource "shop_box" "it" {;name = "${var.team}-logs";tags = merge(var.team, { Tier = 1, Owner = var.team });};` + seal,
			want: []string{`owner = var.team name = "logs" tags = merge(var.team, { Tier = 1 })`},
		},
		"an opened block": {
			code: box + `resource "shop_box_seal" "it" {;box = shop_box.it.id;color = "x";wax {;kind = "red";grams = 2;};};`,
			want: []string{`seal = { color = "x" wax = { grams = 2 } }`},
		},
		"through a local":    {code: box + `locals { id = shop_box.it.id };` + strings.Replace(seal, "shop_box.it.id", "local.id", 1), want: []string{`id = module.it.id`, `shop_box_seal.seal`}},
		"an optional member": {code: sealed + strap, want: []string{`strap = {}`, `to = module.it.shop_box_strap.strap[0]`}},
		"a conditional member": {
			code: sealed + `variable "on" {};resource "shop_box_strap" "s" {;count = var.on ? 1 : 0;box = shop_box.it.id;};output "o" { value = [shop_box_strap.s[0].id, shop_box_strap.s[*].id] }`,
			want: []string{`strap = var.on ? {} : null`, `to = module.it.shop_box_strap.strap }`, `[module.it.strap.id, (module.it.strap[*])[*].id]`},
		},
		"map entries": {
			code: sealed + label + `variable "n" {};resource "shop_box_label" "it_side" {;box = shop_box.it.id;name = "n-${var.n}";};output "o" { value = shop_box_label.l.id }`,
			want: []string{`labels = { top = {} side = { name = "n-${var.n}" } }`, `to = module.it.shop_box_label.labels["top"]`, `module.it.labels["top"].id`},
		},
		"a member with for_each": {
			code: sealed + `variable "m" {};resource "shop_box_label" "l" {;for_each = var.m;box = shop_box.it.id;name = each.key;text = each.value;};`,
			want: []string{`labels = { for key, value in var.m : key => {`, `text = value`, `from = shop_box_label.l to = module.it.shop_box_label.labels }`},
		},
		"for_each on the group": {
			code: each + `resource "shop_box_seal" "it" {;for_each = shop_box.it;box = each.value.id;color = each.key;wax { kind = "red" };};output "o" { value = shop_box_seal.it["x"].id }`,
			want: []string{`for_each = toset(["x"])`, `name = each.key`, `color = each.key`, `to = module.it["x"].shop_box_seal.seal`, `module.it["x"].seal.id`},
		},
		"count on the group": {
			code: strings.Replace(box, "{;", "{;count = 2;", 1) + `resource "shop_box_seal" "it" {;count = length(shop_box.it);box = shop_box.it[count.index].id;wax { kind = "red" };};`,
			want: []string{`count = 2`, `from = shop_box_seal.it[1] to = module.it[1].shop_box_seal.seal`},
		},
		"a member reads the primary": {code: sealed + strings.Replace(strap, "{ box = shop_box.it.id }", "{;box = shop_box.it.id;text = shop_box.it.id;}", 1), want: []string{`strap = { text = module.it.id }`}},
		"depends_on": {
			code: box + `resource "shop_bag" "up" {};` + strings.Replace(seal, "{;", "{;depends_on = [shop_box.it, shop_bag.up];", 1) + `resource "shop_bag" "down" { depends_on = [shop_box.it, shop_box_seal.it] }`,
			want: []string{`depends_on = [module.up]`, `depends_on = [module.it]`},
		},
		"a provider":   {code: strings.ReplaceAll(sealed, `"it" {;`, `"it" {;provider = shop.west;`), want: []string{`providers = { shop = shop.west }`}},
		"an import":    {code: sealed + label + `import {;to = shop_box_label.l;id = 1;}`, want: []string{`to = module.it.shop_box_label.labels["top"] id = 1`}},
		"comments":     {code: box + `# above;resource "shop_box_seal" "it" {;box = shop_box.it.id # wire;wax { kind = "red" };} # after;`, want: []string{"# above", "# wire", "# after"}},
		"a house rule": {rules: `module "shop_box" {;variable "site" { type = string };set = { tags = merge(input, { Site = var.site }) };}`, code: strings.Replace(sealed, `"a" }`, `"a", Site = "s" }`, 1), want: []string{`site = "s"`, `name = "b-c" }`}},
		"a rule that adds to a name": {
			rules: `module "shop_box_strap" { set = { text = input == null ? null : "old-${input}" } }`,
			code:  sealed + `resource "shop_box_strap" "s" {;box = shop_box.it.id;text = "old-rope";}`, want: []string{`strap = { text = "rope" }`},
		},
		"a flag": {
			blueprint: `variable "tied" { default = true };resource "shop_box" "this" {};resource "shop_box_strap" "strap" {;count = var.tied ? 1 : 0;box = shop_box.this.id;}`,
			code:      box, want: []string{`tied = false`},
		},
		"no wire but a shared input": {
			blueprint: `resource "shop_box" "this" {};resource "shop_bag" "bag" { name = "${var.name}-bag" }`,
			code:      box + `resource "shop_bag" "other" { name = "z-bag" };resource "shop_bag" "mine" { name = "a-b-c-bag" }`,
			want:      []string{`from = shop_bag.mine to = module.it.shop_bag.bag`, `to = module.other.shop_bag.this`},
		},
		"dynamic blocks": {
			blueprint: `resource "shop_box" "this" {;dynamic "lid" {;for_each = shop_bag.bags;content { name = lid.value.id };};};resource "shop_bag" "bags" { for_each = var.bags }`,
			code:      `resource "shop_box" "it" {;lid { name = shop_bag.a.id };lid { name = shop_bag.b.id };};resource "shop_bag" "a" {};resource "shop_bag" "b" {}`,
			want:      []string{`bags = { a = {} b = {} }`},
		},
		"a parent that is named and not read": {
			blueprint: `resource "shop_box" "this" {};resource "shop_box_seal" "seal" { box = shop_box.this.name }`,
			code:      `resource "shop_box" "it" { name = "a" };resource "shop_box_seal" "x" { box = "b" };resource "shop_box_seal" "y" { box = "a" }`,
			want:      []string{`from = shop_box_seal.y to = module.it.shop_box_seal.seal`},
		},
		"a declared map": {
			blueprint: `variable "texts" {;type = map(string);default = {};};resource "shop_box" "this" {};` +
				`resource "shop_box_strap" "straps" {;for_each = var.texts;box = shop_box.this.id;text = each.value;}`,
			code: box + `resource "shop_box" "bare" {};resource "shop_box_strap" "s" {;box = shop_box.it.id;text = "x";}`,
			want: []string{`texts = { s = "x" }`, `module "bare" { source = "./modules/parcel" }`, `straps["s"]`},
		},
		"a declared set": {
			blueprint: `variable "texts" { type = set(string) };resource "shop_box" "this" {};` +
				`resource "shop_box_strap" "straps" {;for_each = var.texts;box = shop_box.this.id;text = each.value;}`,
			code: box + `resource "shop_box_strap" "s" {;box = shop_box.it.id;text = "x";}`,
			want: []string{`texts = ["x"]`, `straps["x"]`},
		},
		"a key for an id": {
			blueprint: `resource "shop_box" "this" {};resource "shop_box_seal" "seals" {;for_each = var.seals;box = shop_box.this.id;};` +
				`resource "shop_box_strap" "straps" {;for_each = var.straps;box = shop_box_seal.seals[each.value.box].id;}`,
			code: box + `resource "shop_box_seal" "wax" { box = shop_box.it.id };resource "shop_box_strap" "s" { box = shop_box_seal.wax.id }`,
			want: []string{`straps = { s = { box = "wax" } }`},
		},
		"moved inputs": {
			blueprint: parcel, settings: `input "color" { from = "seal.color" };input "seal.grams" { from = "seal.wax.grams" }`,
			code: box + `resource "shop_bag" "b" {};resource "shop_box_seal" "it" {;box = shop_box.it.id;color = shop_bag.b.id;wax {;kind = "red";grams = 2;};};`,
			want: []string{`color = module.b.id seal = { grams = 2 }`},
		},
		"an added key": {
			blueprint: `resource "shop_box" "this" {};resource "shop_box_strap" "straps" {;for_each = var.straps;box = shop_box.this.id;text = "to-${each.value.city}";}`,
			settings:  `input "straps.city" { type = string }`,
			code:      box + `resource "shop_box_strap" "s" {;box = shop_box.it.id;text = "to-rome";}`, want: []string{`s = { city = "rome" }`},
		},
		"further blocks": {
			blueprint: `resource "shop_box" "this" {;lid { name = "a" };lid { name = "b" };}`, settings: `input "more" { adds = "lid" }`,
			code: `resource "shop_box" "it" {;lid { name = "a" };lid { name = "b" };lid { name = "c" };}`, want: []string{`more = [{ name = "c" }]`},
		},
		"an opened block that may be missing": {
			blueprint: `resource "shop_box" "this" {};resource "shop_box_seal" "seals" {;for_each = var.seals;box = shop_box.this.id;` +
				`dynamic "wax" {;for_each = each.value.color == null ? [] : ["red"];content { kind = wax.value };};}`,
			settings: `open = ["shop_box_seal.seals.wax"]`,
			code: box + `resource "shop_box_seal" "a" { box = shop_box.it.id };` +
				`resource "shop_box_seal" "b" {;box = shop_box.it.id;color = "x";wax {;kind = "red";grams = 2;};}`,
			want: []string{`seals = { a = {} b = { color = "x" wax = { grams = 2 } } }`},
		},
		"a choice between two uses of an input": {
			blueprint: `variable "plain" { default = false };resource "shop_box" "this" { name = var.plain ? var.name : coalesce(var.name, "x") }`,
			code:      `resource "shop_bag" "b" {};resource "shop_box" "it" { name = shop_bag.b.id }`, want: []string{`parcel" name = module.b.id`},
		},
		"a shared input": {
			blueprint: `resource "shop_box" "this" {};resource "shop_box" "inner" { name = shop_box.this.id }`, settings: `share = ["tags"]`,
			code: `variable "t" { type = map(string) };resource "shop_box" "it" { tags = var.t };resource "shop_box" "in" {;name = shop_box.it.id;tags = var.t;}`,
			want: []string{`tags = var.t } moved`, `to = module.it.shop_box.inner`},
		},
		"a primary with a count": {
			blueprint: `variable "on" { default = true };resource "shop_box" "this" { count = var.on ? 1 : 0 }`,
			code:      box, want: []string{`to = module.it.shop_box.this[0]`},
		},
		"a terraform_data": {
			blueprint: `resource "shop_box" "this" {};resource "terraform_data" "mark" { input = shop_box.this.id }`,
			code:      box + `resource "terraform_data" "t" { input = shop_box.it.id }`, want: []string{`to = module.it.terraform_data.mark`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := intoFixture(t, test.blueprint, `blueprint "parcel" {;`+test.settings+`;};`+test.rules, test.code).plan(t)
			require.Empty(t, result.NotGrouped)
			assert.Empty(t, result.Differences)
			for _, want := range test.want {
				assert.Contains(t, result.text(), want)
			}
		})
	}
}

func TestWhatDoesNotFit(t *testing.T) {
	const (
		taken   = "taken"
		refused = "refused"
	)
	for name, test := range map[string]struct {
		code, why string
		reason    refactor.Reason
		// allowed is the outcome with AllowChanges.
		allowed string
	}{
		"a missing companion":   {box, "it has no shop_box_seal", call.Differs, taken},
		"another box's":         {box + `resource "shop_bag" "b" {};` + strings.Replace(seal, "shop_box.it", "shop_bag.b", 1), "it has no shop_box_seal", call.Differs, taken},
		"another value":         {box + strings.Replace(seal, "red", "blue", 1), `shop_box_seal.it does not fit (the blueprint would or might change "wax.kind"`, call.Differs, taken},
		"a missing block":       {box + strings.Replace(seal, `wax { kind = "red" };`, "", 1), `it has no "wax" block`, call.Differs, taken},
		"a block too many":      {box + strings.Replace(seal, "wax {", "wax {};wax {", 1), `always makes one "wax" block`, call.Differs, refused},
		"an ambiguous input":    {`resource "shop_box" "it" { name = "a-b-c" };` + seal, `"name"`, call.Differs, refused},
		"a missing tag":         {`resource "shop_box" "it" { name = "a-b" };` + seal, `it does not set "tags"`, call.Differs, taken},
		"a lifecycle":           {box + strings.Replace(seal, "{;", "{;lifecycle { prevent_destroy = true };", 1), "prevent_destroy", call.Lifecycle, refused},
		"two providers":         {box + strings.Replace(seal, "{;", "{;provider = shop.west;", 1), "shop.west", call.OtherProvider, refused},
		"a cycle by depends_on": {box + `resource "shop_bag" "b" { name = shop_box.it.id };` + strings.Replace(seal, "{;", "{;depends_on = [shop_bag.b];", 1), "shop_bag.b", call.Cycle, refused},
		"a cycle in a map":      {sealed + label + `resource "shop_box_label" "k" {;box = shop_box.it.id;name = shop_box_label.l.id;};`, `the input "labels"`, call.Cycle, refused},
		"a cycle by for_each": {
			each + `resource "shop_box_seal" "it" {;for_each = shop_box.it;box = each.value.id;color = each.value.name;wax { kind = "red" };};`, `the input "seal"`, call.Cycle, refused,
		},
		"a data source would not wait": {sealed + `data "shop_box" "d" { name = shop_box.it.name }`, "data.shop_box.d", call.DeferredRead, refused},
	} {
		t.Run(name, func(t *testing.T) {
			f := intoFixture(t, "", "", test.code)
			result := f.plan(t)
			require.Len(t, result.NotGrouped, 1)
			assert.Equal(t, test.reason, result.NotGrouped[0].Reason)
			assert.Contains(t, result.NotGrouped[0].Detail, test.why)
			assert.NotContains(t, result.text(), "modules/parcel")
			assert.Empty(t, result.reason(), "the plain module takes it")

			f.options.AllowChanges = true
			result = f.plan(t)
			assert.Equal(t, test.allowed == taken, strings.Contains(result.text(), "modules/parcel"), result.NotGrouped)
			assert.Equal(t, test.allowed == taken, len(result.Differences) > 0)
		})
	}
}

func TestAnOptionalMemberThatDoesNotFitGoesToItsPlainModule(t *testing.T) {
	result := intoFixture(t, "", "", sealed+`resource "shop_box_strap" "s" {;box = shop_box.it.id;count = 3;}`).plan(t)
	assert.Contains(t, result.text(), `source = "./modules/parcel"`)
	assert.Contains(t, result.text(), `source = "./modules/shop/r/shop_box_strap"`)
}

func TestInputsThatWouldBeConvertedDoNotFit(t *testing.T) {
	for _, test := range []struct {
		ty, written, code string
		fits              bool
	}{
		{"number", `"web${var.n}"`, `"web${format("%02d", var.v)}"`, false},
		{"number", `"web${var.n}"`, `"web00"`, false},
		{"number", `"web${var.n}"`, `"web7"`, true},
		{"number", `var.n`, `var.text`, false},
		{"string", `"web${var.n}"`, `"web${var.v}"`, true},
		{"string", `jsonencode(var.n)`, `jsonencode(var.v)`, false},
		{"string", `jsonencode(var.n)`, `jsonencode(var.text)`, true},
		{"set(string)", `join(",", var.n)`, `join(",", var.v)`, false},
		{"set(string)", `join(",", var.n)`, `join(",", ["b", "a"])`, false},
		{"list(any)", `jsonencode(var.n)`, `jsonencode([1, var.text])`, false},
		{"object({ a = string })", `jsonencode(var.n)`, `jsonencode({ a = var.text, b = 1 })`, false},
		{"string", `"${var.n}-${var.n}"`, `"${uuid()}-${uuid()}"`, false},
	} {
		blueprint := `variable "n" { type = ` + test.ty + ` };resource "shop_box" "this" { name = ` + test.written + ` }`
		code := `variable "v" {};variable "text" { type = string };resource "shop_box" "it" { name = ` + test.code + ` }`
		assert.Equal(t, test.fits, intoFixture(t, blueprint, "", code).plan(t).NotGrouped == nil, test)
	}
}

func TestOpenedBlocksMustAgree(t *testing.T) {
	const (
		blueprint = `resource "shop_box" "this" {};resource "shop_box_seal" "seal" {;box = shop_box.this.id;` +
			`dynamic "wax" {;for_each = ["a", "b"];content { kind = wax.value };};}`
		settings = `blueprint "parcel" { open = ["shop_box_seal.seal.wax"] }`
	)
	for second, fits := range map[string]bool{`kind = "b";grams = 1`: true, `kind = "b";grams = 2`: false, `kind = "c";grams = 1`: false} {
		code := box + `resource "shop_box_seal" "s" {;box = shop_box.it.id;wax {;kind = "a";grams = 1;};wax {;` + second + `;};}`
		assert.Equal(t, fits, intoFixture(t, blueprint, settings, code).plan(t).NotGrouped == nil, second)
	}
}

func TestStatesShowWhatIsEqual(t *testing.T) {
	const (
		settings = `blueprint "parcel" { defaults = { "seal.wax.grams" = 5 } }`
		code     = box + `resource "shop_box_seal" "it" {;box = shop_box.it.name;wax { kind = "red" };};`
		state    = `{"version": 4, "resources": [
			{"mode": "managed", "type": "shop_box", "name": "it", "instances": [{"attributes": {"id": %q, "name": "a-b-c"}}]},
			{"mode": "managed", "type": "shop_box_seal", "name": "it", "instances": [{"attributes": {"wax": [{"grams": %d}]}}]}]}`
	)
	for _, test := range []struct {
		id    string
		grams int
		want  string
	}{
		{"a-b-c", 5, `name = "b-c" } moved`},
		{"a-b-c", 0, `seal = { wax = { grams = 0 } }`},
		{"other", 5, `shop/r/shop_box_seal`},
	} {
		f := intoFixture(t, "", settings, code)
		given, err := refs.ParseState(fmt.Appendf(nil, state, test.id, test.grams))
		require.NoError(t, err)
		f.tree.States.Given = []refs.State{given}
		assert.Contains(t, f.plan(t).text(), test.want)
	}
}

func TestCallsOfOtherBlueprints(t *testing.T) {
	const optional = `variable "n" { default = 0 };resource "shop_bag" "this" { count = var.n }`
	for _, test := range []struct{ called, call, code, why string }{
		{called: optional},
		{called: optional, call: "n = 1", why: "would add what its module.bag makes"},
		{called: `resource "shop_bag" "this" {}`, call: "count = var.bag == null ? 0 : 1"},
		{called: `resource "shop_bag" "this" {}`, code: `resource "shop_bag" "b" { name = shop_box.it.id }`, why: "a second shop_bag"},
	} {
		lines := strings.NewReplacer(";", "\n").Replace
		f := newFixture(t, map[string]string{
			config.FileName: lines(`blueprint "parcel" {};blueprint "bag" {}`), "main.tf": lines(box + test.code),
			"blueprints/bag/main.tf":    lines(test.called),
			"blueprints/parcel/main.tf": lines(`resource "shop_box" "this" {};module "bag" {;source = "../bag";` + test.call + `;}`),
		})
		f.options.Into = f.options.Into[:1]
		if misses := f.plan(t).NotGrouped; test.why == "" {
			assert.Empty(t, misses, test)
		} else if assert.Len(t, misses, 1, test) {
			assert.Contains(t, misses[0].Detail, test.why)
		}
	}
}

func TestAnExcludedCompanionIsNotMadeAgain(t *testing.T) {
	f := intoFixture(t, "", "", sealed)
	globs, err := config.ParseGlobs([]string{"shop_box_seal.*"})
	require.NoError(t, err)
	f.options.Exclude, f.options.AllowChanges = globs, true
	result := f.plan(t)
	require.Len(t, result.NotGrouped, 1)
	assert.Equal(t, call.Excluded, result.NotGrouped[0].Reason)
}

func TestAllowedChangesOfHouseRules(t *testing.T) {
	f := newFixture(t, map[string]string{
		config.FileName: "module \"shop_box\" {\nfixed = { name = \"n\" }\nset = { tags = merge(input, { A = 1 }) }\nlifecycle { prevent_destroy = true }\n}",
		"main.tf":       `resource "shop_box" "it" { name = "other" }`,
	})
	assert.NotEmpty(t, f.plan(t).reason())
	f.options.AllowChanges = true
	result := f.plan(t)
	require.Len(t, result.Differences, 3)
	assert.True(t, result.Adopted[0].MayChange)
}
