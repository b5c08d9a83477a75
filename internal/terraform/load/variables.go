package load

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/terraform/tfexpr"
)

// Variable is a decoded variable block.
type Variable struct {
	Name, Description string
	// Type is cty.DynamicPseudoType if none is given.
	Type cty.Type
	// Defaults holds those of optional attributes, and is nil if there are none.
	Defaults *typeexpr.Defaults
	// Default is as written, not converted to Type. It is cty.NilVal if the variable is required.
	Default                        cty.Value
	Nullable, Sensitive, Ephemeral bool
	// Const lets Terraform read the variable in the source of a call.
	Const bool
	// Deprecated is the message for callers that set the variable, or "".
	Deprecated string
}

// Variable decodes the variable of this name, with what override files say of it. It gives nil if there is none.
func (d *Dir) Variable(name string) (*Variable, hcl.Diagnostics) {
	i := slices.IndexFunc(d.Variables, func(block *Block) bool { return block.Name == name })
	if i < 0 {
		return nil, nil
	}
	return DecodeVariable(name, merged(d.Variables, d.Variables[i]))
}

// DecodeVariable decodes the arguments of one variable block. The Variable is never nil.
func DecodeVariable(name string, arguments hcl.Attributes) (*Variable, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	read := func(name string, otherwise cty.Value) cty.Value {
		if arguments[name] == nil {
			return otherwise
		}
		written, writtenDiags := arguments[name].Expr.Value(nil)
		diags = append(diags, writtenDiags...)
		value, err := convert.Convert(written, otherwise.Type())
		if err != nil {
			diags = append(diags, tfexpr.ErrorAt(arguments[name].Expr.Range(), "Unsuitable value type", "%s: %s.", name, err)...)
		}
		if err != nil || !value.IsKnown() || value.IsNull() {
			return otherwise
		}
		return value
	}
	v := &Variable{
		Name:        name,
		Type:        cty.DynamicPseudoType,
		Description: read("description", cty.StringVal("")).AsString(),
		Deprecated:  read("deprecated", cty.StringVal("")).AsString(),
		Nullable:    read("nullable", cty.True).True(),
		Sensitive:   read("sensitive", cty.False).True(),
		Ephemeral:   read("ephemeral", cty.False).True(),
		Const:       read("const", cty.False).True(),
	}
	var typeDiags, defaultDiags hcl.Diagnostics
	if constraint := arguments["type"]; constraint != nil {
		switch hcl.ExprAsKeyword(constraint.Expr) {
		case "list": // as Terraform 0.11 wrote it
			v.Type = cty.List(cty.DynamicPseudoType)
		case "map":
			v.Type = cty.Map(cty.DynamicPseudoType)
		default:
			v.Type, v.Defaults, typeDiags = typeexpr.TypeConstraintWithDefaults(constraint.Expr)
		}
	}
	if fallback := arguments["default"]; fallback != nil {
		v.Default, defaultDiags = fallback.Expr.Value(nil)
	}
	return v, slices.Concat(diags, typeDiags, defaultDiags)
}

// Required reports whether callers must set the variable.
func (v *Variable) Required() bool { return v.Default == cty.NilVal }

// Value gives what the module's code sees when a caller passes given, which is cty.NilVal if it passes nothing.
// The result is unknown if Terraform would refuse the call.
func (v *Variable) Value(given cty.Value) cty.Value {
	if given == cty.NilVal || given.IsNull() && !v.Nullable {
		given = v.Default
	}
	if given == cty.NilVal {
		return cty.DynamicVal
	}
	if v.Defaults != nil && !given.IsNull() {
		given = v.Defaults.Apply(given)
	}
	value, err := convert.Convert(given, v.Type)
	if err != nil {
		return cty.DynamicVal
	}
	return value
}
