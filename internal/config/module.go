package config

import (
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/schema"
)

// Module is a `module` block: house rules for the types that its glob matches.
type Module struct {
	Glob         Glob
	Kind         schema.Kind
	Rules        []*Rule
	Example      []*Rule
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
	Default Action = "defaults"
	Fix     Action = "fixed"
	Require Action = "require"
	Hide    Action = "hide"
	Expose  Action = "expose"
	Example Action = "example"
)

// Rule is one action on one input.
type Rule struct {
	Action     Action
	Path       string // dotted, from the top of the type
	Value      cty.Value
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
	Range         hcl.Range
}

func (d *decoder) module(block *hcl.Block) *Module {
	content := d.content(block.Body,
		[]string{"kind", "defaults", "fixed", "require", "hide", "expose", "example", "max_depth", "many", "json_schema", "min_terraform", "tests"},
		hcl.BlockHeaderSchema{Type: "lifecycle"},
		hcl.BlockHeaderSchema{Type: "validation", LabelNames: []string{"input"}})
	attributes := content.Attributes
	module := &Module{
		Glob:         d.glob(block.Labels[0], block.LabelRanges[0]),
		Kind:         schema.Resource,
		Example:      d.valueRules(Example, attributes),
		MaxDepth:     optional[int](d, attributes["max_depth"]),
		JSONSchema:   optional[bool](d, attributes["json_schema"]),
		Many:         optional[bool](d, attributes["many"]),
		MinTerraform: d.minTerraform(attributes["min_terraform"]),
		Tests:        optional[bool](d, attributes["tests"]),
	}
	if kind := attributes["kind"]; kind != nil {
		module.Kind = parsed(d, kind.Expr, "Invalid kind", schema.ParseKind)
	}
	if module.MaxDepth != nil && *module.MaxDepth < 0 {
		d.fail(attributes["max_depth"].Expr.Range(), "Invalid max_depth", "Give the number of levels of blocks to keep: 0 or more.")
	}
	module.Rules = append(d.valueRules(Default, attributes), d.valueRules(Fix, attributes)...)
	for _, action := range []Action{Require, Hide, Expose} {
		for _, item := range d.list(attributes[string(action)]) {
			module.Rules = append(module.Rules, &Rule{Action: action, Path: decode[string](d, item), Range: item.Range()})
		}
	}
	d.checkContradictions(module.Rules)
	for _, nested := range content.Blocks {
		switch {
		case nested.Type == "validation":
			module.Validations = append(module.Validations, d.validation(nested))
		case module.Kind != schema.Resource:
			d.fail(nested.DefRange, "Lifecycle outside a resource", `Only modules of kind = "resource" have these lifecycle settings.`)
		default:
			d.lifecycle(nested, &module.Lifecycle)
		}
	}
	return module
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
		value, diags := pair.Value.Value(nil)
		d.diags = append(d.diags, diags...)
		rules = append(rules, &Rule{
			Action: action, Path: decode[string](d, pair.Key), Value: value, Range: pair.Key.Range(), ValueRange: pair.Value.Range(),
		})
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
			d.fail(rule.Range, "Contradicting rules", "%q is in both %s and %s. Keep one of them.", rule.Path, first.Action, rule.Action)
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
			d.fail(item.Range(), "Invalid ignore_changes", `Write a path without quotes around it, such as tags["owner"] or spec[0].replicas.`)
			continue
		}
		lifecycle.IgnoreChanges.Paths = append(lifecycle.IgnoreChanges.Paths, path)
	}
}

func (d *decoder) validation(block *hcl.Block) *Validation {
	attributes := d.content(block.Body, []string{"condition", "error_message"}).Attributes
	validation := &Validation{Variable: block.Labels[0], Range: block.LabelRanges[0]}
	condition, message := attributes["condition"], attributes["error_message"]
	if condition == nil || message == nil {
		d.fail(block.DefRange, "Incomplete validation", "A validation block needs both condition and error_message.")
		return validation
	}
	if strings.Contains(validation.Variable, ".") {
		d.fail(validation.Range, "Invalid validation label", "Name the variable alone; the condition can then read inside it.")
	}
	validation.Condition = condition.Expr.(hclsyntax.Expression)
	validation.ErrorMessage = message.Expr.(hclsyntax.Expression)
	validation.ConditionText, validation.MessageText = d.source(condition.Expr), d.source(message.Expr)
	return validation
}
