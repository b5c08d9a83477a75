package emit

import (
	"slices"

	"tfmodgen/internal/model"

	"github.com/zclconf/go-cty/cty"
)

// inputGroup is a pair of many/'s variables. Write-only inputs need a pair of their own:
// their variables are ephemeral, and an ephemeral value cannot drive for_each.
type inputGroup struct {
	suffix    string
	writeOnly bool
	variables []*model.Variable
}

func (r renderer) inputGroups() []inputGroup {
	ordinary, writeOnly := inputGroup{}, inputGroup{suffix: "_write_only", writeOnly: true}
	for _, variable := range r.Variables {
		if variable.WriteOnly() {
			writeOnly.variables = append(writeOnly.variables, variable)
		} else {
			ordinary.variables = append(ordinary.variables, variable)
		}
	}
	if len(writeOnly.variables) == 0 {
		return []inputGroup{ordinary}
	}
	return []inputGroup{ordinary, writeOnly}
}

// canBeMapped reports whether the inputs fit into a typed map.
func (g inputGroup) canBeMapped() bool {
	return g.canBeObject() && !slices.ContainsFunc(g.variables, func(v *model.Variable) bool { return v.Type.NeedsAny(true) })
}

func (g inputGroup) canBeObject() bool { return len(g.variables) != 1 || g.variables[0].Name != "for" }

func (r renderer) manyVariables(w *hclWriter) {
	for _, group := range r.inputGroups() {
		items, defaults := "The inputs of each `"+r.Type+"`, by a key of your choice.", "Inputs for every item that does not set them itself."
		if group.writeOnly {
			items, defaults = "The write-only inputs of the items, by the same keys.", "Write-only inputs for every item that does not set them itself."
		}
		w.groupVariable(group, "items", items, group.canBeMapped(), "map(", ")")
		w.groupVariable(group, "defaults", defaults, group.canBeObject(), "", "")
	}
}

func (w *hclWriter) groupVariable(group inputGroup, name, description string, typed bool, before, after string) {
	w.gap()
	w.open("variable ", quote(name+group.suffix), " {")
	w.key("description").line(quote(description))
	switch w.key("type"); {
	case !typed:
		w.line("any")
	case len(group.variables) == 0:
		w.line(before, "object({})", after)
	default:
		w.open(before, "object({")
		variables := slices.Clone(group.variables)
		moveForFromFront(variables, func(v *model.Variable) string { return v.Name })
		for _, variable := range variables {
			w.key(variable.Name).variableType(variable, "optional(", ")", model.Deprecation(variable.Field.Docs))
		}
		w.close("})", after)
	}
	w.key("default").line("{}")
	w.key("nullable").line("false")
	if group.writeOnly {
		w.key("ephemeral").line("true")
	}
	w.close("}")
}

func (r renderer) manyMain(w *hclWriter) {
	groups := r.inputGroups()
	ordinary := groups[0]
	instances := "var.items"
	if len(ordinary.variables) > 0 {
		instances = "local.items"
		own := "item[name]"
		if !ordinary.canBeMapped() {
			own = "lookup(item, name, null)"
		}
		defaults := "var.defaults"
		if !ordinary.canBeObject() {
			defaults = `merge({ "for" = null }, var.defaults)`
		}
		w.open("locals {")
		w.comment("An index picks the value, and its test is unmarked, so that one secret does not hide its neighbours.")
		w.key("items").open("{")
		w.open("for key, item in var.items : key => {")
		w.line("for name, fallback in ", defaults, " :")
		w.line("name => [", own, ", fallback][", isNull(own), " ? 1 : 0]")
		w.close("}")
		w.close("}")
		w.close("}")
		w.gap()
	}
	w.open("module ", quote(model.Label), " {")
	w.key("source").line(`"../"`)
	w.key("for_each").line(instances)
	w.gap()
	for _, variable := range ordinary.variables {
		w.key(variable.Name).line("each.value.", variable.Name)
	}
	for _, group := range groups[1:] {
		w.gap()
		for _, variable := range group.variables {
			own := "try(var.items" + group.suffix + "[each.key]." + variable.Name + ", null)"
			w.key(variable.Name).line(own, " != null ? ", own, " : try(var.defaults", group.suffix, ".", variable.Name, ", null)")
		}
	}
	w.close("}")
}

func (r renderer) manyOutputs(w *hclWriter) {
	byKey := func(name, description string, sensitive bool) {
		r.output(w, name, description, sensitive, func() {
			w.line("{ for key, instance in module.", model.Label, " : key => instance.", name, " }")
		})
	}
	for _, output := range r.Outputs {
		byKey(output.Name, "The `"+output.Name+"` of each item, by key.", output.Sensitive)
	}
	byKey(r.AllOutputs, "All outputs of each item as one object, by key.", r.HasSensitiveOutput())
}

// manyVersions names the provider, so that a caller can pass a configuration of it.
func (r renderer) manyVersions(w *hclWriter) {
	r.requirements(w, "tflint-ignore: terraform_unused_required_providers")
}

func (r renderer) manyReadme() []byte {
	p := newPage(r.ownership)
	p.paragraph("# Many ", prose(r.Type))
	p.paragraph("Calls [the module](../README.md) once for each entry of `items`, for callers such as Terragrunt that cannot use `for_each`.")
	p.hcl(func(w *hclWriter) {
		r.openCall(w, r.usualSource()+"/many")
		for _, group := range r.inputGroups() {
			item := map[string]cty.Value{}
			for _, variable := range group.variables {
				if value, isSet := r.Example[variable.Name]; isSet {
					item[variable.Name] = value
				}
			}
			if len(item) > 0 || !group.writeOnly {
				w.key("items" + group.suffix).value(cty.ObjectVal(map[string]cty.Value{"first": cty.ObjectVal(item)}))
			}
		}
		w.close("}")
	})
	p.paragraph("- `items` holds the module's inputs for each instance, by a key of your choice.")
	p.line("- `defaults` holds the same inputs for every item that leaves them out or null. An item's value replaces the default whole.")
	if len(r.inputGroups()) > 1 {
		p.line("- `items_write_only` and `defaults_write_only` do the same for write-only inputs, and take ephemeral values.")
	}
	p.line("- Each output of the module is a map here, by the keys of `items`.")
	return p.Bytes()
}
