package emit

import (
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
	p.paragraph("Generated from the blueprint ", code(r.Name()), " and the schema of ", strings.Join(releases, " and "), ". Needs Terraform ", r.RequiredVersion, " or later.")
}

func (r renderer) blueprintSections(p *page) {
	r.resourceTable(p)
	r.wiringDiagram(p)
	p.paragraph("## What it always does")
	for _, resource := range r.Resources {
		settings := settingsOf(resource)
		if written := resource.Written.Syntax.Body; len(settings) == 0 && !resource.Lifecycle.IsSet() && !slices.ContainsFunc(written.Blocks, isLifecycle) {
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
			p.line("- House rules give it ", code(string(writeHCL(func(file *body) { file.lifecycle(resource.Lifecycle) }))), ".")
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
	for _, resource := range r.Resources {
		address, inputs := code(resource.Reference()), "none"
		if link := typePage(resource.Target); link != "" {
			address = "[" + address + "](" + link + ")"
		}
		if resource.Inputs == nil {
			inputs = "the top-level ones"
		} else if variable := resource.Inputs.Binding.Input; variable != nil {
			inputs = code(variable.Name)
		}
		p.line("| ", address, " | ", strings.ReplaceAll(whenMade(resource), "|", `\|`), " | ", inputs, " |")
	}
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
			if resource.Inputs != nil && slices.Contains([]string{" == null ? 0 : 1", " != null ? 1 : 0"}, strings.TrimPrefix(text, "var."+resource.Inputs.Name)) {
				return "if " + code(resource.Inputs.Name) + " is set"
			}
			return "by " + code(name+" = "+text)
		}
	}
	return "always"
}

// wiringDiagram draws an arrow to each block from those that it reads. Addresses are identifiers, so they need no escaping.
func (r renderer) wiringDiagram(p *page) {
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
	for _, resource := range r.Resources {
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
	p.paragraph("An arrow leads to a block from one that it reads or waits for. It is dotted where the resource is optional or repeated.")
}
