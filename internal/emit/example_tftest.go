package emit

import "tfmodgen/internal/schema"

func (r renderer) exampleTest(w *hclWriter) {
	if r.Kind == schema.Ephemeral {
		w.comment("Terraform cannot mock an ephemeral resource. This plan targets nothing, so the")
		w.comment("example is validated, and the provider is neither configured nor asked to open it.")
	} else {
		w.line("mock_provider ", quote(r.Provider.LocalName()), " {}")
		w.gap()
	}
	w.open(`run "example" {`)
	w.key("command").line("plan")
	w.gap()
	w.open("module {")
	w.key("source").line(`"./examples/basic"`)
	w.close("}")
	if r.Kind == schema.Ephemeral {
		w.gap()
		w.open("plan_options {")
		w.key("target").line("[terraform_data.nothing]")
		w.close("}")
	}
	w.close("}")
}
