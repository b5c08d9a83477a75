package emit

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
)

// exampleTest plans the module itself, with the example's values. A test that named the example would make
// init and validate load the module as a child too, and with it whatever Terragrunt generates into a root.
func (r renderer) exampleTest(file *body) {
	isEphemeral := func(block *model.Resource) bool { return block.Kind == schema.Ephemeral }
	if isEphemeral(r.Resource) || r.Blueprint != nil && slices.ContainsFunc(r.Blueprint.DataSources, isEphemeral) {
		r.ephemeralTest(file)
		return
	}
	for _, requirement := range r.Requirements() {
		if requirement.Source == load.BuiltInProvider {
			continue
		}
		for _, alias := range append([]string{""}, requirement.Aliases...) {
			r.mockProvider(file, requirement, alias)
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
