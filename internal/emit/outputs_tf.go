package emit

import (
	"tfmodgen/internal/model"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfexpr"
)

func (r renderer) outputs(w *hclWriter) {
	for _, output := range r.Outputs {
		r.output(w, output.Name, output.Description, output.Sensitive, func() { w.line(r.result(output.Field)) })
	}
	r.output(w, r.AllOutputs, r.allOutputsDescription(), r.HasSensitiveOutput(), func() {
		if len(r.Outputs) == 0 {
			w.line("{}")
			return
		}
		w.open("{")
		for _, output := range r.Outputs {
			w.key(objectKey(output.Field.Name)).line(r.result(output.Field))
		}
		w.close("}")
	})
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

func (r renderer) output(w *hclWriter, name, description string, sensitive bool, writeValue func()) {
	w.gap()
	w.open("output ", quote(name), " {")
	w.key("description").line(quote(description))
	w.key("value")
	writeValue()
	if sensitive {
		w.key("sensitive").line("true")
	}
	if r.Kind == schema.Ephemeral {
		w.key("ephemeral").line("true")
	}
	w.close("}")
}
