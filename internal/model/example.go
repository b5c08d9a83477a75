package model

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/terraform/load"
)

// The names of the examples that are generated. A further complete one has a member's label after an underscore.
const (
	BasicExample    = "basic"
	CompleteExample = "complete"
)

// Example is a generated example of a blueprint that turns members on.
type Example struct {
	Name string
	// Arguments holds the call's values by variable name.
	Arguments map[string]cty.Value
	// Problem says why it does not plan, if that is known.
	Problem string
}

// WithExample returns a copy of the module in which another example has the place of the basic one.
func (m *Module) WithExample(example *Example) *Module {
	other := *m
	other.ExampleName, other.Example, other.ExampleProblem = example.Name, example.Arguments, example.Problem
	other.CompleteExamples = nil
	return &other
}

// WrittenExamples names the folders under examples/ that a blueprint brings, sorted.
func (m *Module) WrittenExamples() (names []string) {
	if m.Blueprint == nil {
		return nil
	}
	for file := range m.Blueprint.Files {
		if dir := path.Dir(file); path.Dir(dir) == "examples" && load.IsConfig(path.Base(file)) {
			names = append(names, path.Base(dir))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// HasWrittenExample reports whether a blueprint brings the example that Example stands for.
func (m *Module) HasWrittenExample() bool {
	return m.ExampleName == "" && slices.Contains(m.WrittenExamples(), BasicExample)
}

// ExampleNames names all the module's examples, generated or written, the basic one first.
func (m *Module) ExampleNames() []string {
	names := []string{BasicExample}
	for _, example := range m.CompleteExamples {
		names = append(names, example.Name)
	}
	written := slices.DeleteFunc(m.WrittenExamples(), func(name string) bool { return name == BasicExample })
	return append(names, written...)
}

// Mock is the values that a mock provider is to give for the type of a block.
type Mock struct {
	Resource *Resource
	Defaults cty.Value
}

// TestRun is one plan in the module's own test.
type TestRun struct {
	Name       string
	Arguments  map[string]cty.Value
	Assertions []Assertion
}

// Assertion is one thing that must hold in the plan of a TestRun.
type Assertion struct {
	// Subject is an expression in the module's scope, such as aws_s3_bucket.this.bucket.
	Subject  string
	Relation Relation
	Value    cty.Value
	// Block is the address of the resource or call, and Argument the dotted path in it, if any.
	Block, Argument string
}

// Relation is how an Assertion's subject must stand to its value.
type Relation uint8

// The relations.
const (
	Equals Relation = iota
	Contains
	HasLength
)

// MockKey names an attribute of the type in a blueprint's hints.
func (t Target) MockKey(attribute string) string { return hints.Key(t.Kind, t.Type) + "." + attribute }
