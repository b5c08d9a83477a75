package emit

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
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
		switch {
		case r.IsConstant(variable):
		case variable.WriteOnly():
			writeOnly.variables = append(writeOnly.variables, variable)
		default:
			ordinary.variables = append(ordinary.variables, variable)
		}
	}
	if len(writeOnly.variables) == 0 {
		return []inputGroup{ordinary}
	}
	return []inputGroup{ordinary, writeOnly}
}

// constants cannot come from each.value, so many/ has them as variables of its own, for all items.
func (r renderer) constants() []*model.Variable {
	return slices.DeleteFunc(slices.Clone(r.Variables), func(v *model.Variable) bool { return !r.IsConstant(v) })
}

// canBeMapped reports whether the inputs fit into a typed map.
func (g inputGroup) canBeMapped() bool {
	return g.canBeObject() && !slices.ContainsFunc(g.variables, func(v *model.Variable) bool {
		return v.Type.NeedsAny(true)
	})
}

func (g inputGroup) canBeObject() bool { return len(g.variables) != 1 || g.variables[0].Name != "for" }

func (r renderer) groupDescriptions(group inputGroup) (items, defaults string) {
	if group.writeOnly {
		return "The write-only inputs of the items, by the same keys.",
			"Write-only inputs for every item that does not set them itself."
	}
	return "The inputs of each `" + r.Name() + "`, by a key of your choice.",
		"Inputs for every item that does not set them itself."
}

func (r renderer) manyVariables(file *body) {
	for _, group := range r.inputGroups() {
		items, defaults := r.groupDescriptions(group)
		itemsType, defaultsType := tokens{}.text("any"), tokens{}.text("any")
		if group.canBeMapped() {
			itemsType = tokens{}.call("map").groupType(group, false).marks(")")
		}
		if group.canBeObject() {
			defaultsType = tokens{}.groupType(group, true)
		}
		file.groupVariable(group, "items", items, itemsType)
		file.groupVariable(group, "defaults", defaults, defaultsType)
	}
	for _, variable := range r.constants() {
		file.declaredVariable(variable.Declaration)
	}
}

func (t tokens) groupType(group inputGroup, isDefaults bool) tokens {
	if t = t.call("object").marks("{"); len(group.variables) > 0 {
		t = t.marks("\n")
	}
	variables := slices.Clone(group.variables)
	model.MoveForFromFront(variables, func(v *model.Variable) string { return v.Name })
	for _, variable := range variables {
		key, remark := t.key(variable.Name).call("optional").variableType(variable, model.Deprecation(variable.Field.Docs))
		// A written variable may take null as a value, so passing null does not bring back its default.
		if isDefaults && variable.Declaration != nil && model.IsPresent(variable.Default) {
			key = key.marks(",").text(inlineValue(variable.Default))
		}
		t = key.marks(")").endLine(remark)
	}
	return t.marks("})")
}

func (b *body) groupVariable(group inputGroup, name, description string, constraint tokens) {
	variable := b.block("variable", name+group.suffix)
	variable.set("description", tfexpr.Quote(description))
	variable.setTokens("type", constraint)
	variable.set("default", "{}")
	variable.set("nullable", "false")
	if group.writeOnly {
		variable.set("ephemeral", "true")
	}
}

func (r renderer) manyMain(file *body) {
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
		locals := file.block("locals")
		locals.comment("An index picks the value, and its test is unmarked, so that one secret does not hide its neighbours.")
		locals.setTokens("items", parsed(fmt.Sprintf(`{
			for key, item in var.items : key => {
				for name, fallback in %s :
				name => [%s, fallback][%s ? 1 : 0]
			}
		}`, defaults, own, isNull(own))))
	}
	call := file.block("module", model.Label)
	call.set("source", `"../"`)
	call.set("for_each", instances)
	r.passProviders(call, true)
	call.gap()
	for _, variable := range r.constants() {
		call.set(variable.Name, "var."+variable.Name)
	}
	for _, variable := range ordinary.variables {
		call.set(variable.Name, "each.value."+variable.Name)
	}
	for _, group := range groups[1:] {
		call.gap()
		for _, variable := range group.variables {
			own := "try(var.items" + group.suffix + "[each.key]." + variable.Name + ", null)"
			call.set(variable.Name, own+" != null ? "+own+" : try(var.defaults"+group.suffix+"."+variable.Name+", null)")
		}
	}
}

func (r renderer) manyOutputs(file *body) {
	byKey := func(output model.Output, description string) {
		output.Description = description
		r.output(file, &output,
			tokens{}.text("{ for key, instance in module."+model.Label+" : key => instance."+output.Name+" }"))
	}
	for _, output := range r.Outputs {
		byKey(*output, "The `"+output.Name+"` of each item, by key.")
		// Terraform lets a deprecated output read another, and so warns only the callers that read this one.
		if message := output.Field.DeprecationMessage; output.IsWritten && message != "" {
			blocks := file.Blocks()
			blocks[len(blocks)-1].Body().SetAttributeValue("deprecated", cty.StringVal(message))
		}
	}
	if all := r.allOutputs(); all != nil {
		byKey(*all, "All outputs of each item as one object, by key.")
	}
}

// manyVersions names the provider, so that a caller can pass a configuration of it.
func (r renderer) manyVersions(file *body) {
	r.requirements(file, "tflint-ignore: terraform_unused_required_providers", true)
}

func (r renderer) manySource() string {
	if r.library != nil {
		return r.library.SubAddress(r.Dir(), "many")
	}
	return r.usualSource() + "/many"
}

func (r renderer) manyReadme() []byte {
	p := newPage(r.ownership)
	p.paragraph("# Many ", prose(r.Name()))
	p.paragraph("Calls [the module](../README.md) once for each entry of `items`, " +
		"for callers such as Terragrunt that cannot use `for_each`.")
	p.hcl(func(file *body) {
		call := r.call(file, r.manySource())
		for _, variable := range r.constants() {
			if value, isSet := r.Example[variable.Name]; isSet {
				call.setValue(variable.Name, value)
			}
		}
		for _, group := range r.inputGroups() {
			item := map[string]cty.Value{}
			for _, variable := range group.variables {
				if value, isSet := r.Example[variable.Name]; isSet {
					item[variable.Name] = value
				}
			}
			if len(item) > 0 || !group.writeOnly {
				call.setValue("items"+group.suffix, cty.ObjectVal(map[string]cty.Value{"first": cty.ObjectVal(item)}))
			}
		}
	})
	p.paragraph("- `items` holds the module's inputs for each instance, by a key of your choice.")
	p.line("- `defaults` holds the same inputs for every item that leaves them out or null. " +
		"An item's value replaces the default whole.")
	if len(r.inputGroups()) > 1 {
		p.line("- `items_write_only` and `defaults_write_only` do the same for write-only inputs, and take ephemeral values.")
	}
	for _, variable := range r.constants() {
		p.line("- ", code(variable.Name), " is one input for all items, since it must be known when modules are installed.")
	}
	p.line("- Each output of the module is a map here, by the keys of `items`.")
	r.schemaSection(p, "`items`", r.Dir()+"/many", itemsSchemaName)
	return p.Bytes()
}
