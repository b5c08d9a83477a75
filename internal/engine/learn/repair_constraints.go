package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/hints"
	"tfmodgen/internal/walk/example"
)

const mostElements = 20

// satisfy changes which inputs are set, as far as the user's rules let it.
func (r *repair) satisfy(d *constraint) {
	inputs := r.attempt(r.values).inputs
	var present, absent []string
	for _, path := range d.paths {
		if findInput(inputs, path) != nil {
			present = append(present, path)
		} else {
			absent = append(absent, path)
		}
	}
	cannotSet := func(path string) bool { return !r.canSet(path) }
	byCost := func(a, b string) int { return r.cost(a, inputs) - r.cost(b, inputs) }
	switch d.need {
	case needOne:
		if options := slices.DeleteFunc(absent, cannotSet); len(present) == 0 && len(options) > 0 {
			r.add(r.values, slices.MinFunc(options, byCost))
		}
	case needAll:
		if slices.ContainsFunc(absent, cannotSet) {
			r.exclude(present)
		} else if len(present) > 0 || len(d.paths) == 1 {
			for _, path := range absent {
				r.add(r.values, path)
			}
		}
	case needFewer:
		slices.SortStableFunc(present, byCost)
		if needed := slices.IndexFunc(present, func(path string) bool { return !r.isRemovable(path) }); len(present) > 1 {
			r.exclude(slices.Delete(present, max(needed, 0), max(needed, 0)+1))
		}
	case needNone:
		r.exclude(present)
	case needAtLeast:
		r.grow(d.paths[0], min(d.count, mostElements), inputs)
	}
}

// cost ranks the members of a group by how much they add to an example, and how well they serve as one.
func (r *repair) cost(path string, inputs []setInput) (cost int) {
	for outer := path; outer != "" && (outer == path || findInput(inputs, outer) == nil); outer = parent(outer) {
		cost += weight(fieldAt(r.module, outer))
	}
	return cost
}

func weight(field *model.Field) int {
	total := 4
	for _, inner := range field.Fields {
		if inner.Role == model.Required {
			total += weight(inner)
		}
	}
	switch {
	case field.Deprecated:
		return total + 100
	case field.WriteOnly, strings.Contains(field.Name, "file"): // a real plan would look for the file
		return total + 20
	case field.Name == "name":
		return total - 1
	case field.Shape != model.Plain, field.Type == cty.Bool:
		return total + 1
	default:
		return total
	}
}

func (r *repair) add(values hints.Values, path string) {
	if field := fieldAt(r.module, path); field.Shape == model.Plain {
		values[path] = example.Sample(r.module, r.module.Primary.Lookup(path))
	} else {
		values[path] = cty.EmptyObjectVal
	}
}

// isRemovable reports whether an input is optional, and no rule of the user's sets it.
func (r *repair) isRemovable(path string) bool {
	return r.canSet(path) && fieldAt(r.module, path).Role == model.Optional
}

func (r *repair) exclude(paths []string) {
	for _, path := range paths {
		if r.isRemovable(path) {
			r.remove(r.values, path)
			r.excluded[path] = true
		}
	}
}

func (r *repair) remove(values hints.Values, path string) {
	maps.DeleteFunc(values, func(other string, _ cty.Value) bool { return within(other, path) })
	// An example puts a name into a block that would be empty, unless that is set to null.
	if findInput(r.attempt(values).inputs, path) != nil {
		values[path] = cty.NullVal(cty.DynamicPseudoType)
	}
}

func (r *repair) grow(path string, count int, inputs []setInput) {
	if !r.canSet(path) {
		return
	}
	input := findInput(inputs, path)
	switch field := fieldAt(r.module, path); {
	case field.Shape != model.Plain && count > 1:
		r.values[path] = cty.TupleVal(slices.Repeat([]cty.Value{cty.EmptyObjectVal}, count))
	case input == nil:
		r.add(r.values, path)
	case field.Shape == model.Plain && field.Type.IsCollectionType():
		if value := withScalars(field, scalarText(input.value), r.facts.Allowed[path], max(count, 1)); value != cty.NilVal {
			r.values[path] = value
		}
	}
}

// backtrack gives up the innermost optional input around a diagnostic that nothing fixes, so that another of its group
// gets a turn.
func (r *repair) backtrack(current *attempt) bool {
	for _, c := range current.diagnostics {
		places := []string{c.place}
		if d := readConstraint(c); d != nil {
			places = d.paths
		} else if inputsAtFault := r.inputsAtFault(current, c); len(inputsAtFault) == 1 {
			places = []string{inputsAtFault[0].path}
		}
		for _, place := range places {
			for path := place; path != ""; path = parent(path) {
				if findInput(current.inputs, path) != nil && r.isRemovable(path) {
					r.exclude([]string{path})
					r.mayHaveUnneeded = true
					return true
				}
			}
		}
	}
	return false
}
