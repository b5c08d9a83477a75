package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// InputsFingerprint changes with the provider's version and with what the module takes, but not with the block style.
func (m *Module) InputsFingerprint() string { return short(m.hashInputs()) }

// ExampleFingerprint also changes with the example and the validations that it must meet.
func (m *Module) ExampleFingerprint() string {
	sum := m.hashInputs()
	for _, variable := range m.Variables {
		fmt.Fprintf(sum, "%q=", variable.Name)
		hashValue(sum, variable.Field, m.Example[variable.Name])
		for _, validation := range variable.Validations {
			fmt.Fprintf(sum, "%q", validation.ConditionText)
		}
	}
	if m.Blueprint != nil {
		// Its templates count, and so does an example of its own.
		for _, name := range slices.Sorted(maps.Keys(m.Blueprint.Files)) {
			if !strings.HasSuffix(name, ".md") {
				fmt.Fprintf(sum, "%q=%q", name, bytes.ReplaceAll(m.Blueprint.Files[name], []byte("\r\n"), []byte("\n")))
			}
		}
	}
	return short(sum)
}

func short(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)[:5]) }

func (m *Module) hashInputs() hash.Hash {
	sum := sha256.New()
	for _, resource := range m.WithInputs() {
		fmt.Fprintf(sum, "%q", resource.Provider.Version)
		hashFields(sum, resource.Fields)
		if resource.Called != nil {
			fmt.Fprint(sum, resource.Called.ExampleFingerprint())
		}
	}
	// What an input block makes is no field of a resource.
	if m.Blueprint != nil && len(m.Blueprint.Settings.Inputs) > 0 {
		for _, variable := range m.Variables {
			hashFields(sum, []*Field{variable.Field})
		}
	}
	for _, local := range m.Locals {
		fmt.Fprintf(sum, "%q=%q", local.Name, local)
	}
	if m.Blueprint != nil {
		for _, file := range m.Blueprint.Code.Files {
			fmt.Fprintf(sum, "%q", bytes.ReplaceAll(file.Bytes, []byte("\r\n"), []byte("\n")))
		}
	}
	return sum
}

func hashFields(sum hash.Hash, fields []*Field) {
	Visit(fields, func(field *Field, path Path) bool {
		if field.Role == ReadOnly {
			return false
		}
		fmt.Fprintf(sum, "\n%d %q %d %d %d %d %d %t", len(path), field.Name, field.Role, field.Syntax, field.Nesting,
			field.MinItems, field.MaxItems, field.WriteOnly)
		if field.Shape == Plain {
			fmt.Fprint(sum, field.Type.FriendlyName())
		}
		hashValue(sum, field, field.Value)
		for _, expression := range field.Binding.Expressions {
			fmt.Fprintf(sum, "%q", expression)
		}
		return field.IsInput() || field.Binding.HoldsExpression
	})
}

func hashValue(sum hash.Hash, field *Field, value cty.Value) {
	switch {
	case !IsPresent(value):
	case field.Shape == Plain:
		text, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // fails only for what is unknown or infinite
		sum.Write(text)
	default:
		for _, object := range field.Objects(value) {
			fmt.Fprint(sum, "{")
			members := object.AsValueMap()
			for _, name := range slices.Sorted(maps.Keys(members)) {
				fmt.Fprintf(sum, "%q=", name)
				hashValue(sum, Find(field.Fields, name), members[name])
			}
			fmt.Fprint(sum, "}")
		}
	}
}
