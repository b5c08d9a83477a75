package model

import (
	"slices"

	"tfmodgen/internal/provider/schema"
)

// CallKind is the Kind of a blueprint's call of another. Its Type is that blueprint's name, and its Fields are the
// variables.
const CallKind schema.Kind = "module"

// CalledFolder holds, inside a module, a copy of each module that it calls. So a module's folder works by itself.
const CalledFolder = "modules"

// WithInputs lists the blocks that have inputs: the resources, then the opened data sources, then the calls.
func (m *Module) WithInputs() []*Resource {
	if m.Blueprint == nil {
		return m.Resources
	}
	opened := slices.DeleteFunc(slices.Clone(m.Blueprint.DataSources), func(r *Resource) bool { return r.Inputs == nil })
	return slices.Concat(m.Resources, opened, m.Blueprint.Calls)
}

// CalledModules lists once each the modules that this one calls, directly or through others.
func (m *Module) CalledModules() []*Module {
	all := []*Module{m}
	for i := 0; i < len(all) && m.Blueprint != nil; i++ {
		for _, call := range all[i].Blueprint.Calls {
			if !slices.Contains(all, call.Called) {
				all = append(all, call.Called)
			}
		}
	}
	return all[1:]
}

// IsConstant reports whether a variable must be known when modules are installed.
func (m *Module) IsConstant(variable *Variable) bool {
	return variable.IsWritten &&
		(variable.Declaration.Const || slices.Contains(m.Blueprint.Code.SourceVariables(), variable.Name))
}
