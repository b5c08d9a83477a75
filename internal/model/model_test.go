package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// service is a block with a list of ports, each with a default protocol, and a read-only address.
func service() *Field {
	port := &Field{Name: "port", Syntax: Block, Role: Optional, Shape: List, Nesting: List, Fields: []*Field{
		{Name: "number", Role: Required, Type: cty.Number},
		{Name: "protocol", Role: Optional, Type: cty.String, Value: cty.StringVal("TCP")},
	}}
	return &Field{Name: "spec", Syntax: Block, Role: Optional, Shape: Object, Nesting: List, MaxItems: 1, Fields: []*Field{
		{Name: "address", Role: ReadOnly, Type: cty.String},
		{Name: "labels", Role: Optional, Type: cty.Map(cty.String)},
		port,
	}}
}

func value(t *testing.T, text string) cty.Value {
	t.Helper()
	expr, diags := tfexpr.Parse(text)
	assert.Empty(t, diags)
	result, _ := tfexpr.Evaluate(expr, nil)
	return result
}

func TestResolve(t *testing.T) {
	for _, c := range []struct {
		dotted, reached  string
		isFound, isInput bool
	}{
		{"spec.port.number", "spec.port.number", true, true},
		{"spec.address", "spec.address", true, false},
		{"spec.prot.number", "spec", false, true},
		{"spec.labels.app", "spec.labels", false, true},
		{"", "", false, false},
	} {
		path, isFound := Resolve([]*Field{service()}, c.dotted)
		assert.Equal(t, []any{c.reached, c.isFound, c.isInput}, []any{path.String(), isFound, path.IsInput()}, c.dotted)
	}
}

func TestPathOfAMovedInput(t *testing.T) {
	spec := service()
	port := Find(spec.Fields, "port")
	port.Binding.From = Path{{Name: "ports", Fields: port.Fields}}
	resource := &Resource{Fields: []*Field{spec}}
	module := &Module{Primary: resource}
	assert.Equal(t, "ports.number", module.InputPath(resource, "spec.port.number"))
	assert.Equal(t, "spec.labels.app", module.InputPath(resource, "spec.labels.app"))

	resource.Inputs = &Field{Name: "service"}
	assert.Equal(t, "service.spec.labels", module.InputPath(resource, "spec.labels"))
}

func TestWithDefaults(t *testing.T) {
	for given, want := range map[string]string{
		`null`:                           `null`,
		`{}`:                             `{ labels = null, port = [] }`,
		`{ port = [{ number = "80" }] }`: `{ labels = null, port = [{ number = 80, protocol = "TCP" }] }`,
		`{ port = [{ number = 53, protocol = "UDP" }] }`: `{ labels = null, port = [{ number = 53, protocol = "UDP" }] }`,
	} {
		assert.Equal(t, tfexpr.Literal(value(t, want)), tfexpr.Literal(service().WithDefaults(value(t, given))), given)
	}
	assert.False(t, service().WithDefaults(value(t, `{ port = [{ number = "many" }] }`)).IsWhollyKnown())
}

func TestVersionConstraint(t *testing.T) {
	for version, want := range map[string]string{
		"6.46.0": ">= 6.46.0, < 7.0.0", "0.9.2": ">= 0.9.2, < 0.10.0", "2.0.0-beta1": "2.0.0-beta1", "": "",
	} {
		assert.Equal(t, want, (&Provider{Version: version}).VersionConstraint(), version)
	}
	assert.Equal(t, "~> 6.0", (&Provider{Version: "6.46.0", Constraint: "~> 6.0"}).VersionConstraint())
}

func TestDescribe(t *testing.T) {
	for want, field := range map[string]*Field{
		"From the page.":                     {PageText: "From the page."},
		"The size":                           {Docs: schema.Docs{Description: " The size "}, PageText: "Other."},
		"Deprecated: Use b. The size":        {Docs: schema.Docs{Description: "The size", Deprecated: true, DeprecationMessage: "Use b"}},
		"Either on or off.":                  {PageText: "Either on or off.", Allowed: []string{"on", "off"}},
		"Mode. Allowed values: `on`, `off`.": {PageText: "Mode", Allowed: []string{"on", "off"}},
		"Set at most one of `a`, `b`.":       {Groups: []hints.Group{{Rule: hints.AtMostOne, Of: []string{"a", "b"}}}},
	} {
		assert.Equal(t, want, field.Describe())
	}
	assert.Equal(t, "`a`, `b` and 1 more", ListNames([]string{"a", "b", "c"}, 2))
}

func TestNeedsAny(t *testing.T) {
	dynamic := Type{Field: &Field{Name: "value", AnyType: true}}
	key := func(name string) Type { return Type{Field: &Field{Name: name, Type: cty.String}} }
	for _, c := range []struct {
		name  string
		shape Shape
		keys  []Type
		want  bool
	}{
		{"any inside an object", Object, []Type{dynamic}, false},
		{"any inside a list", List, []Type{dynamic}, true},
		{"a key that needs quotes", Object, []Type{key("a.b")}, true},
		{"for alone", Object, []Type{key("for")}, true},
		{"for after another key", Object, []Type{key("a"), key("for")}, false},
	} {
		ty := Type{Field: &Field{Shape: c.shape}, Keys: c.keys}
		assert.Equal(t, c.want, ty.NeedsAny(false), c.name)
	}
}

func TestFingerprintChangesOnlyWithTheInputs(t *testing.T) {
	fingerprint := func(change func(spec *Field)) string {
		spec := service()
		change(spec)
		resource := &Resource{Target: Target{Provider: &Provider{Version: "1.0.0"}}, Fields: []*Field{spec}}
		return (&Module{Primary: resource, Resources: []*Resource{resource}}).InputsFingerprint()
	}
	plain := fingerprint(func(*Field) {})
	for _, c := range []struct {
		name    string
		change  func(spec *Field)
		isOther bool
	}{
		{"a description", func(spec *Field) { spec.Description = "New." }, false},
		{"the block style", func(spec *Field) { spec.Shape = List }, false},
		{"a read-only attribute", func(spec *Field) { spec.Fields = spec.Fields[1:] }, false},
		{"a role", func(spec *Field) { spec.Role = Required }, true},
		{"a nested default", func(spec *Field) { spec.Fields[2].Fields[1].Value = cty.StringVal("UDP") }, true},
	} {
		assert.Equal(t, c.isOther, fingerprint(c.change) != plain, c.name)
	}
}

func TestIsGenerated(t *testing.T) {
	for text, want := range map[string]bool{
		"# " + GeneratedNotice + "\n": true, "\uFEFF# " + GeneratedNotice + "\r\n": true, "\n# " + GeneratedNotice: false, "": false,
	} {
		assert.Equal(t, want, IsGenerated([]byte(text)), text)
	}
}
