package emit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
)

const (
	inputsSchemaName = "inputs.schema.json"
	itemsSchemaName  = "items.schema.json"
	// Draft 7 is the one that editors know best. It ignores whatever stands beside a $ref, hence allOf.
	schemaDialect = "http://json-schema.org/draft-07/schema#"
	// Terraform converts these strings to a number and to a bool.
	numberPattern = `^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$`
	boolPattern   = `^(true|false|1|0)$`
)

// jsonSchema is a JSON Schema. The zero value accepts anything.
type jsonSchema struct {
	Dialect     string `json:"$schema,omitzero"`
	Comment     string `json:"$comment,omitzero"`
	Ref         string `json:"$ref,omitzero"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
	Deprecated  bool   `json:"deprecated,omitzero"`
	// DeprecationMessage is the keyword that makes editors warn.
	DeprecationMessage string         `json:"deprecationMessage,omitzero"`
	Default            jsontext.Value `json:"default,omitzero"`
	Examples           []string       `json:"examples,omitempty"`

	Type          []string               `json:"type,omitempty"`
	Pattern       string                 `json:"pattern,omitzero"`
	MinItems      int                    `json:"minItems,omitzero"`
	MaxItems      int                    `json:"maxItems,omitzero"`
	MinProperties int                    `json:"minProperties,omitzero"`
	MaxProperties int                    `json:"maxProperties,omitzero"`
	Items         jsontext.Value         `json:"items,omitzero"` // a schema, or one for each place of a tuple
	Required      []string               `json:"required,omitempty"`
	Properties    map[string]*jsonSchema `json:"properties,omitempty"`
	Additional    jsontext.Value         `json:"additionalProperties,omitzero"` // a schema, or false

	AllOf       []*jsonSchema             `json:"allOf,omitempty"`
	Not         *jsonSchema               `json:"not,omitzero"`
	If          *jsonSchema               `json:"if,omitzero"`
	Else        *jsonSchema               `json:"else,omitzero"`
	Definitions map[string]jsontext.Value `json:"definitions,omitempty"`
}

func encodeSchema[T *jsonSchema | []*jsonSchema](s T) jsontext.Value {
	text, _ := json.Marshal(s, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // every field is valid JSON
	return text
}

func closedObject() *jsonSchema {
	return &jsonSchema{
		Type: []string{"object", "null"}, Properties: map[string]*jsonSchema{}, Additional: jsontext.Value("false"),
	}
}

// notNull takes null out of what the schema accepts.
func (s *jsonSchema) notNull() *jsonSchema {
	if len(s.Type) == 0 {
		s.Not = &jsonSchema{Type: []string{"null"}}
	}
	s.Type = slices.DeleteFunc(s.Type, func(name string) bool { return name == "null" })
	return s
}

func (s *jsonSchema) add(key string, value *jsonSchema, required bool) {
	if s.Properties[key] = value; required {
		s.Required = append(s.Required, key)
	}
}

func (s *jsonSchema) annotate(field *model.Field, description string, fallback cty.Value) *jsonSchema {
	s.Description, s.Deprecated, s.DeprecationMessage = description, field.Deprecated, model.Deprecation(field.Docs)
	if fallback != cty.NilVal && !fallback.IsNull() && !field.HoldsSensitive() && !field.WriteOnly {
		s.Default, _ = ctyjson.SimpleJSONValue{Value: fallback}.MarshalJSON() // one that JSON cannot hold is left out
	}
	return s
}

func collectionSchema(shape model.Shape, element *jsonSchema) *jsonSchema {
	if shape == model.Map {
		return &jsonSchema{Type: []string{"object", "null"}, Additional: encodeSchema(element)}
	}
	return &jsonSchema{Type: []string{"array", "null"}, Items: encodeSchema(element)}
}

// schemaFile gathers the objects of one file, so that a shape that repeats is written once.
type schemaFile struct {
	definitions map[string]jsontext.Value
	names       map[string]string // of the definitions, by their text
	namesakes   map[string]int
}

func newSchemaFile() *schemaFile {
	return &schemaFile{map[string]jsontext.Value{}, map[string]string{}, map[string]int{}}
}

// define returns a reference to the object.
func (f *schemaFile) define(name string, object *jsonSchema) *jsonSchema {
	text := encodeSchema(object)
	if f.names[string(text)] == "" {
		if !addrs.IsPlainName(name) {
			name = "object"
		}
		if f.namesakes[name]++; f.namesakes[name] > 1 {
			name = fmt.Sprint(name, ".", f.namesakes[name])
		}
		f.names[string(text)], f.definitions[name] = name, text
	}
	return &jsonSchema{
		Type: []string{"object", "null"}, AllOf: []*jsonSchema{{Ref: "#/definitions/" + f.names[string(text)]}},
	}
}

// inputs describes an object of variables. In many/ none is required by itself, since a default may stand in.
func (f *schemaFile) inputs(variables []*model.Variable, withRequired bool) *jsonSchema {
	object := closedObject()
	for _, variable := range variables {
		value := f.value(variable.Type, variable).annotate(variable.Field, variable.Description, variable.Default)
		isRequired := withRequired && variable.Required()
		if isRequired && !variable.Nullable() {
			value.notNull()
		}
		object.add(variable.Name, value, isRequired)
	}
	return object
}

func (f *schemaFile) value(ty *model.Type, variable *model.Variable) *jsonSchema {
	value := f.unlimited(ty, variable)
	for _, limit := range variable.Limits {
		switch {
		case limit.Path.Last() != ty.Field:
		case limit.NotNull:
			value.notNull()
		case ty.Field.Shape == model.Map:
			value.MinProperties, value.MaxProperties = limit.MinItems, limit.MaxItems
		default:
			value.MinItems, value.MaxItems = limit.MinItems, limit.MaxItems
		}
	}
	return value
}

func (f *schemaFile) unlimited(ty *model.Type, variable *model.Variable) *jsonSchema {
	field := ty.Field
	if field.Shape == model.Plain {
		return f.plain(field, field.Type, variable.Declaration != nil)
	}
	object := closedObject()
	for _, key := range ty.Keys {
		value := f.value(&key, variable).annotate(key.Field, key.Field.Describe(), key.Default)
		// A provider takes null for an argument that is left out. What a written variable makes of it is not known.
		if !key.Optional && variable.Declaration == nil {
			value.notNull()
		}
		object.add(key.Field.Name, value, !key.Optional)
	}
	value := f.define(field.Name, object)
	if field.Shape != model.Object {
		if field.Syntax == model.Block {
			value.notNull()
		}
		value = collectionSchema(field.Shape, value)
	}
	return value
}

// plain describes a type that has no fields in the model. Only one that a person wrote has required attributes.
func (f *schemaFile) plain(field *model.Field, ty cty.Type, isWritten bool) *jsonSchema {
	switch {
	case ty == cty.String:
		return &jsonSchema{Type: []string{"string", "number", "boolean", "null"}, Examples: field.Allowed}
	case ty == cty.Number:
		return &jsonSchema{Type: []string{"number", "string", "null"}, Pattern: numberPattern, Examples: field.Allowed}
	case ty == cty.Bool:
		return &jsonSchema{Type: []string{"boolean", "string", "null"}, Pattern: boolPattern}
	case ty.IsMapType():
		return collectionSchema(model.Map, f.plain(field, ty.ElementType(), isWritten))
	case ty.IsCollectionType():
		return collectionSchema(model.List, f.plain(field, ty.ElementType(), isWritten))
	case ty.IsTupleType():
		var places []*jsonSchema
		for _, element := range ty.TupleElementTypes() {
			places = append(places, f.plain(field, element, isWritten))
		}
		tuple := &jsonSchema{
			Type: []string{"array", "null"}, MinItems: len(places), MaxItems: len(places), Items: jsontext.Value("false"),
		}
		if len(places) > 0 {
			tuple.Items = encodeSchema(places)
		}
		return tuple
	case ty.IsObjectType():
		object := closedObject()
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			object.add(name, f.plain(field, ty.AttributeType(name), isWritten), isWritten && !ty.AttributeOptional(name))
		}
		return f.define(field.Name, object)
	default:
		return &jsonSchema{}
	}
}

func (r renderer) inputsSchema() []byte {
	file := newSchemaFile()
	root := file.inputs(r.Variables, true)
	root.Title, root.Definitions = "Inputs of "+r.Dir(), file.definitions
	return r.schemaText(root.notNull())
}

func (r renderer) manyInputsSchema() []byte {
	file := newSchemaFile()
	root := file.inputs(r.constants(), true)
	for _, group := range r.inputGroups() {
		item := file.inputs(group.variables, false)
		items, defaults := collectionSchema(model.Map, file.define("item", item).notNull()), file.define("item", item)
		items.Description, defaults.Description = r.groupDescriptions(group)
		root.add("items"+group.suffix, items, false)
		root.add("defaults"+group.suffix, defaults, false)
		for _, variable := range group.variables {
			if variable.Required() && !variable.Nullable() {
				root.AllOf = append(root.AllOf, requiredOfItems(variable.Name, group.suffix))
			}
		}
	}
	root.Title, root.Definitions = "Inputs of "+r.Dir()+"/many", file.definitions
	return r.schemaText(root.notNull())
}

// requiredOfItems asks every item for an input that the defaults do not have.
func requiredOfItems(name, suffix string) *jsonSchema {
	having := func(key string, value *jsonSchema) *jsonSchema {
		object := &jsonSchema{Properties: map[string]*jsonSchema{}}
		object.add(key, value.notNull(), true)
		return object
	}
	everyItem := &jsonSchema{Additional: encodeSchema(having(name, &jsonSchema{}))}
	return &jsonSchema{
		If:   having("defaults"+suffix, having(name, &jsonSchema{})),
		Else: &jsonSchema{Properties: map[string]*jsonSchema{"items" + suffix: everyItem}},
	}
}

// itemsSchema is for a file that holds the value of items alone.
func (r renderer) itemsSchema() []byte {
	return r.schemaText(&jsonSchema{
		Title: "Items of " + r.Dir() + "/many", AllOf: []*jsonSchema{{Ref: inputsSchemaName + "#/properties/items"}},
	})
}

func (r renderer) schemaText(root *jsonSchema) []byte {
	// A JSON file has no comments, and names its schema by this key. In a map of items it would be an item.
	if root.Properties != nil {
		root.add("$schema", &jsonSchema{Type: []string{"string"}}, false)
	}
	if root.Dialect = schemaDialect; r.ownership == Generated {
		root.Comment = model.GeneratedNotice
	}
	text := encodeSchema(root)
	_ = text.Indent(jsontext.WithIndent("  "))
	return append(text, '\n')
}

// schemaSection shows the header that makes an editor check a YAML file.
func (r renderer) schemaSection(p *page, holds, dir, name string) {
	if r.JSONSchema {
		p.paragraph("[`", name, "`](", name, ") describes a YAML or JSON file of ", holds,
			". For an editor to check it, start the YAML with the path from that file:")
		p.paragraph("```yaml\n# yaml-language-server: $schema=./modules/", dir, "/", name, "\n```")
	}
}
