package starter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/walk"
)

// Child is a resource type that the schema suggests as a companion of another.
type Child struct {
	Resource *model.Resource
	// Wires sets the child's arguments from the parent. The first is the one that names the parent.
	Wires []Wire
}

// Wire sets a child's argument to an attribute of its parent.
type Wire struct {
	Argument  string `json:"argument"`
	Attribute string `json:"attribute"`
}

// Children lists the types whose name extends the parent's, and that require an argument named after it.
func Children(parent *model.Resource) ([]Child, error) {
	var children []Child
	for _, name := range parent.Provider.Schema.Types(schema.Resource) {
		if !strings.HasPrefix(name, parent.Type+"_") {
			continue
		}
		resource, err := walk.ReadResource(model.Target{Provider: parent.Provider, Kind: schema.Resource, Type: name})
		if err != nil {
			return nil, fmt.Errorf("looking for the children of %s: %w", parent.Type, err)
		}
		if wire, found := wireToParent(resource, parent); found {
			children = append(children, Child{resource, append([]Wire{wire}, sharedScope(resource, parent, wire)...)})
		}
	}
	return children, nil
}

// referenceEndings are the ways in which an argument names another resource, each with the attributes that fit, best
// first.
var referenceEndings = []struct {
	ending     string
	attributes []string
}{
	{"_id", []string{"id"}},
	{"_arn", []string{"arn"}},
	{"_name", []string{"name"}},
	{"_identifier", []string{"identifier", "id"}},
	{"_url", []string{"url"}},
	{"_email", []string{"email"}},
	{"", []string{"name", "id"}},
}

// wireToParent tries the last words of the parent's name, longest first: for aws_s3_bucket, s3_bucket and then bucket.
func wireToParent(child, parent *model.Resource) (Wire, bool) {
	words := strings.Split(parent.Type, "_")
	for i := 1; i < len(words); i++ {
		for _, reference := range referenceEndings {
			argument := strings.Join(words[i:], "_") + reference.ending
			if field := stringField(child, argument); field == nil || field.Role != model.Required {
				continue
			}
			// A read-only attribute of the same name is the last choice: it is often a short form that the child refuses.
			candidates := append(slices.Clone(reference.attributes), argument)
			if same := stringField(parent, argument); same != nil && same.IsInput() {
				candidates = []string{argument}
			}
			for _, attribute := range candidates {
				if stringField(parent, attribute) != nil {
					return Wire{argument, attribute}, true
				}
			}
		}
	}
	return Wire{}, false
}

// sharedScope wires the arguments that say where both resources are, such as region, project or resource_group_name.
// Both have such an argument, the child cannot go without a value for it, and it is named after a type of the provider.
func sharedScope(child, parent *model.Resource, first Wire) (wires []Wire) {
	for _, field := range child.Fields {
		same := stringField(parent, field.Name)
		if same == nil || !same.IsInput() || stringField(child, field.Name) == nil || field.Name == first.Argument {
			continue
		}
		needsValue := field.Role == model.Required || field.Role == model.Optional && field.Computed && same.Computed
		if needsValue && namesOtherType(parent, field.Name) {
			wires = append(wires, Wire{field.Name, field.Name})
		}
	}
	return wires
}

// namesOtherType reports whether the first words of the parent's name, with the argument's, make the name of a type.
func namesOtherType(parent *model.Resource, argument string) bool {
	stem := strings.TrimSuffix(strings.TrimSuffix(argument, "_id"), "_name")
	words := strings.Split(parent.Type, "_")
	for i := 1; i < len(words); i++ {
		prefix := strings.Join(words[:i], "_")
		for _, kind := range schema.Kinds {
			types := parent.Provider.Schema.Types(kind)
			if slices.Contains(types, prefix+"_"+stem) || strings.HasSuffix(prefix, "_"+stem) && slices.Contains(types, prefix) {
				return true
			}
		}
	}
	return false
}

// stringField gives nil for a field that could not carry a reference without a warning or a lost secret.
func stringField(resource *model.Resource, name string) *model.Field {
	field := model.Find(resource.Fields, name)
	if field == nil || field.Shape != model.Plain || field.Type != cty.String ||
		field.Deprecated && !resource.Deprecated || field.WriteOnly {
		return nil
	}
	return field
}
