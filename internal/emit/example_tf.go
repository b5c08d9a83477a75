package emit

import "tfmodgen/internal/terraform/tfexpr"

// example declares the provider itself, because a mock attaches only to a provider that the root requires.
func (r renderer) example(file *body) {
	r.versions(file)
	r.exampleCall(file, "../..")
	for _, output := range r.ExampleOutputs {
		block := file.block("output", output.Name)
		if output.Description != "" {
			block.set("description", tfexpr.Quote(output.Description))
		}
		block.set("value", "module."+r.Name()+"."+output.Name)
		if output.Sensitive {
			block.set("sensitive", "true")
		}
	}
}

func (r renderer) exampleCall(file *body, source string) {
	file.gap()
	if r.ExampleProblem != "" {
		file.comment("This example does not plan yet: " + r.ExampleProblem)
	}
	r.exampleValues(r.call(file, source))
}

func (r renderer) exampleValues(block *body) {
	for _, name := range shortFirst(r.Example) {
		block.setValue(name, r.Example[name])
	}
}

func (r renderer) call(file *body, source string) *body {
	call := file.adjacentBlock("module", r.Name())
	call.set("source", tfexpr.Quote(source))
	r.passProviders(call, false)
	call.gap()
	return call
}
