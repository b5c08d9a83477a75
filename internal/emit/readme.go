package emit

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
)

// mostOmissionsShown keeps a long list of what max_depth cut from burying the inputs; the rest is folded.
const mostOmissionsShown = 10

var registrySections = map[schema.Kind]string{
	schema.Resource: "resources", schema.Data: "data-sources", schema.Ephemeral: "ephemeral-resources",
}

func (r renderer) readme() []byte {
	p := newPage(r.ownership)
	r.introduction(p)
	p.paragraph("## Example")
	p.hcl(func(file *body) { r.exampleCall(file, r.usualSource()) })
	r.exampleLinks(p)
	if r.Many {
		p.paragraph("For many instances in one call, use [`many/`](many/README.md).")
	}
	r.schemaSection(p, "inputs", r.Dir(), inputsSchemaName)
	if r.Blueprint != nil {
		r.blueprintSections(p)
	} else {
		r.limitsSection(p)
		r.houseRulesSection(p)
		newReference(r, p).write()
		r.closingSections(p)
	}
	r.credit(p)
	return p.Bytes()
}

func (r renderer) closingSections(p *page) {
	if r.Primary.Kind == schema.Resource && r.Primary.Instances == model.One {
		r.importSection(p)
	}
	// The call would have tens of thousands of lines, and the sections above give each shape once.
	if len(r.Variables) > 0 && r.CountInputs() <= model.SlowModuleInputs {
		p.paragraph("## Every input")
		p.paragraph("<details>\n<summary>A call with every input, and each one's type</summary>")
		p.hcl(r.fullCall)
		p.paragraph("</details>")
	}
}

// usualSource does not follow --out, so that a module's files are the same wherever they are written.
func (r renderer) usualSource() string {
	if r.library != nil {
		return r.library.Address(r.Dir())
	}
	return "./modules/" + r.Dir()
}

func (r renderer) introduction(p *page) {
	if r.Blueprint != nil {
		r.blueprintIntroduction(p)
		return
	}
	p.paragraph("# ", prose(r.Primary.Type))
	wrapped, release := code(r.Primary.Type), providerRelease(r.Primary.Provider.Address.String(),
		r.Primary.Provider.Version)
	if link := typePage(r.Primary.Target); link != "" {
		wrapped = "[" + wrapped + "](" + link + ")"
	} else if link := providerDocs(r.Primary.Provider); link != "" {
		release = "[" + release + "](" + link + ")"
	}
	p.paragraph("Wraps the ", wrapped, " ", r.Primary.Kind.Noun(), " of ", release, ". Needs Terraform ",
		r.RequiredVersion, " or later.")
	if r.Primary.Deprecated {
		p.paragraph("> ", prose(model.Deprecation(r.Primary.Docs)))
	}
	if description := prose(r.Primary.Text()); description != "" {
		p.paragraph(description)
	}
	if r.Primary.Kind == schema.Ephemeral {
		p.paragraph("Its outputs are ephemeral, so it works only as a child module, not as a root.")
	}
}

func providerRelease(source, version string) string {
	return strings.TrimSpace(code(source) + " " + prose(version))
}

// providerDocs is the front page of the provider's documentation. It is "" for a private registry, whose pages have no
// known form.
func providerDocs(provider *model.Provider) string {
	if provider.Address.Host != "" {
		return ""
	}
	return "https://registry.terraform.io/providers/" + provider.Address.String() + "/" +
		url.PathEscape(cmp.Or(provider.Version, "latest")) + "/docs"
}

// typePage is "" unless the provider's pages were read. The registry names a page after its file, which a schema does
// not tell.
func typePage(target model.Target) string {
	docs, name := providerDocs(target.Provider), target.Described().Page
	if docs == "" || name == "" {
		return ""
	}
	return docs + "/" + registrySections[target.Kind] + "/" + url.PathEscape(name)
}

