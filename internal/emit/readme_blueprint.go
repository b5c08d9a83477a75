package emit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// title finds a first-level heading, in either of Markdown's forms or in HTML, among a page's first lines.
var title = regexp.MustCompile(`^(?:.*\n){0,9}(?:# |=+\n|.*<h1)`)

// blueprintIntroduction starts with the blueprint's own README, which is Markdown already.
func (r renderer) blueprintIntroduction(p *page) {
	own := withUnixLines(r.Blueprint.Files["README.md"])
	if !title.Match(own) {
		p.paragraph("# ", prose(r.Name()))
	}
	if len(own) > 1 {
		p.gap()
		p.Write(own)
	}
	var releases []string
	for _, requirement := range r.Requirements() {
		if provider := requirement.Provider; provider != nil {
			releases = append(releases, providerRelease(provider.Address.String(), provider.Version))
		}
	}
	p.paragraph("Generated from the blueprint ", code(r.Name()), " and the schema of ", strings.Join(releases, " and "),
		". Needs Terraform ", r.RequiredVersion, " or later.")
}

// blueprintSections writes what a caller needs first, and leaves the rest to the reference page.
func (r renderer) blueprintSections(p *page) {
	for _, note := range r.Notes {
		p.paragraph("> ", prose(note))
	}
	r.resourceTable(p)
	reference := newReference(r, p)
	reference.sectionsFile = model.ReferenceFile
	reference.inputs()
	reference.outputList()
	p.paragraph("## Reference")
	p.paragraph("[", code(model.ReferenceFile), "](", model.ReferenceFile, ") has the keys of each nested object, ",
		"the wiring, the values that the module always sets, and what it leaves out.")
}

func (r renderer) referencePage() []byte {
	p := newPage(r.ownership)
	p.paragraph("# Reference of ", prose(r.Name()))
	p.paragraph("The [README](README.md) has an example, the resources, and the top-level inputs and outputs.")
	r.wiringDiagram(p)
	r.alwaysSection(p)
	r.limitsSection(p)
	// Going through the inputs and outputs as the README does finds the same sections, under the same anchors.
	reference := newReference(r, &page{})
	reference.inputs()
	reference.outputList()
	reference.page = p
	reference.nestedObjects()
	r.closingSections(p)
	r.credit(p)
	return p.Bytes()
}

func (r renderer) alwaysSection(p *page) {
	p.paragraph("## What it always does")
	for _, resource := range r.WithInputs() {
		settings := settingsOf(resource)
		if written := resource.Written.Syntax.Body; len(settings) == 0 && !resource.Lifecycle.IsSet() &&
			!slices.ContainsFunc(written.Blocks, isLifecycle) {
			continue
		}
		p.paragraph(code(resource.Reference()), ":")
		p.gap()
		for _, setting := range settings {
			p.line("- ", setting)
		}
		for _, block := range resource.Written.Syntax.Body.Blocks {
			if isLifecycle(block) {
				p.line("- It has ", code(tfexpr.Text(resource.Written.File.Bytes, block.Range())), ".")
			}
		}
		if resource.Lifecycle.IsSet() {
			lifecycle := writeHCL(func(file *body) { file.lifecycle(resource.Lifecycle) })
			p.line("- House rules give it ", code(string(lifecycle)), ".")
		}
	}
	if locals := r.localSettings(); len(locals) > 0 {
		p.paragraph("In those:")
		p.paragraph("- ", strings.Join(locals, "\n- "))
	}
	if rules := r.validationRules(); len(rules) > 0 {
		p.paragraph("It checks its inputs:")
		p.paragraph("- ", strings.Join(rules, "\n- "))
	}
}

func isLifecycle(block *hclsyntax.Block) bool { return block.Type == "lifecycle" }

func (r renderer) resourceTable(p *page) {
	p.paragraph("## Resources")
	p.paragraph("| Resource | Made | Its inputs |\n|---|---|---|")
	for _, resource := range r.WithInputs() {
		address := code(resource.Reference())
		if resource.Called != nil {
			address += ", the blueprint " + code(resource.Type)
		} else if link := typePage(resource.Target); link != "" {
			address = "[" + address + "](" + link + ")"
		}
		p.line("| ", address, " | ", strings.ReplaceAll(whenMade(resource), "|", `\|`), " | ", inputsOf(resource), " |")
	}
}

// inputsOf names a block's own variable, and the others that input blocks have made of its fields.
func inputsOf(resource *model.Resource) string {
	if resource.Inputs == nil {
		return "the top-level ones"
	}
	var names []string
	add := func(variable *model.Variable) {
		if variable != nil && !slices.Contains(names, code(variable.Name)) {
			names = append(names, code(variable.Name))
		}
	}
	add(resource.Inputs.Binding.Input)
	model.Visit(resource.Fields, func(field *model.Field, _ model.Path) bool {
		if from := field.Binding.From; from != nil {
			add(from[0].Binding.Input)
		}
		if written := field.Binding.Written; written != nil && written.Further != nil {
			add(written.Further.Binding.From[0].Binding.Input)
		}
		return true
	})
	return cmp.Or(strings.Join(names, ", "), "none")
}

func whenMade(resource *model.Resource) string {
	for _, name := range []string{"for_each", "count"} {
		repetition := resource.Written.Attributes[name]
		switch {
		case repetition == nil:
		case resource.Inputs != nil && resource.Inputs.Shape == model.Map:
			return "for each entry of " + code(resource.Inputs.Name)
		default:
			text := oneLine(tfexpr.Text(resource.Written.File.Bytes, repetition.Expr.Range()))
			tests := []string{" == null ? 0 : 1", " != null ? 1 : 0"}
			if resource.Inputs != nil && slices.Contains(tests, strings.TrimPrefix(text, "var."+resource.Inputs.Name)) {
				return "if " + code(resource.Inputs.Name) + " is set"
			}
			return "by " + code(name+" = "+text)
		}
	}
	return "always"
}

// wiringDiagram draws an arrow to each block from those that it reads. An address needs no escaping.
func (r renderer) wiringDiagram(p *page) {
	p.paragraph("## Wiring")
	p.paragraph("```mermaid\nflowchart LR")
	nodes := map[string]string{}
	node := func(address, opening, closing string) string {
		if nodes[address] == "" {
			nodes[address] = fmt.Sprint("n", len(nodes))
			p.line("  ", nodes[address], opening, `"`, address, `"`, closing)
		}
		return nodes[address]
	}
	isConditional := map[string]bool{}
	for _, resource := range r.WithInputs() {
		node(resource.Reference(), "[", "]")
		isConditional[resource.Reference()] = resource.Instances != model.One
	}
	for _, wire := range r.Blueprint.Wiring {
		from, to, arrow := node(wire.From, "([", "])"), node(wire.To, "([", "])"), " --> "
		if isConditional[wire.To] {
			arrow = " -.-> "
		}
		p.line("  ", from, arrow, to)
	}
	p.line("```")
	p.paragraph("An arrow leads to a block from one that it reads or waits for. ",
		"It is dotted where the resource is optional or repeated.")
}
