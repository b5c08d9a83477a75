package emit

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"tfmodgen/internal/model"

	"github.com/zclconf/go-cty/cty"
)

// reference writes a README's inputs, outputs and nested objects. Objects that read alike share one section.
type reference struct {
	renderer renderer
	page     *page
	// sectionsFile is the page that has the sections, or "" for this one.
	sectionsFile string
	seed         maphash.Seed
	digests      map[*model.Field]uint64
	sections     map[uint64]*section
	anchors      map[string]bool
	// pending holds the sections that the part being written is the first to link to.
	pending []*section
}

type section struct {
	object       *model.Field
	path, anchor string
	companion    string // the variable that takes its write-only fields
}

func newReference(r renderer, p *page) *reference {
	return &reference{
		renderer: r, page: p, seed: maphash.MakeSeed(),
		digests: map[*model.Field]uint64{}, sections: map[uint64]*section{}, anchors: map[string]bool{},
	}
}

func (r *reference) write() {
	r.inputs()
	r.outputList()
	r.nestedObjects()
}

func (r *reference) nestedObjects() {
	if len(r.pending) > 0 {
		r.page.paragraph("## Nested objects")
		r.pendingSections()
	}
}

func (r *reference) inputs() {
	r.page.paragraph("## Inputs")
	if len(r.renderer.Variables) == 0 {
		r.page.paragraph("This module has no inputs.")
	}
	writeGroups(r.page, r.renderer.Variables, "### %s", variableGroup, r.variable)
}

func (r *reference) variable(variable *model.Variable) {
	field, companion, description := variable.Field, "", variable.Description
	if variable.Companion != nil {
		companion = variable.Companion.Name
	}
	if variable.Undescribed {
		description = ""
	}
	if variable.IsCompanion {
		r.item(variable.Name, shapeName(field, field.Shape)+", Write-Only", description)
	} else {
		r.item(variable.Name, r.inputLabel(field, variable.Name, companion), description)
	}
}

func (r *reference) outputList() {
	r.page.paragraph("## Outputs")
	if slices.ContainsFunc(r.renderer.Outputs,
		func(o *model.Output) bool { return o.Field.Shape == model.Object && o.Field.Nesting != model.Object }) {
		r.page.paragraph("Outputs have the provider's own shapes, " +
			"so a block that is passed as an object is mostly read as a list of one.")
	}
	if slices.ContainsFunc(r.renderer.Outputs, func(o *model.Output) bool { return o.Field.Binding.Input != nil }) {
		r.page.paragraph("An output that is named like an input gives that input's resulting value.")
	}
	r.page.paragraph("### Read-Only\n")
	for _, output := range r.renderer.Outputs {
		label := shapeName(output.Field, output.Field.Nesting)
		if output.Field.Role != model.Hidden && output.Member == nil {
			label = r.linked(label, output.Field, output.Name, "")
		}
		description := output.Field.Text()
		if output.Member != nil || output.IsWritten {
			description = output.Description
		} else if variable := output.Field.Binding.Input; variable != nil && variable.Name == output.Name {
			description = ""
		} else if variable != nil {
			description = "The resulting value of the input " + code(variable.Name) + "."
		}
		r.item(output.Name, label+flag(output.Sensitive, "Sensitive"), description)
	}
	if all := r.renderer.allOutputs(); all != nil {
		r.item(all.Name, "Object"+flag(all.Sensitive, "Sensitive"), all.Description)
	}
}

// pendingSections writes each section just ahead of those that it is the first to link to.
func (r *reference) pendingSections() {
	sections := r.pending
	for _, s := range sections {
		r.pending = nil
		r.page.paragraph(`<a id="`, s.anchor, `"></a>`)
		r.page.paragraph("### ", code(s.path))
		if !slices.ContainsFunc(s.object.Fields, func(f *model.Field) bool { return f.IsInput() }) && s.object.IsInput() {
			r.page.paragraph("It has nothing to set: its presence is the setting.")
		}
		writeGroups(r.page, s.object.Fields, "%s:", fieldGroup, func(field *model.Field) {
			r.item(field.Name, r.inputLabel(field, s.path+"."+field.Name, s.companion), field.Describe())
		})
		r.pendingSections()
	}
}

