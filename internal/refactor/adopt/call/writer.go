package call

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/secrets"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// Mode says what becomes of a difference.
type Mode uint8

const (
	// Exact turns a difference into a refusal.
	Exact Mode = iota
	// AllowChanges lists differences.
	AllowChanges
	// InBlueprint lists them too, and leaves to the caller the fields that the blueprint writes.
	InBlueprint
)

// Subject is a block of the user's, with the module that is to take it.
type Subject struct {
	Dir      *refs.Module
	Resource *load.Resource
	Module   *model.Module
	Secrets  *secrets.Finder
	Mode     Mode
}

// Writer writes one Subject. It copies the user's expressions and comments, and leaves indentation to the formatter.
type Writer struct {
	// Refusal is the first obstacle. The writer goes on after it.
	Refusal     *refactor.Refusal
	Differences []Difference
	// Sets lists the places to which a house rule's `set` applies.
	Sets []SetField
	// Undecided names the validations that only a plan can decide.
	Undecided []string

	dir      *refs.Module
	resource *load.Resource
	module   *model.Module
	secrets  *secrets.Finder
	mode     Mode
	edits    []edit.Edit
}

// Writer takes the edits to the references inside the resource.
func (s Subject) Writer(edits []edit.Edit) *Writer {
	return &Writer{
		dir: s.Dir, resource: s.Resource, module: s.Module, secrets: s.Secrets, mode: s.Mode, edits: slices.Clip(edits),
	}
}

// Check tries a call of a plain module, and leaves the findings in the writer's fields.
func (w *Writer) Check() {
	w.CheckLifecycle()
	text := w.Call("trial", "trial")
	if w.Refusal == nil {
		w.checkRuleCode(text)
	}
}

// Call gives the text of a call of a plain module.
func (w *Writer) Call(name, source string) string {
	resource := w.resource
	items, layout := w.Items(resource.Syntax)
	entries := []Entry{{Key: "source", Value: tfexpr.Quote(source)}}
	if resource.Attributes["provider"] == nil && resource.ProviderName() != w.module.Primary.Provider.LocalName() {
		entries = append(entries, Entry{Key: "providers", Value: w.providers(resource.ProviderName())})
	}
	own := w.arguments(items)
	if len(own) > 0 && !followsSource(own[0].Key) {
		own[0].Note.Lead = "\n" + own[0].Note.Lead
	}
	entries = append(entries, own...)
	if enabled := EnabledArgument(resource.Syntax); enabled != nil {
		body := Object(edit.Layout{}, []Entry{{Key: "enabled", Value: w.ValueText(enabled)}})
		entries = append(entries, Entry{Key: "lifecycle", Value: body, isBlock: true})
	}
	layout.OneLine = false
	text := "module " + tfexpr.Quote(name) + " " + Object(layout, entries)
	opening, rest, _ := strings.Cut(text, "\n")
	text = opening + "\n" + edit.LostComments(w.verbatim(resource.Syntax.Range()), text, "\n") + rest
	return edit.WithLineEnd(text, edit.LineEnd(resource.File, resource.Syntax))
}

// followsSource reports whether an argument stands below `source` with no blank line between.
func followsSource(key string) bool { return key == "count" || key == "for_each" || key == "providers" }

func (w *Writer) arguments(items []Item) (entries []Entry) {
	for _, given := range w.ByField(w.module.Primary.Fields, items, w.resource.DefRange, true) {
		if given.Field == nil {
			entries = append(entries, w.metaArgument(given.Items[0]))
			continue
		}
		entry, writeOnly := w.EntryFor(given)
		variable := given.Field.Binding.Input
		if variable != nil {
			entry.Key = variable.Name
		}
		entries = append(entries, entry)
		if variable != nil && writeOnly != "" {
			entries = append(entries, Entry{Key: variable.Companion.Name, Value: writeOnly, Note: edit.Note{Lead: "\n"}})
		}
	}
	return entries
}

// Refuse notes an obstacle, unless there is one already.
func (w *Writer) Refuse(reason refactor.Reason, place hcl.Range, format string, args ...any) {
	if w.Refusal == nil {
		w.Refusal = refactor.Refuse(reason, place, format, args...)
	}
}

// differ notes what a house rule would change. The advice is shown only if that keeps the resource from moving.
func (w *Writer) differ(place hcl.Range, detail, advice string) {
	if w.mode == Exact {
		w.Refuse(HouseRules, place, "%s%s", detail, advice)
	} else {
		w.Differ(place, detail)
	}
}

// Differ lists a difference, once.
func (w *Writer) Differ(place hcl.Range, detail string) {
	if !slices.ContainsFunc(w.Differences, func(d Difference) bool { return d.Detail == detail }) {
		w.Differences = append(w.Differences, Difference{w.resource.Address(), place, detail})
	}
}

func (w *Writer) verbatim(place hcl.Range) string {
	return string(place.SliceBytes(w.resource.File.Bytes))
}

func (w *Writer) text(place hcl.Range) string {
	return edit.Apply(w.resource.File.Bytes, place.Start.Byte, place.End.Byte, w.edits)
}

// ValueText gives all that follows an argument's equals sign.
func (w *Writer) ValueText(attribute *hclsyntax.Attribute) string {
	return strings.TrimLeft(w.text(hcl.Range{Start: attribute.EqualsRange.End, End: attribute.SrcRange.End}), " \t")
}

func (w *Writer) providers(configuration string) string {
	return "{ " + w.module.Primary.Provider.LocalName() + " = " + configuration + " }"
}

func (w *Writer) metaArgument(item Item) Entry {
	entry := Entry{Note: item.Note}
	switch attribute, isAttribute := item.Node.(*hclsyntax.Attribute); {
	case !isAttribute: // A lifecycle block, which the module has too.
	case attribute.Name != "provider":
		entry.Key, entry.Value = attribute.Name, w.ValueText(attribute)
	default:
		// A call inherits the default configuration, and can pass it only if required_providers declares its name.
		name, configuration := w.resource.ProviderName(), ProviderConfiguration(w.resource)
		isDeclared := slices.ContainsFunc(w.dir.Providers, func(p *load.Provider) bool { return p.Name == name })
		if configuration != name || isDeclared {
			entry.Key, entry.Value = "providers", w.providers(configuration)
		}
	}
	return entry
}

// ProviderConfiguration gives the provider of a block, with its alias.
func ProviderConfiguration(resource *load.Resource) string {
	provider := resource.Attributes["provider"]
	if provider == nil {
		return resource.ProviderName()
	}
	if unquoted, isQuoted := resource.Literal("provider"); isQuoted {
		return unquoted
	}
	return string(provider.Expr.Range().SliceBytes(resource.File.Bytes))
}
