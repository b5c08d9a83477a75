package calls

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

var varFileSuffixes = []string{".tfvars", ".tfvars.json"}

// varFilesByOwner gives each .tfvars file to the nearest directory at or above it that has code, as envs/prod.tfvars is
// meant.
func varFilesByOwner(dirs []*directory) map[string][]string {
	hasCode, owned := map[string]bool{}, map[string][]string{}
	for _, dir := range dirs {
		hasCode[dir.real] = dir.hasCode()
	}
	for _, dir := range dirs {
		if owner, found := findAncestor(dir.real, func(dir string) bool { return hasCode[dir] }); found {
			owned[owner] = append(owned[owner], dir.named(varFileSuffixes)...)
		}
	}
	return owned
}

// variables gives the values that a module's variables may have.
type variables struct {
	evaluator *evaluator
	dir       *directory
	// files holds a call for each .tfvars file.
	files []*Call
	// overridden holds the names that a file sets which Terraform always loads, so that their defaults are not used.
	overridden map[string]bool
}

func (s *scanner) variablesOf(e *evaluator, dir *directory) *variables {
	v := &variables{evaluator: e, dir: dir, overridden: map[string]bool{}}
	for _, path := range s.varFiles[dir.real] {
		values := s.readData(path, tfvarsFormat)
		isLoaded := load.IsAutoVarFile(filepath.Base(path)) && fspath.Real(filepath.Dir(path)) == dir.real
		isForeign := false
		for _, entry := range values[0].Entries {
			v.overridden[entry.Name] = v.overridden[entry.Name] || isLoaded
			isForeign = isForeign || !isLoaded && dir.variables != nil && dir.variables.Fields[entry.Name] == nil
		}
		if isForeign {
			// It sets what this module does not declare, so it may be meant for another.
			values = e.state.doubted(values, hcl.Range{})
		}
		file := v.assignment(VarFile, path, values)
		file.Range, file.Unchecked = hcl.Range{Filename: path, Start: hcl.InitialPos, End: hcl.InitialPos}, unreadableIn(values)
		v.files = append(v.files, file)
	}
	return v
}

func (v *variables) assignment(form Form, name string, values Value) *Call {
	return &Call{Form: form, Name: name, Dir: v.dir.real, Variables: v.dir.variables, Inputs: values}
}

// assignments lists the .tfvars files and the defaults, to be checked against the variables' own types.
func (v *variables) assignments() []*Call {
	all := slices.Clone(v.files)
	if v.dir.variables == nil {
		return all
	}
	for _, name := range slices.Sorted(maps.Keys(v.dir.variables.Fields)) {
		if field := v.dir.variables.Fields[name]; field.Type != nil && field.fallback != nil {
			if value := v.evaluator.eval(field.fallback, nil); !value.IsEmpty() {
				all = append(all, v.assignment(Default, "var."+name, record(name, value)))
			}
		}
	}
	return all
}

// value always includes an unknown one: a caller, a flag or the environment may set the variable.
func (v *variables) value(name string) Value {
	field := v.dir.variables.Fields[name]
	if field == nil {
		return unknown
	}
	value := v.evaluator.state.declared(field.Type)
	for _, file := range v.files {
		for _, entry := range file.Inputs[0].Entries {
			if entry.Name == name {
				value = slices.Concat(value, v.evaluator.converted(entry.Value, field.Type, false))
			}
		}
		value = slices.Concat(value, unread(unreadableIn(file.Inputs)))
	}
	if field.fallback != nil && !v.overridden[name] {
		value = slices.Concat(value, v.evaluator.converted(v.evaluator.eval(field.fallback, nil), field.Type, true))
	}
	return slices.Concat(value, unknown)
}

// converted does to a value what a variable's type does: it drops unknown keys, and fills in optional ones.
// The objects of a default are left open, since what they lack says nothing about the values that replace them.
func (e *evaluator) converted(value Value, wanted *Type, isDefault bool) Value {
	var result Value
	for _, shape := range value {
		if shape.Kind < Object {
			result = append(result, shape)
			continue
		}
		hasFields := shape.Kind == Object && wanted != nil && wanted.Fields != nil
		var entries []Entry
		given := map[string]bool{}
		for i, entry := range shape.Entries {
			if field := wanted.field(entry.Name); hasFields && (field == nil || field.fallback != nil && entry.Value.IsNull()) {
				continue
			}
			given[entry.Name] = true
			entry.Value = e.converted(entry.Value, wanted.of(entry, i), isDefault)
			entries = append(entries, entry)
		}
		if hasFields {
			for name, field := range wanted.Fields {
				if field.fallback != nil && !given[name] {
					filled := e.converted(e.eval(field.fallback, nil), field.Type, true)
					entries = append(entries,
						Entry{Name: name, Key: e.state.key(field.declared), Value: e.state.doubted(filled, hcl.Range{}), Doubtful: true})
				}
			}
		}
		e.state.spend(len(entries))
		converted := collection(shape.Kind, entries, shape.Open || isDefault && shape.Kind == Object)
		converted[0].isSet = wanted != nil && wanted.isSet
		result = append(result, converted...)
	}
	return result
}

// declared gives the value of a variable of this type. Its keys are doubtful, since a wider object may be meant.
func (s *evalState) declared(t *Type) Value {
	switch {
	case t == nil || t.Tuple != nil:
		return unknown
	case t.Fields != nil:
		var entries []Entry
		for name, field := range t.Fields {
			entries = append(entries,
				Entry{Name: name, Key: s.key(field.declared), Value: s.declared(field.Type), Maybe: true, Doubtful: true})
		}
		return append(collection(Object, entries, false), unknown...)
	case t.IsMap:
		return collection(Object, []Entry{{Value: s.declared(t.Element), Maybe: true}}, true)
	}
	return collection(List, []Entry{{Value: s.declared(t.Element), Maybe: true}}, true)
}
