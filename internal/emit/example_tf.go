package emit

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

func (r renderer) addExample(files Files) {
	if name := cmp.Or(r.ExampleName, model.BasicExample); !r.HasWrittenExample() {
		files["examples/"+name+"/main.tf"] = r.hclFile(r.example)
		r.addMocks(files, name)
	}
}

// exampleLinks writes nothing for a plain module, whose README shows its one example whole.
func (r renderer) exampleLinks(p *page) {
	if r.Blueprint == nil {
		return
	}
	var links []string
	for _, name := range r.ExampleNames() {
		links = append(links, "["+code(name)+"](examples/"+url.PathEscape(name)+")")
	}
	p.paragraph("Examples that you can run: ", strings.Join(links, ", "), ".")
}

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
	shown := map[string]cty.Value{}
	for name, value := range r.Example {
		shown[name] = withDocuments(value)
	}
	r.call(file, source).setValues(shown)
}

func (r renderer) call(file *body, source string) *body {
	call := file.adjacentBlock("module", r.Name())
	call.set("source", tfexpr.Quote(source))
	r.passProviders(call, false)
	call.gap()
	return call
}
