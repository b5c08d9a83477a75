package emit

import "tfmodgen/internal/schema"

func (r renderer) exampleTest(file *body) {
	if r.Kind == schema.Ephemeral {
		file.comment("Terraform cannot mock an ephemeral resource. This plan targets nothing, so the")
		file.comment("example is validated, and the provider is neither configured nor asked to open it.")
	} else {
		file.emptyBlock("mock_provider", r.Provider.LocalName())
		file.gap()
	}
	run := file.adjacentBlock("run", "example")
	run.set("command", "plan")
	run.block("module").set("source", `"./examples/basic"`)
	if r.Kind == schema.Ephemeral {
		run.block("plan_options").set("target", "[terraform_data.nothing]")
	}
}
