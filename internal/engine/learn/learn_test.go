package learn

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk"
)

const boxSchema = `{"format_version": "1.0", "provider_schemas": {"acme/acme": {"resource_schemas": {"acme_box": {"block": {
  "attributes": {
    "id": {"type": "string", "optional": true, "computed": true},
    "serial": {"type": "string", "computed": true},
    "size": {"type": "string", "required": true},
    "weight": {"type": "number", "optional": true},
    "wrap": {"type": "string", "optional": true}},
  "block_types": {"lid": {"nesting_mode": "list", "max_items": 1, "block": {"attributes": {
    "colour": {"type": "string", "optional": true},
    "label": {"type": "string", "optional": true}}}}}
}}}}}}`

func boxModule(t *testing.T) *model.Module {
	schemas, err := schema.Read(strings.NewReader(boxSchema), "test")
	require.NoError(t, err)
	provider := &model.Provider{Schema: schemas[0], Address: schemas[0].Address, Folder: "acme"}
	module, err := walk.BuildModule(model.Target{Provider: provider, Kind: schema.Resource, Type: "acme_box"}, nil)
	require.NoError(t, err)
	return module
}

// validator stands in for a provider. It gets the inputs that are set, as text by path.
type validator func(set map[string]string) []diagnostic

func (validate validator) ask(_ context.Context, probes []*probe) error {
	for _, p := range probes {
		set := map[string]string{}
		for _, input := range inputsOf(p) {
			set[input.path] = scalarText(input.value)
		}
		p.diagnostics = validate(set)
	}
	return nil
}

func (validate validator) run(t *testing.T, s search) {
	require.NoError(t, inRounds(t.Context(), validate.ask, []search{s}, func(int, int) error { return nil }))
}

func unless(isValid bool, place, message string) []diagnostic {
	if isValid {
		return nil
	}
	return []diagnostic{{place: place, message: message}}
}

func TestRepair(t *testing.T) {
	type set = map[string]string
	for name, test := range map[string]struct {
		validate validator
		want     set
	}{
		"nothing to repair": {func(set) []diagnostic { return nil }, set{}},
		"a list": {func(s set) []diagnostic {
			return unless(s["size"] == "S", "size", `expected size to be one of ["S"], got `+s["size"])
		}, set{"size": "S"}},
		"a pattern, with no place": {func(s set) []diagnostic {
			return unless(regexp.MustCompile(`^XL$`).MatchString(s["size"]), "", `size must match "^XL$"`)
		}, set{"size": "XL"}},
		"the cheaper of a group": {func(s set) []diagnostic {
			return unless(s["wrap"] != "", "lid", "\"lid\": one of `lid,wrap` must be specified")
		}, set{"wrap": "example"}},
		"the other of a group, if no value of the first will do": {func(s set) []diagnostic {
			if s["wrap"] != "" {
				return []diagnostic{{place: "wrap", message: "never"}}
			}
			return unless(s["lid.label"] != "", "wrap", "\"wrap\": one of `lid.0.label,wrap` must be specified")
		}, set{"lid.label": "example"}},
		"an input that unknown words name, and then its range": {func(s set) []diagnostic {
			if s["weight"] == "" {
				return []diagnostic{{place: "", message: "a box without weight floats away"}}
			}
			return unless(s["weight"] == "40", "weight", "expected weight to be in the range (40 - 40), got "+s["weight"])
		}, set{"weight": "40"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepair(boxModule(t), &hints.Type{}, nil)
			test.validate.run(t, r)
			assert.Empty(t, r.best.diagnostics)
			got := set{}
			for path, value := range r.best.values {
				got[path] = scalarText(value)
			}
			assert.Equal(t, test.want, got)
		})
	}
}

func TestSurveyBelievesTheQuotedValueOverThePlace(t *testing.T) {
	facts := &hints.Type{}
	validator(func(set map[string]string) (diags []diagnostic) {
		if set["lid.colour"] != "" {
			diags = append(diags, diagnostic{place: "lid.label", message: `expected colour to be one of ["red" "blue"], got ` + set["lid.colour"]})
		}
		// A list beside another message is only one of the forms that will do.
		return append(diags, diagnostic{place: "size", message: `expected size to be one of ["S"], got ` + set["size"]}, diagnostic{place: "size", message: "or a number"})
	}).run(t, newSurvey(boxModule(t), facts))
	assert.Equal(t, map[string][]string{"lid.colour": {"blue", "red"}}, facts.Allowed)
}