// credit names the pages that the module's descriptions and example were taken from.
func (r renderer) credit(p *page) {
	var sources []string
	taken := "Descriptions that the schema lacks"
	for _, resource := range r.Resources {
		if resource.Suggested != nil {
			taken = "Values of the example, and descriptions that the schema lacks,"
		}
		saved := resource.Described()
		if len(saved.Fields) == 0 && saved.Description == "" && resource.Suggested == nil {
			continue
		}
		source := "the page " + code(saved.Page)
		if link := typePage(resource.Target); link != "" {
			source = "[" + source + "](" + link + ")"
		}
		if source += " of " + providerRelease(resource.Provider.Address.String(),
			saved.ProviderVersion); !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if len(sources) > 0 {
		p.paragraph("## Credit")
		p.paragraph(taken, " are from ", strings.Join(sources, ", "),
			". They are the work of the provider's authors, under its licence.")
	}
}

func (r renderer) limitsSection(p *page) {
	notes := slices.Concat(r.Notes, r.withheldNotes())
	if len(notes)+len(r.Omissions) == 0 {
		return
	}
	p.paragraph("## Limits")
	p.gap()
	for _, note := range notes {
		p.line("- ", prose(note))
	}
	for i, omission := range r.Omissions {
		if i == mostOmissionsShown {
			p.paragraph("<details>\n<summary>More that is left out</summary>\n")
		}
		p.line("- ", code(omission.Path), " is left out: ", prose(omission.Reason), ".")
	}
	if len(r.Omissions) > mostOmissionsShown {
		p.paragraph("</details>")
	}
}

func (r renderer) validationRules() (rules []string) {
	for _, variable := range r.Variables {
		for _, validation := range variable.Validations {
			rule := code(variable.Name) + " must meet " + code(validation.ConditionText) + "."
			if message, diags := validation.ErrorMessage.Value(nil); !diags.HasErrors() && message.Type() == cty.String &&
				!message.IsNull() {
				rule += " " + prose(message.AsString())
			}
			rules = append(rules, rule)
		}
	}
	return rules
}

func (r renderer) withheldNotes() []string {
	var notes []string
	for _, resource := range r.Resources {
		var paths []string
		model.Visit(resource.Fields, func(field *model.Field, path model.Path) bool {
			if field.Withheld {
				paths = append(paths, path.String())
			}
			return true
		})
		if len(paths) > 0 {
			notes = append(notes, "The outputs of `"+resource.Reference()+"` leave out "+model.ListNames(paths,
				mostOmissionsShown)+
				", since Terraform warns of any output that holds a deprecated field.")
		}
	}
	return notes
}

func (r renderer) houseRulesSection(p *page) {
	rules := r.validationRules()
	if r.HasHouseRules {
		rules = slices.Concat(settingsOf(r.Primary), r.localSettings(), rules)
	}
	if len(rules) == 0 && !r.Primary.Lifecycle.IsSet() {
		return
	}
	p.paragraph("## House rules")
	if len(rules) > 0 {
		p.paragraph("- ", strings.Join(rules, "\n- "))
	}
	if r.Primary.Lifecycle.IsSet() {
		p.hcl(func(file *body) { file.lifecycle(r.Primary.Lifecycle) })
	}
}

// shownValue spells a field's default or fixed value, unless it is a secret.
func shownValue(field *model.Field) string {
	if isSecret(field) {
		return "a sensitive value"
	}
	return code(inlineValue(field.Value))
}

func (r renderer) importSection(p *page) {
	p.paragraph("## Import")
	if len(r.Resources) > 1 {
		p.paragraph("Each resource is imported by itself, at its address in the README's table. This is for the first.")
	}
	if len(r.Primary.Identity) > 0 {
		p.paragraph("By identity, on Terraform 1.12 or later. Before that, give `id` in its place, " +
			"in the form that the provider documents.")
	} else {
		p.paragraph("If the provider can import this type, its documentation gives the form of the ID.")
	}
	p.hcl(func(file *body) {
		b := file.block("import")
		b.set("to", "module."+r.Name()+"."+r.Primary.Reference())
		if len(r.Primary.Identity) == 0 {
			b.set("id", `"<id>"`)
			return
		}
		identity := tokens{}.marks("{\n")
		for _, part := range r.Primary.Identity {
			remark := ""
			if !part.Required {
				remark = "optional"
			}
			identity = identity.key(objectKey(part.Name)).text(inlineValue(part.Example)).endLine(remark)
		}
		b.setTokens("identity", identity.marks("}"))
	})
}

// fullCall shows the shape of every input, with its type where its value would be.
func (r renderer) fullCall(file *body) {
	call := r.call(file, r.usualSource())
	for _, variable := range r.Variables {
		call.setTokens(variable.Name, tokens{}.outline(variable.Type))
	}
}

func (t tokens) outline(ty *model.Type) tokens {
	closing := "}"
	switch ty.Field.Shape {
	case model.Plain:
		return t.text(plainType(ty.Field))
	case model.List:
		t, closing = t.marks("["), "}]"
	case model.Map:
		t, closing = t.marks("{").key(`"key"`), "}}"
	}
	if t = t.marks("{"); len(ty.Keys) > 0 {
		t = t.marks("\n")
	}
	for _, key := range ty.Keys {
		t = t.key(objectKey(key.Field.Name)).outline(&key).marks("\n")
	}
	return t.marks(closing)
}
