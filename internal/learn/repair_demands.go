package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/example"
	"tfmodgen/internal/hints"
	"tfmodgen/internal/model"
)

const mostElements = 20

// meet changes which inputs are set, as far as the user's rules let it.
func (r *repair) meet(d *demand) {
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
			r.banAll(present)
		} else if len(present) > 0 || len(d.paths) == 1 {
			for _, path := range absent {
				r.add(r.values, path)
			}
		}
	case needFewer:
		slices.SortStableFunc(present, byCost)
		if needed := slices.IndexFunc(present, func(path string) bool { return !r.isSpare(path) }); len(present) > 1 {
			r.banAll(slices.Delete(present, max(needed, 0), max(needed, 0)+1))
		}
	case needNone:
		r.banAll(present)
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
		values[path] = example.Sample(field)
	} else {
		values[path] = cty.EmptyObjectVal
	}
}

// isSpare reports whether an input is there by the search's own choice.
func (r *repair) isSpare(path string) bool {
	return r.canSet(path) && fieldAt(r.module, path).Role == model.Optional
}

func (r *repair) banAll(paths []string) {
	for _, path := range paths {
		if r.isSpare(path) {
			r.remove(r.values, path)
			r.banned[path] = true
		}
	}
}

func (r *repair) remove(values hints.Values, path string) {
	maps.DeleteFunc(values, func(other string, _ cty.Value) bool { return within(other, path) })
	// The name that fills an empty block comes back unless it is told not to.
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

// backOut gives up the innermost optional input around a complaint that nothing mends, so that another of its group gets a turn.
func (r *repair) backOut(current *attempt) bool {
	for _, c := range current.complaints {
		places := []string{c.place}
		if d := readDemand(c); d != nil {
			places = d.paths
		} else if suspects := r.suspects(current, c); len(suspects) == 1 {
			places = []string{suspects[0].path}
		}
		for _, place := range places {
			for path := place; path != ""; path = parent(path) {
				if findInput(current.inputs, path) != nil && r.isSpare(path) {
					r.banAll([]string{path})
					r.isUntidy = true
					return true
				}
			}
		}
	}
	return false
}
