package emit

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// exampleTest plans the module itself, with the examples' values. A test that named the example would make
// init and validate load the module as a child too, and with it whatever Terragrunt generates into a root.
func (r renderer) exampleTest(file *body) {
	isEphemeral := func(block *model.Resource) bool { return block.Kind == schema.Ephemeral }
	if isEphemeral(r.Primary) || r.Blueprint != nil && slices.ContainsFunc(r.Blueprint.DataSources, isEphemeral) {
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
	for _, run := range r.TestRuns {
		block := file.block("run", run.Name)
		block.set("command", "plan")
		if len(run.Arguments) > 0 {
			block.block("variables").setValues(run.Arguments)
		}
		for _, assertion := range run.Assertions {
			block.assert(assertion)
		}
	}
}

func (b *body) assert(assertion model.Assertion) {
	value := tfexpr.Literal(assertion.Value)
	condition := assertion.Subject + " == " + value
	message := "The example's " + assertion.Argument + " does not reach " + assertion.Block + "."
	switch assertion.Relation {
	case model.Contains:
		condition = "contains(" + assertion.Subject + ", " + value + ")"
	case model.HasLength:
		condition = "length(" + assertion.Subject + ") == " + value
		message = "The example must plan " + value + " of " + assertion.Block + "."
	}
	block := b.block("assert")
	block.set("condition", condition)
	block.set("error_message", tfexpr.Quote(message))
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
