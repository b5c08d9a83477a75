package emit

import (
	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfexpr"
)

func (r renderer) outputs(file *body) {
	all := tokens{}.marks("{")
	if len(r.Outputs) > 0 {
		all = all.marks("\n")
	}
	for _, output := range r.Outputs {
		r.output(file, output.Name, output.Description, output.Sensitive, tokens{}.text(r.result(output.Field)))
		all = all.key(objectKey(output.Field.Name)).text(r.result(output.Field)).marks("\n")
	}
	r.output(file, r.AllOutputs, r.allOutputsDescription(), r.HasSensitiveOutput(), all.marks("}"))
}

// result reads a field of the wrapped block. Straight after a resource's address, Terraform
// refuses .count and takes ["name"] for an instance key; a list of one hides the address from it.
func (r renderer) result(field *model.Field) string {
	if field.Name == "count" || !tfexpr.IsIdentifier(field.Name) {
		return member("["+r.Reference()+"][0]", field.Name)
	}
	return member(r.Reference(), field.Name)
}

func (r renderer) allOutputsDescription() string {
	return "All other outputs of the `" + r.Type + "`, as one object."
}

func (r renderer) output(file *body, name, description string, sensitive bool, value tokens) {
	b := file.block("output", name)
	b.set("description", tfexpr.Quote(description))
	b.setTokens("value", value)
	if sensitive {
		b.set("sensitive", "true")
	}
	if r.Kind == schema.Ephemeral {
		b.set("ephemeral", "true")
	}
}
