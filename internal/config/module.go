package config

import (
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// Module is a `module` block: house rules for the types that its glob matches.
type Module struct {
	Glob         Glob
	Except       []Glob
	Kind         schema.Kind
	Rules        []*Rule
	Sets         []*Rule
	Example      []*Rule
	Only         []*Rule // nil if not set
	Outputs      *Outputs
	Variables    []*Variable
	Locals       []*Local
	MaxDepth     *int
	JSONSchema   *bool
	Many         *bool
	MinTerraform *version.Version
	Tests        *bool
	Lifecycle    Lifecycle
	Validations  []*Validation
}

// Action is what a rule does to an input. Its value is the argument's name.
type Action string

// The actions.
const (
	Default   Action = "defaults"
	Fix       Action = "fixed"
	Require   Action = "require"
	Hide      Action = "hide"
	Expose    Action = "expose"
	Example   Action = "example"
	Set       Action = "set"
	Only      Action = "only"
	Output    Action = "outputs"
	Share     Action = "share"
	Open      Action = "open"
	Unchecked Action = "unchecked"
)

// Rule is one action on one input.
type Rule struct {
	Action     Action
	Path       string    // dotted, from the top of the type
	Value      cty.Value // cty.NilVal for a Set, which has only Code
	Code       tfexpr.Code
	Range      hcl.Range
	ValueRange hcl.Range
}

// Lifecycle is a `lifecycle` block. A nil field is not set.
type Lifecycle struct {
	PreventDestroy      *bool
	CreateBeforeDestroy *bool
	IgnoreChanges       *IgnoreChanges
}

// IgnoreChanges is either `all` or a list of paths.
type IgnoreChanges struct {
	All   bool
	Paths []hcl.Traversal
}

// Validation is a `validation` block, for the variable that its label names.
type Validation struct {
	Variable      string
	Condition     hclsyntax.Expression
	ErrorMessage  hclsyntax.Expression
	ConditionText string
	MessageText   string
	File          []byte // that the ranges point into
	Range         hcl.Range
}

// interfaceSettings are the arguments that module and blueprint blocks share.
var interfaceSettings = []string{
	"defaults", "require", "hide", "only", "expose", "example", "outputs", "many", "json_schema", "tests",
}

var validationBlock = hcl.BlockHeaderSchema{Type: "validation", LabelNames: []string{"input"}}

func (d *decoder) module(block *hcl.Block) *Module {
	content := d.content(block.Body,
		append([]string{"kind", "except", "fixed", "set", "max_depth", "min_terraform"}, interfaceSettings...),
		validationBlock, hcl.BlockHeaderSchema{Type: "lifecycle"},
		hcl.BlockHeaderSchema{Type: "variable", LabelNames: []string{"name"}}, hcl.BlockHeaderSchema{Type: "locals"})
	attributes := content.Attributes
	module := d.rules(content)
	module.Glob, module.Except = d.glob(block.Labels[0], block.LabelRanges[0]), d.globs(attributes["except"])
	module.MaxDepth, module.MinTerraform = optional[int](d,
		attributes["max_depth"]), d.minTerraform(attributes["min_terraform"])
	module.Sets = d.valueRules(Set, attributes)
	if kind := attributes["kind"]; kind != nil {
		module.Kind = parsed(d, kind.Expr, "Invalid kind", schema.ParseKind)
	}
	if module.MaxDepth != nil && *module.MaxDepth < 0 {
		d.fail(attributes["max_depth"].Expr.Range(), "Invalid max_depth",
			"Give the number of levels of blocks to keep: 0 or more.")
	}
	d.declarations(block.Body.(*hclsyntax.Body), module)
	for _, nested := range content.Blocks.OfType("lifecycle") {
		if module.Kind != schema.Resource {
			d.fail(nested.DefRange, "Lifecycle outside a resource",
				`Only modules of kind = "resource" have these lifecycle settings.`)
		}
		d.lifecycle(nested, &module.Lifecycle)
	}
	return module
}

// rules reads what module and blueprint blocks share.
func (d *decoder) rules(content *hcl.BodyContent) *Module {
	attributes := content.Attributes
	module := &Module{
		Kind:       schema.Resource,
		Rules:      append(d.valueRules(Default, attributes), d.valueRules(Fix, attributes)...),
		Example:    d.valueRules(Example, attributes),
		Only:       d.pathRules(Only, attributes["only"]),
		Outputs:    d.outputs(attributes["outputs"]),
		JSONSchema: optional[bool](d, attributes["json_schema"]),
		Many:       optional[bool](d, attributes["many"]),
		Tests:      optional[bool](d, attributes["tests"]),
	}
	for _, action := range []Action{Require, Hide, Expose} {
		module.Rules = append(module.Rules, d.pathRules(action, attributes[string(action)])...)
	}
	d.checkContradictions(module.Rules)
	for _, nested := range content.Blocks.OfType("validation") {
		module.Validations = append(module.Validations, d.validation(nested, nested.Labels[0], nested.LabelRanges[0]))
	}
	return module
}

// pathRules is nil only if the argument is not set.
func (d *decoder) pathRules(action Action, attribute *hcl.Attribute) []*Rule {
	if attribute == nil {
		return nil
	}
	rules := []*Rule{}
	for _, item := range d.list(attribute) {
		rules = append(rules, &Rule{Action: action, Path: decode[string](d, item), Range: item.Range()})
	}
	return rules
}

func (d *decoder) valueRules(action Action, attributes hcl.Attributes) []*Rule {
	attribute := attributes[string(action)]
	if attribute == nil {
		return nil
	}
	pairs, diags := hcl.ExprMap(attribute.Expr)
	d.diags = append(d.diags, diags...)
	var rules []*Rule
	for _, pair := range pairs {
		rule := &Rule{
			Action: action, Path: decode[string](d, pair.Key), Code: d.code(pair.Value), Range: pair.Key.Range(),
			ValueRange: pair.Value.Range(),
		}
		if action != Set {
			rule.Value, diags = pair.Value.Value(nil)
			d.diags = append(d.diags, diags...)
		}
		rules = append(rules, rule)
	}
	return rules
}

// checkContradictions refuses two rules for one path in one block, where neither is later than the other.
func (d *decoder) checkContradictions(rules []*Rule) {
	seen := map[string]*Rule{}
	for _, rule := range rules {
		first := seen[rule.Path]
		switch {
		case first == nil:
			seen[rule.Path] = rule
		case first.Action == Fix && rule.Action == Hide, first.Action != Hide && first.Action != Fix && rule.Action == Expose:
			// These agree: a fixed input is hidden anyway, and an exposed one can have a default or be required.
		default:
			d.fail(rule.Range, "Contradicting rules", "%q is in both %s and %s. Keep one of them.", rule.Path, first.Action,
				rule.Action)
		}
	}
}

func (d *decoder) lifecycle(block *hcl.Block, lifecycle *Lifecycle) {
	attributes := d.content(block.Body, []string{"prevent_destroy", "create_before_destroy", "ignore_changes"}).Attributes
	if *lifecycle != (Lifecycle{}) {
		d.fail(block.DefRange, "Duplicate lifecycle block", "Put all settings into one lifecycle block.")
	}
	lifecycle.PreventDestroy = optional[bool](d, attributes["prevent_destroy"])
	lifecycle.CreateBeforeDestroy = optional[bool](d, attributes["create_before_destroy"])
	ignore := attributes["ignore_changes"]
	if ignore == nil {
		return
	}
	lifecycle.IgnoreChanges = &IgnoreChanges{All: hcl.ExprAsKeyword(ignore.Expr) == "all"}
	if lifecycle.IgnoreChanges.All {
		return
	}
	for _, item := range d.list(ignore) {
		path, diags := hcl.AbsTraversalForExpr(item)
		if diags.HasErrors() {
			d.fail(item.Range(), "Invalid ignore_changes",
				`Write a path without quotes around it, such as tags["owner"] or spec[0].replicas.`)
			continue
		}
		lifecycle.IgnoreChanges.Paths = append(lifecycle.IgnoreChanges.Paths, path)
	}
}

func (d *decoder) validation(block *hcl.Block, variable string, place hcl.Range) *Validation {
	attributes := d.content(block.Body, []string{"condition", "error_message"}).Attributes
	validation := &Validation{Variable: variable, File: d.src, Range: place}
	condition, message := attributes["condition"], attributes["error_message"]
	if condition == nil || message == nil {
		d.fail(block.DefRange, "Incomplete validation", "A validation block needs both condition and error_message.")
		return validation
	}
	if strings.Contains(validation.Variable, ".") {
		d.fail(validation.Range, "Invalid validation label",
			"Name the variable alone; the condition can then read inside it.")
	}
	validation.Condition = condition.Expr.(hclsyntax.Expression)
	validation.ErrorMessage = message.Expr.(hclsyntax.Expression)
	validation.ConditionText, validation.MessageText = d.code(condition.Expr).String(), d.code(message.Expr).String()
	return validation
}
