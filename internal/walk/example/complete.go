package example

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
)

// completer turns on the members of a blueprint, in as few examples as it can.
type completer struct {
	code *code
	vary variator
	// tolerated holds the faults that the basic example has too.
	tolerated []fault
	examples  []*model.Example
}

// chooseComplete makes none if the blueprint brings an example of its own other than the basic one.
func chooseComplete(code *code, maker maker) []*model.Example {
	m := code.module
	if slices.ContainsFunc(m.WrittenExamples(), func(name string) bool { return name != model.BasicExample }) {
		return nil
	}
	basic := code.evaluate(m.Example)
	c := &completer{code: code, vary: variator{maker: maker, overrulesUser: true}, tolerated: basic.faults()}
	c.examples = []*model.Example{{Name: model.CompleteExample, Arguments: m.Example}}
	c.place(slices.DeleteFunc(slices.Clone(code.members), func(member string) bool { return !basic.isOff(member) }))
	c.fillMaps(c.examples[0])
	for _, example := range c.examples {
		c.takeHints(example)
		if faults := code.evaluate(example.Arguments).faults(); len(faults) > len(c.tolerated) {
			i := slices.IndexFunc(faults, func(f fault) bool { return !slices.Contains(c.tolerated, f) })
			example.Problem = faults[max(i, 0)].describe() + " Give the blueprint an examples/complete of its own"
		}
	}
	return c.examples
}

// place tries all members at once, and then halves of them, since each try evaluates the whole blueprint.
func (c *completer) place(members []string) {
	if len(members) > 1 {
		first := c.examples[0]
		next := first.Arguments
		for _, member := range members {
			if on := c.switchOn(next, member); on != nil {
				next = on
			}
		}
		if c.obstacle(c.code.evaluate(next), append(c.madeBy(first.Arguments), members...)) == nil {
			first.Arguments = next
			return
		}
		c.place(members[:len(members)/2])
		c.place(members[len(members)/2:])
	} else if len(members) == 1 {
		c.placeOne(members[0])
	}
}

// placeOne adds a member to the first example that can have it beside those that it has, or else to a new one.
func (c *completer) placeOne(member string) {
	basic := c.code.module.Example
	alone := c.switchOn(basic, member)
	isMade := func(example *model.Example) bool { return !c.code.evaluate(example.Arguments).isOff(member) }
	if alone == nil || slices.ContainsFunc(c.examples, isMade) {
		return
	}
	for _, example := range c.examples {
		if next := c.making(example.Arguments, append(c.madeBy(example.Arguments), member)); next != nil {
			example.Arguments = next
			return
		}
	}
	// If it has a fault whatever is set, the example stays, so that verify shows that fault.
	if valid := c.making(basic, []string{member}); valid != nil {
		alone = valid
	}
	c.examples = append(c.examples, &model.Example{Name: c.freeName(member), Arguments: alone})
}

// switchOn gives the nearest call in which a member is made, whatever else that does, or nil.
func (c *completer) switchOn(start arguments, member string) arguments {
	return c.vary.search(c.code, start, func(e *evaluation) hcl.Expression { return c.firstOff(e, []string{member}) })
}

// making gives the nearest call that makes all the members and has no new fault, or nil.
func (c *completer) making(start arguments, members []string) arguments {
	return c.vary.search(c.code, start, func(e *evaluation) hcl.Expression { return c.obstacle(e, members) })
}

func (c *completer) obstacle(e *evaluation, members []string) hcl.Expression {
	if repetition := c.firstOff(e, members); repetition != nil {
		return repetition
	}
	return newFault(e, c.tolerated)
}

// firstOff gives the count or for_each that keeps one of the members off, or fails, or else nil.
func (c *completer) firstOff(e *evaluation, members []string) hcl.Expression {
	for _, member := range members {
		repetition := c.code.blocks[member].Repetition()
		if repetition != nil && (e.isOff(member) || e.faultOf(repetition.Expr, nil) != nil) {
			return repetition.Expr
		}
	}
	return nil
}

func (c *completer) madeBy(given arguments) []string {
	e := c.code.evaluate(given)
	return slices.DeleteFunc(slices.Clone(c.code.members), func(member string) bool {
		return c.firstOff(e, []string{member}) != nil
	})
}

func (c *completer) freeName(member string) string {
	name := model.CompleteExample + "_" + c.code.blocks[member].Name
	if slices.ContainsFunc(c.examples, func(example *model.Example) bool { return example.Name == name }) {
		return fmt.Sprint(name, "_", len(c.examples)+1)
	}
	return name
}

// fillMaps sets what turning members on has not needed: the variables of members whose instances only Terraform
// can tell, and the maps that the blueprint declares.
func (c *completer) fillMaps(example *model.Example) {
	e := c.code.evaluate(example.Arguments)
	isUnsure := map[*model.Field]bool{}
	for _, resource := range c.code.module.WithInputs() {
		instances, _ := e.instances(&resource.Written.Block)
		isUnsure[resource.Inputs] = len(instances) == 0
	}
	var empty []*model.Variable
	for _, variable := range c.code.module.Variables {
		field := variable.Field
		isMap := field.Shape == model.Map || field.Shape == model.Plain && field.Type.IsMapType()
		isWanted := isUnsure[field] || isMap && variable.Declaration != nil
		if isWanted && !variable.IsCompanion && isEmpty(e.passed(variable.Name)) && !c.isElsewhere(variable) {
			empty = append(empty, variable)
		}
	}
	c.fill(example, empty, c.madeBy(example.Arguments))
}

func isEmpty(value cty.Value) bool {
	return value.IsNull() || value.IsKnown() && value.CanIterateElements() && value.LengthInt() == 0
}

// fill gives a value to those of the variables with which the members are still made, by halves as place does.
func (c *completer) fill(example *model.Example, variables []*model.Variable, members []string) {
	next := example.Arguments
	for _, variable := range variables {
		next = with(next, variable, c.vary.maker.value(variable.Field, madeUp, cty.NilVal))
	}
	if len(variables) > 0 && c.obstacle(c.code.evaluate(next), members) == nil {
		example.Arguments = next
	} else if half := len(variables) / 2; half > 0 {
		c.fill(example, variables[:half], members)
		c.fill(example, variables[half:], members)
	}
}

// isElsewhere reports whether a further example sets the variable, because the first one cannot.
func (c *completer) isElsewhere(variable *model.Variable) bool {
	return slices.ContainsFunc(c.examples[1:], func(example *model.Example) bool {
		return model.IsPresent(example.Arguments[variable.Name])
	})
}

// takeHints amends an example with the values that were learned for it, unless it would then make fewer members.
func (c *completer) takeHints(example *model.Example) {
	m := c.code.module.WithExample(example)
	if learned := m.OwnHints().Call; learned != nil {
		call := NewCall(m)
		amended := call.Example(call.Arguments(learned))
		if c.firstOff(c.code.evaluate(amended), c.madeBy(example.Arguments)) == nil {
			example.Arguments = amended
		}
	}
}
