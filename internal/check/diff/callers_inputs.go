package diff

import (
	"slices"

	"github.com/zclconf/go-cty/cty/convert"

	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/calls"
)

// passed is a value that a call gives, with the nearest place that is known.
type passed struct {
	value calls.Value
	hit
}

// attribute steps into objects. An object that cannot be seen into gives an unknown value that is not certain to be
// there.
func attribute(objects []passed, name string) (found []passed) {
	for _, object := range objects {
		for _, shape := range object.value {
			if shape.Kind == calls.Unknown || shape.Kind == calls.Object && !shape.IsComplete() && !shape.Has(name) {
				found = append(found, passed{calls.Value{{Kind: calls.Unknown}}, hit{object.place, false}})
			}
			for _, entry := range shape.Entries {
				if entry.Key != nil && entry.Name == name {
					found = append(found, passed{entry.Value, hit{entry.Key.Range, object.certain && !entry.Doubtful}})
				}
			}
		}
	}
	return found
}

func elements(collections []passed) (found []passed) {
	for _, collection := range collections {
		for _, shape := range collection.value {
			if shape.Kind == calls.Unknown {
				found = append(found, passed{calls.Value{shape}, collection.hit})
			}
			for _, entry := range shape.Entries {
				element := passed{entry.Value, collection.hit}
				if entry.Key != nil {
					element.place = entry.Key.Range
				}
				found = append(found, element)
			}
		}
	}
	return found
}

func (u *use) inputHits(change *Change) []hit {
	names := change.at.names
	objects := []passed{{u.Inputs, hit{u.Range, true}}}
	var defaults []passed
	if u.many {
		suffix := ""
		isWriteOnly := func(v *model.Variable) bool { return v.Name == names[0] && v.WriteOnly() }
		if slices.ContainsFunc(change.at.module.variables, isWriteOnly) {
			suffix = "_write_only"
		}
		objects, defaults = elements(attribute(objects, "items"+suffix)), attribute(objects, "defaults"+suffix)
	}
	needsValue := change.Effect == Added || change.Effect == NowRequired
	if needsValue && len(names) == 1 {
		if isSet(attribute(defaults, names[0])) {
			return nil
		}
	} else {
		objects = append(objects, defaults...)
	}
	for i, field := range change.at.fields[:len(names)-1] {
		if objects = attribute(objects, names[i]); field.Shape != model.Object {
			objects = elements(objects)
		}
	}
	name := names[len(names)-1]
	if needsValue {
		return lacking(objects, name)
	}
	var hits []hit
	for _, given := range attribute(objects, name) {
		// Terraform refuses an unknown argument even if it is null, but drops an unknown key.
		refused := (change.Effect == Removed || change.Effect == Renamed) && len(names) == 1 && !u.many &&
			u.Form == calls.ModuleBlock
		// Null is a value like another where it overrides a default.
		field := change.at.fields[len(names)-1]
		overrides := change.at.module.mapping != nil && field.HasDefault() && !field.NotNull
		if given.value.IsNull() && !refused && !overrides {
			continue
		}
		if breaks, certain := change.breaksValue(given.value); breaks {
			hits = append(hits, hit{given.place, given.certain && certain})
		}
	}
	return hits
}

func isSet(values []passed) bool {
	return slices.ContainsFunc(values, func(p passed) bool { return !p.value.IsNull() })
}

// lacking finds the objects that do not set name.
func lacking(objects []passed, name string) (hits []hit) {
	for _, object := range objects {
		for _, shape := range object.value {
			one := []passed{{calls.Value{shape}, object.hit}}
			switch {
			case shape.Kind == calls.Unknown, shape.Kind == calls.Object && !shape.IsComplete() && !shape.Has(name):
				hits = append(hits, hit{object.place, false})
			case shape.Kind == calls.Object && !isSet(attribute(one, name)):
				hits = append(hits, object.hit)
			}
		}
	}
	return hits
}

// breaksValue says whether an input that is given this value stops working.
func (c *Change) breaksValue(value calls.Value) (breaks, certain bool) {
	switch c.Effect {
	case NotEphemeral:
		_, isConstant := value.Constant()
		return !isConstant, false
	case TypeChanged:
		if known := value.ToCty(); c.after.Shape == model.Plain || c.at.module.mapping != nil {
			_, err := convert.Convert(known, c.after.Type)
			// An object that converts may still lose keys.
			return err != nil || !known.IsWhollyKnown() || c.after.Shape != model.Plain, err != nil
		}
	case LimitsTightened:
		if len(value) != 1 || !value[0].IsComplete() || value[0].Kind < calls.Object {
			return true, false
		}
		n := len(value[0].Entries)
		return n < c.after.MinItems || c.after.MaxItems > 0 && n > c.after.MaxItems, true
	}
	return true, true
}

// valueHits asks each instance of the call whether a change shows for its values.
func (u *use) valueHits(change *Change) []hit {
	if u.instances == nil {
		u.instances = change.at.module.mapping.Instances(u.Inputs, u.many)
	}
	worst := wiring.No
	for _, instance := range u.instances {
		worst = max(worst, change.meets(instance))
	}
	if worst == wiring.No {
		return nil
	}
	return []hit{{u.Range, worst == wiring.Yes}}
}
