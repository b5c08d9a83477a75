package emit

import (
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfexpr"
)

// exampleTest plans the module itself, with the example's values. A test that named the example would make
// init and validate load the module as a child too, and with it whatever Terragrunt generates into a root.
func (r renderer) exampleTest(file *body) {
	if r.Kind == schema.Ephemeral {
		r.ephemeralTest(file)
		return
	}
	for _, requirement := range r.Requirements() {
		file.emptyBlock("mock_provider", requirement.Name)
		for _, alias := range requirement.Aliases {
			file.block("mock_provider", requirement.Name).set("alias", tfexpr.Quote(alias))
		}
	}
	run := file.block("run", "example")
	run.set("command", "plan")
	if len(r.Example) > 0 {
		r.exampleValues(run.block("variables"))
	}
}

// ephemeralTest goes through the example, since a module with ephemeral outputs cannot be a root.
func (r renderer) ephemeralTest(file *body) {
	file.comment("Terraform cannot mock an ephemeral resource. This plan targets nothing, so the")
	file.comment("example is validated, and the provider is neither configured nor asked to open it.")
	run := file.adjacentBlock("run", "example")
	run.set("command", "plan")
	run.block("module").set("source", `"./examples/basic"`)
	run.block("plan_options").set("target", "[terraform_data.nothing]")
}