func TestAnIDNeedsEvidence(t *testing.T) {
	always := func(place, message string) validator {
		return func(map[string]string) []diagnostic { return []diagnostic{{place: place, message: message}} }
	}
	unrepaired := []diagnostic{{place: "size", message: "no size will do"}}
	for name, test := range map[string]struct {
		validate      validator
		without       []diagnostic
		wasReal, want bool
	}{
		"a clean block":            {validate: func(map[string]string) []diagnostic { return nil }, want: true},
		"a conflict":               {validate: always("id", `"id": conflicts with wrap`), want: true},
		"the second SDK's refusal": {validate: always("id", "Invalid or unknown key")},
		"the first SDK's refusal":  {validate: always("", ": invalid or unknown key: id"), wasReal: true},
		"a read-only id":           {validate: always("id", `Can't configure a value for "id"`)},
		"unknown words":            {validate: always("", "we would rather not"), wasReal: true},
		"a format that can be met": {validate: func(set map[string]string) []diagnostic {
			return unless(strings.HasPrefix(set["id"], "box-"), "id", `must start with "box-"`)
		}, want: true},
		"silence behind another error": {validate: always("size", "no size will do"), without: unrepaired},
		"the same, after a proof":      {validate: always("size", "no size will do"), without: unrepaired, wasReal: true, want: true},
	} {
		s := newIDSearch(&probe{module: boxModule(t), arguments: map[string]cty.Value{}, diagnostics: test.without}, test.wasReal)
		test.validate.run(t, s)
		assert.Equal(t, test.want, s.isReal, name)
	}
}

func TestHintsStayUnlessTheModuleGetsFurtherWithout(t *testing.T) {
	var (
		plans   = verify.Result{Status: verify.Planned}
		fails   = verify.Result{Status: verify.Failed, Problems: []verify.Problem{{Message: "no"}}}
		invalid = verify.Result{Status: verify.Failed, BeforePlan: true, Problems: []verify.Problem{{Message: "no", Resource: "acme_box.this"}}}
	)
	needs := func(list string) verify.Result {
		return verify.Result{Status: verify.Failed, BeforePlan: true, Problems: []verify.Problem{{Input: "wrap", Message: "all of `" + list + "` must be specified"}}}
	}
	for _, test := range []struct {
		results []verify.Result
		want    string
	}{
		{[]verify.Result{plans}, "id true, 1 values, map[], problem false"},
		{[]verify.Result{fails, fails, fails}, "id true, 1 values, map[], problem true"},
		{[]verify.Result{invalid, plans}, "id false, 1 values, map[], problem false"},
		{[]verify.Result{invalid, invalid, invalid}, "id false, 1 values, map[], problem true"},
		{[]verify.Result{fails, fails, plans}, "id false, 0 values, map[], problem false"},
		{[]verify.Result{needs("serial,wrap"), plans}, "id true, 1 values, map[wrap:serial], problem false"},
		{[]verify.Result{needs("misread"), invalid, invalid}, "id true, 1 values, map[], problem true"},
	} {
		s := &subject{module: boxModule(t), facts: &hints.Type{ID: true, Example: hints.Values{"size": cty.StringVal("S")}}, repaired: &probe{}}
		for _, result := range test.results {
			require.False(t, s.isDecided, test.want)
			assert.False(t, s.storable().ID, "an id was saved before its verdict")
			s.takeResult(&result)
		}
		facts := s.storable()
		assert.True(t, s.isDecided, test.want)
		assert.Equal(t, test.want, fmt.Sprintf("id %t, %d values, %v, problem %t", facts.ID, len(facts.Example), facts.LeaveOut, facts.Problem != ""))
	}
}

func TestPlaceOf(t *testing.T) {
	module := boxModule(t)
	for _, test := range []struct{ place, message, want string }{
		{"", "x is an invalid value for argument lid.0.colour", "lid.colour"},
		{"lid.label", "expected lid.0.colour to be red", "lid.colour"},
		{"wrap", `"wrap": conflicts with lid.0.colour`, "wrap"},
		{"lid.label", "one of `lid.0.colour,lid.0.label` must be specified", "lid.label"},
		{"", "expected box.0.other to be red", ""},
	} {
		assert.Equal(t, test.want, placeOf(module.Primary, test.place, test.message), test.message)
	}
}
