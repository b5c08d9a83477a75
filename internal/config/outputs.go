package config

import "github.com/hashicorp/hcl/v2"

// Outputs says which named outputs a module has. With neither flag set, it has those in Names.
type Outputs struct {
	All, ReadOnly bool
	Names         []*Rule
}

func (d *decoder) outputs(attribute *hcl.Attribute) *Outputs {
	if attribute == nil {
		return nil
	}
	if _, diags := hcl.ExprList(attribute.Expr); !diags.HasErrors() {
		return &Outputs{Names: d.pathRules(Output, attribute)}
	}
	switch d.text(attribute) {
	case "all":
		return &Outputs{All: true}
	case "read_only":
		return &Outputs{ReadOnly: true}
	}
	d.fail(attribute.Expr.Range(), "Invalid outputs", `Give "all", "read_only" or a list of names.`)
	return nil
}
