package calls

import (
	"encoding/json"
	"os"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

type dataFormat int

const (
	yamlFormat dataFormat = iota
	jsonFormat
	tfvarsFormat
)

type dataKey struct {
	path   string
	format dataFormat
}

// readData decodes a file once, so that a key which one directory uses counts as used in all. The value has one Shape.
func (s *scanner) readData(path string, format dataFormat) Value {
	key := dataKey{fspath.Real(path), format}
	if s.data[key] == nil {
		value := s.decodeFile(path, format)
		switch {
		case value == nil && !exists(path):
			value = unread(&Unreadable{DataMissing, path})
		case value == nil:
			value = unread(&Unreadable{DataBroken, path})
		case value.weight() > maxWeight || len(value) != 1 || unreadableIn(value) != nil:
			value = unread(&Unreadable{TooLargeToFollow, path})
		}
		for _, entry := range value[0].Entries {
			// Editors read this key, to find the file's JSON schema.
			if entry.Name == "$schema" {
				entry.Key.Used = true
			}
		}
		s.data[key] = value
	}
	return s.data[key]
}

// decodeFile gives nil where Terraform would fail.
func (s *scanner) decodeFile(path string, format dataFormat) Value {
	if !isFile(path) {
		return nil
	}
	src, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	e := &evaluator{state: s.newEvalState(site{}), isData: true, named: func(string, string) Value { return unknown }}
	switch format {
	case yamlFormat:
		return decodeYAML(path, src)
	case jsonFormat:
		// The check also bounds the depth, which hcl's parser does not.
		if !json.Valid(src) {
			return nil
		}
		expr, diags := hcljson.ParseExpression(src, path)
		if diags.HasErrors() {
			return nil
		}
		return e.eval(expr, nil)
	}
	file, _ := load.Parse(path, src)
	if file == nil {
		return nil
	}
	return e.arguments(load.InOrder(load.Attributes(file.Body)), nil)
}

// arguments gives a block's arguments as one object.
func (e *evaluator) arguments(attributes []*hcl.Attribute, in *scope) Value {
	entries := make([]Entry, len(attributes))
	for i, attribute := range attributes {
		entries[i] = Entry{Name: attribute.Name, Key: e.state.key(attribute.NameRange), Value: e.eval(attribute.Expr, in)}
	}
	return collection(Object, entries, false)
}
