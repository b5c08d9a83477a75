package imports

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfcli"
)

func text(name string, role model.Role) *model.Field {
	return &model.Field{Name: name, Role: role, Type: cty.String}
}

// testFields are sorted by name.
var testFields = []*model.Field{
	text("box", model.Optional),
	{Name: "lid", Role: model.Optional, Syntax: model.Block, Nesting: model.List, Shape: model.List, Fields: []*model.Field{
		text("color", model.Optional),
	}},
	text("name", model.Required),
	{Name: "pin", Role: model.Optional, Type: cty.String, Sensitive: true},
	{Name: "rule", Role: model.Optional, Syntax: model.NestedAttribute, Nesting: model.List, Shape: model.List, Fields: []*model.Field{
		text("from", model.Optional), text("to", model.Optional),
	}},
	{Name: "tags_all", Role: model.Optional, Type: cty.Map(cty.String), Computed: true},
	{Name: "wait", Role: model.Optional, Type: cty.Bool},
	{Name: "zone", Role: model.Optional, Type: cty.String, Computed: true},
	{Name: "zone_id", Role: model.Optional, Type: cty.String, Computed: true},
}

// newObject takes a body in which a semicolon is a line break.
func newObject(t *testing.T, address, body string) *object {
	typeName, name, _ := strings.Cut(address, ".")
	code := `resource "` + typeName + `" "` + name + `" {;` + body + `;}`
	o := &object{address: address, choices: map[*item]choice{}, secrets: map[*item]*secret{}}
	o.resource = resourcesIn(&refs.Module{Dir: &load.Dir{}}, []byte(strings.ReplaceAll(code, ";", "\n")))[address]
	require.NotNil(t, o.resource)
	o.start(testFields)
	return o
}

func bodyOf(o *object) string {
	var body strings.Builder
	o.write(&body, o.top)
	return strings.Join(strings.Fields(edit.Format(body.String())), " ")
}

func changeOf(t *testing.T, action, before, after string) *tfcli.Change {
	change := &tfcli.Change{}
	require.NoError(t, json.Unmarshal([]byte(`{"actions": [`+action+`], "before": `+before+`, "after": `+after+`}`), change))
	return change
}

func TestWhatSaysNothingGoesFirst(t *testing.T) {
	for body, want := range map[string]string{
		`zone = null;name = "";tags_all = { a = "b" };wait = false`: `name = ""`,
		`lid {;color = "";};zone = "a"`:                             `zone = "a" lid {}`,
		`rule = [{ from = "a", to = null }]`:                        `rule = [ { from = "a" }, ]`,
		`box = var.box;depends_on = []`:                             `depends_on = [] box = var.box`,
	} {
		assert.Equal(t, want, bodyOf(newObject(t, "shop_bag.a", body)))
	}
}

func TestErrorsAreMended(t *testing.T) {
	const body = `box = "";pin = null;zone = "a";zone_id = "1"`
	for messages, want := range map[string]string{
		`"zone": conflicts with zone_id|"zone_id": conflicts with zone`: `zone = "a"`,
		`The argument "box" is required`:                                `box = "" zone = "a" zone_id = "1"`,
		"one of `pin,pin_wo` must be specified":                         `pin = var. zone = "a" zone_id = "1"`,
		`the moon is full`:                                              ``,
	} {
		var diags []tfcli.Diagnostic
		for message := range strings.SplitSeq(messages, "|") {
			diags = append(diags, tfcli.Diagnostic{Summary: message})
		}
		if o := newObject(t, "shop_bag.a", body); assert.Equal(t, want != "", o.mend(diags), messages) && want != "" {
			assert.Equal(t, want, bodyOf(o))
		}
	}
}

func TestPlansDecideWhatStays(t *testing.T) {
	const values = `{"box": "big", "lid": [{"color": "red"}], "pin": "1234"}`
	o := newObject(t, "shop_bag.a", `box = "big";pin = null;wait = null;lid { color = "red" }`)
	o.values = valueOf(json.RawMessage(values))
	for _, trial := range []struct{ action, after, want string }{
		{`"no-op"`, values, `box = "big" pin = var. lid { color = "red" }`},
		{`"update"`, strings.Replace(values, "{", `{"wait": true,`, 1), `box = "big" pin = var. wait = false lid { color = "red" }`},
		{`"no-op"`, values, `pin = var. wait = false lid {}`},
		{`"update"`, strings.Replace(values, "big", "small", 1), `box = "big" pin = var. wait = false lid {}`},
		{`"no-op"`, values, `box = "big" pin = var. wait = false`},
		{`"update"`, `{"box": "big", "lid": [], "pin": "1234"}`, `box = "big" pin = var. wait = false lid {}`},
	} {
		o.learn(changeOf(t, trial.action, values, trial.after), false)
		require.Nil(t, o.refusal)
		require.Equal(t, trial.want, bodyOf(o))
	}
	s := &session{result: &Result{objects: []*object{o}}}
	assert.Equal(t, "bad pin (sensitive)", s.quote(tfcli.Diagnostic{Summary: "bad pin 1234"}))
}

func TestWhatAnotherResourceManagesGoes(t *testing.T) {
	for companion, want := range map[string]string{"shop_bag_zone.b": ``, "shop_box.b": `zone = jsonencode({ a = 1 })`} {
		bag, other := newObject(t, "shop_bag.a", `zone = jsonencode({ a = 1 })`), newObject(t, companion, `box = "bag-12345678"`)
		bag.values = valueOf(map[string]string{"id": "bag-12345678"})
		link([]*object{bag, other})
		bag.advance()
		assert.Equal(t, want, bodyOf(bag))
	}
}

func TestOnlyAnUpdateCanBeAllowed(t *testing.T) {
	for _, test := range []struct {
		action          string
		allows, isTaken bool
	}{{`"update"`, false, false}, {`"update"`, true, true}, {`"delete", "create"`, true, false}} {
		o := newObject(t, "shop_bag.a", `box = null`)
		o.learn(changeOf(t, test.action, `{"box": null}`, `{"box": "big"}`), test.allows)
		assert.Equal(t, test.isTaken, o.refusal == nil, test)
	}
}

func TestLiteralsBecomeReferences(t *testing.T) {
	for body, want := range map[string]string{
		`box = "web"`:           `box = shop_box_v1.a.name`,
		`zone = "web"`:          `zone = "web"`,
		`zone = "box-12345678"`: `zone = shop_box_v1.a.id`,
		`zone = jsonencode({ "box-12345678" = ["box-12345678"] })`: `zone = jsonencode({ "box-12345678" = [shop_box_v1.a.id] })`,
		`zone = "bag-12345678"`: `zone = "bag-12345678"`,
	} {
		box, bag := newObject(t, "shop_box_v1.a", `name = "web"`), newObject(t, "shop_bag.b", body)
		box.values = valueOf(map[string]string{"id": "box-12345678", "name": "web"})
		bag.values = valueOf(map[string]string{"id": "bag-12345678"})
		link([]*object{box, bag})
		assert.Equal(t, want, bodyOf(bag))
	}
	a, b := newObject(t, "shop_bag.a", `zone = "bag-bbbbbbbb"`), newObject(t, "shop_bag.b", `zone = "bag-aaaaaaaa"`)
	a.values, b.values = valueOf(map[string]string{"id": "bag-aaaaaaaa"}), valueOf(map[string]string{"id": "bag-bbbbbbbb"})
	link([]*object{a, b})
	assert.Equal(t, `zone = shop_bag.b.id|zone = "bag-aaaaaaaa"`, bodyOf(a)+"|"+bodyOf(b), "no cycle")
}