func (r *reference) item(name, label, description string) {
	r.page.add("- ", code(name), " (", label, ")")
	if description = prose(description); description != "" {
		r.page.add(" ", description)
	}
	r.page.line()
}

func (r *reference) inputLabel(field *model.Field, path, companion string) string {
	if field.Role == model.ReadOnly {
		return r.linked(shapeName(field, field.Nesting), field, path, "") + flag(field.Sensitive, "Sensitive")
	}
	label := r.linked(shapeName(field, field.Shape), field, path, companion)
	if field.Shape != model.Object && field.MinItems+field.MaxItems > 0 {
		label += ", " + itemRange(field.MinItems, field.MaxItems)
	}
	label += flag(field.Sensitive, "Sensitive") + flag(field.WriteOnly, "Write-Only")
	if field.NestedWriteOnly && companion != "" {
		label += ", set in " + code(companion)
	}
	if field.HasDefault() && !field.IsOpened() {
		label += ", default " + shownValue(field)
	}
	return label
}

func flag(isSet bool, name string) string {
	if isSet {
		return ", " + name
	}
	return ""
}

func (r *reference) linked(label string, field *model.Field, path, companion string) string {
	if field.Shape == model.Plain {
		return label
	}
	digest := r.digest(field)
	s := r.sections[digest]
	if s == nil {
		s = &section{object: field, path: path, anchor: r.newAnchor(path), companion: companion}
		r.sections[digest] = s
		r.pending = append(r.pending, s)
	}
	return "[" + label + "](" + r.sectionsFile + "#" + s.anchor + ")"
}

func (r *reference) newAnchor(path string) string {
	base := "nested-" + strings.Map(func(c rune) rune {
		if c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '_' {
			return c
		}
		return '-'
	}, strings.ToLower(path))
	anchor := base
	for n := 2; r.anchors[anchor]; n++ {
		anchor = base + "-" + strconv.Itoa(n)
	}
	r.anchors[anchor] = true
	return anchor
}

// digest is equal for objects whose sections would read the same.
func (r *reference) digest(object *model.Field) uint64 {
	if digest, known := r.digests[object]; known {
		return digest
	}
	var hash maphash.Hash
	hash.SetSeed(r.seed)
	maphash.WriteComparable(&hash, object.IsInput())
	if object.HoldsWriteOnly {
		// Its section names one variable's companion, so it cannot serve another.
		maphash.WriteComparable(&hash, object)
	}
	for _, field := range object.Fields {
		maphash.WriteComparable(&hash,
			[...]int{int(field.Role), int(field.Shape), int(field.Nesting), field.MinItems, field.MaxItems})
		for _, text := range [...]string{field.Name, field.Describe(), flag(field.Sensitive, "s"), flag(field.WriteOnly, "w")} {
			hash.WriteString(text)
			hash.WriteByte(0)
		}
		if field.HasDefault() {
			hash.WriteString(inlineValue(field.Value))
		}
		if field.Shape == model.Plain {
			hash.WriteString(typeName(field.Type))
		} else {
			hash.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), r.digest(field)))
		}
	}
	r.digests[object] = hash.Sum64()
	return hash.Sum64()
}

func shapeName(field *model.Field, shape model.Shape) string {
	switch shape {
	case model.Object:
		return "Object"
	case model.List:
		return "List of Object"
	case model.Set:
		return "Set of Object"
	case model.Map:
		return "Map of Object"
	default:
		return typeName(field.Type)
	}
}

func typeName(ty cty.Type) string {
	switch {
	case ty == cty.String:
		return "String"
	case ty == cty.Number:
		return "Number"
	case ty == cty.Bool:
		return "Boolean"
	case ty.IsListType():
		return "List of " + typeName(ty.ElementType())
	case ty.IsSetType():
		return "Set of " + typeName(ty.ElementType())
	case ty.IsMapType():
		return "Map of " + typeName(ty.ElementType())
	case ty == cty.DynamicPseudoType:
		return "Any"
	default:
		return code(typeConstraint(ty))
	}
}
