package emit

import (
	"fmt"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
)

// outputs reads the primary resource once, into a local. Terraform decodes the whole resource
// anew for each expression that names it, which would be most of a module's cost in a plan.
func (r renderer) outputs(file *body) {
	locals := file.block("locals")
	if r.DeprecatedLocal == "" {
		locals.setTokens(r.ResultsLocal, results(r.Primary, r.Primary.Twins...))
	} else {
		locals.set(r.DeprecatedLocal, r.Primary.Reference())
		locals.setTokens(r.ResultsLocal, singleResults("local."+r.DeprecatedLocal, r.Primary))
	}
	for _, output := range r.Outputs {
		switch {
		case output.IsWritten:
		case output.Member != nil:
			r.output(file, output, results(output.Member))
		default:
			r.output(file, output, tokens{}.text(r.result(output.Field.Name)))
		}
	}
	if all := r.allOutputs(); all != nil {
		r.output(file, all, tokens{}.text("local."+r.ResultsLocal))
	}
}

// results gives a resource's attributes as an object, or as null, a list or a map of them.
func results(resource *model.Resource, twins ...*model.Resource) tokens {
	address := resource.Reference()
	if resource.Instances == model.One {
		return singleResults(address, resource)
	}
	object := resultsObject(resource)
	switch resource.Instances {
	case model.AtMostOne:
		// one() would make the whole object sensitive if one value in it is.
		lists := tokens{}.call("concat")
		for _, one := range append([]*model.Resource{resource}, twins...) {
			instances := one.Reference()
			if !one.HasInstanceKeys() {
				instances += "[*]"
			}
			lists = append(lists.marks("[").text("for r in "+instances+" :"), object...).marks("],")
		}
		return lists.marks("[").text("null").marks("])[").text("0").marks("]")
	case model.Counted:
		return append(tokens{}.marks("[").text("for r in "+address+" :"), object...).marks("]")
	default:
		return append(tokens{}.marks("{").text("for k, r in "+address+" : k =>"), object...).marks("}")
	}
}

func singleResults(expr string, resource *model.Resource) tokens {
	return append(tokens{}.marks("[").text("for r in ["+expr+"] :"),
		resultsObject(resource)...).marks("][").text("0").marks("]")
}

// resultsObject reads the instance r. It names each attribute, since the whole of r holds the deprecated ones too.
func resultsObject(resource *model.Resource) tokens {
	object := tokens{}.marks("{")
	if len(resource.Results) > 0 {
		object = object.marks("\n")
	}
	for _, result := range resource.Results {
		object = object.key(objectKey(result.Field.Name)).readable(member("r", result.Field.Name), result.Field,
			1).marks("\n")
	}
	return object.marks("}")
}

// readable gives the value at expr without the fields that are withheld from outputs.
// It never compares the value with null, since that would read all of it.
func (t tokens) readable(expr string, field *model.Field, depth int) tokens {
	switch {
	case !field.HoldsWithheld():
		return t.text(expr)
	case field.Nesting == model.Object:
		return t.text("length("+expr+"[*]) == 0 ? null :").readableObject(expr, field, depth)
	}
	element, opening, closing := fmt.Sprint("v", depth), "[", "]"
	loop := "for " + element + " in " + expr + " :"
	if field.Nesting == model.Map {
		loop, opening, closing = "for k, "+element+" in "+expr+" : k =>", "{", "}"
	}
	if field.Syntax == model.Block {
		return t.marks(opening).text(loop).readableObject(element, field, depth).marks(closing)
	}
	// Unlike blocks, an attribute and each of its elements may be null.
	t = t.text("can(length(" + expr + "))").marks("?" + opening).text(loop + " length(" + element + "[*]) == 0 ? null :")
	return t.readableObject(element, field, depth).marks(closing).text(": null")
}

func (t tokens) readableObject(expr string, object *model.Field, depth int) tokens {
	t = t.marks("{\n")
	for _, field := range object.Fields {
		if !field.Withheld && !field.IsExtra {
			t = t.key(objectKey(field.Name)).readable(member(expr, field.Name), field, depth+1).marks("\n")
		}
	}
	return t.marks("}")
}

// result reads one attribute of the primary resource, or of each of its instances.
func (r renderer) result(name string) string {
	switch local := "local." + r.ResultsLocal; r.Primary.Instances {
	case model.One:
		return member(local, name)
	case model.AtMostOne:
		return "one(" + member(local+"[*]", name) + ")"
	case model.Counted:
		return member(local+"[*]", name)
	default:
		return "{ for k, r in " + local + " : k => " + member("r", name) + " }"
	}
}

// allOutputs is nil if a blueprint writes an output of that name.
func (r renderer) allOutputs() *model.Output {
	if r.AllOutputs == "" {
		return nil
	}
	return &model.Output{
		Name: r.AllOutputs, Description: "All attributes of the `" + r.Primary.Type + "`, as one object.",
		Sensitive: r.HasSensitiveOutput(),
	}
}

func (r renderer) output(file *body, output *model.Output, value tokens) {
	b := file.block("output", output.Name)
	b.set("description", tfexpr.Quote(output.Description))
	b.setTokens("value", value)
	if output.Sensitive {
		b.set("sensitive", "true")
	}
	if r.Primary.Kind == schema.Ephemeral || output.Ephemeral {
		b.set("ephemeral", "true")
	}
}
