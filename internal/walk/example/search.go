package example

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
)

// mostTrials bounds one search. It is enough for three changes among a few inputs.
const mostTrials = 400

// search looks for the call that has no obstacle and differs least from start. An obstacle is an expression that
// must come out otherwise, so each step changes one of the inputs behind the first one. It gives nil if it finds none.
func (v variator) search(code *code, start arguments, obstacle func(*evaluation) hcl.Expression) arguments {
	type trial struct {
		arguments arguments
		changed   []*model.Variable
	}
	queue := []trial{{arguments: start}}
	isQueued := map[string]bool{}
	for i := 0; i < len(queue); i++ {
		present := queue[i].arguments
		expr := obstacle(code.evaluate(present))
		if expr == nil {
			return present
		}
		exprs := code.behind(expr)
		v.clues = cluesIn(exprs)
		for _, variable := range code.variablesIn(exprs) {
			if len(queue) >= mostTrials {
				break
			}
			changed := append(slices.Clip(queue[i].changed), variable)
			values := append(v.variations(variable.Field, present[variable.Name]), v.switchedOff(variable)...)
			for _, value := range values {
				next := with(present, variable, value)
				if key := spell(next, changed); !isQueued[key] {
					isQueued[key] = true
					queue = append(queue, trial{next, changed})
				}
			}
		}
	}
	return nil
}

// switchedOff gives the value that undoes a default, if there is one.
func (v variator) switchedOff(variable *model.Variable) []cty.Value {
	if v.overrulesUser && model.IsPresent(variable.Default) && variable.Nullable() {
		return []cty.Value{cty.NullVal(cty.DynamicPseudoType)}
	}
	return nil
}

// spell writes out the values of some variables.
func spell(given arguments, variables []*model.Variable) string {
	values := arguments{}
	for _, variable := range variables {
		if value, isSet := given[variable.Name]; isSet {
			values[variable.Name] = value
		}
	}
	return tfexpr.Literal(cty.ObjectVal(values))
}

// mendFaults sets the optional inputs without which a blueprint's code fails, such as one side of a coalesce.
// It describes the first fault that is left.
func mendFaults(code *code, maker maker, example arguments) (_ arguments, problem string) {
	for faults := code.evaluate(example).faults(); len(faults) > 0; faults = code.evaluate(example).faults() {
		mended := variator{maker: maker}.search(code, example, func(e *evaluation) hcl.Expression {
			others := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.expr == faults[0].expr })
			return newFault(e, others)
		})
		if mended == nil {
			return example, faults[0].describe() + " Set what it needs with example = { … } in the blueprint block"
		}
		example = mended
	}
	return example, ""
}

// newFault returns the first expression that fails and is not among the tolerated ones, or nil.
func newFault(e *evaluation, tolerated []fault) hcl.Expression {
	faults := e.faults()
	i := slices.IndexFunc(faults, func(f fault) bool {
		return !slices.ContainsFunc(tolerated, func(other fault) bool { return other.expr == f.expr })
	})
	if i < 0 {
		return nil
	}
	return faults[i].expr
}

// describe leaves out the folder, so that a module's files are the same wherever the library is.
func (f fault) describe() string {
	place := f.expr.Range()
	return fmt.Sprintf("%s:%d: %s", filepath.Base(place.Filename), place.Start.Line, f.reason)
}
