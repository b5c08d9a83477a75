package adopt_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// The grammar of random expressions. A capital letter after @ stands for an expression of that kind: a Primitive,
// a Boolean, a Number, a List or set, a Map or object, or Any. Many of the results are invalid, and Terraform sorts those out.
var (
	constants = map[string][]string{
		"P": {`"a"`, `"b"`, `""`, `"007"`, `"true"`, `"10"`, `9`, `10`, `1.50`, `true`, `null`},
		"B": {`true`, `false`},
		"N": {`0`, `1`, `2`},
		"L": {`[]`, `["b", "a", "b"]`, `[10, 9]`, `[1, "a"]`, `["02"]`, `toset(["z", "a"])`, `tolist(["a"])`},
		"M": {`{}`, `{ a = 1 }`, `{ a = "01", b = 2 }`, `{ a = true, c = "x" }`, `tomap({ a = "x" })`},
	}
	operations = map[string][]string{
		"P": {
			`@B ? @P : @P`, `@B ? @P : @P`, `lookup(@M, "a", @P)`, `lookup(@M, "z", @P)`, `coalesce(@P, @P)`, `try(@P, @P)`,
			`"x${@P}"`, `"${@P}${@P}"`, `@L[0]`, `@M.a`, `@M["b"]`, `try(@M.c, @P)`, `element(@L, 1)`, `one(@L)`, `join("-", @L)`,
			`jsonencode(@A)`, `format("%v", @A)`, `format("%#v", @P)`, `upper(@P)`, `tostring(@P)`, `sensitive(@P)`,
			`nonsensitive(@P)`, `try(upper(@P), @P)`, `try(tobool(@P), @P)`, `coalesce(null, @P)`, `trimsuffix(@P, "7")`,
			`[@P, @P][@B ? 0 : 1]`, `"%{for v in @L}${v},%{endfor}"`, `@B`, `@N`,
		},
		"B": {
			`@A == @A`, `@P == @P`, `@L == @L`, `@M != @M`, `@A == null`, `@P != null`, `@B && @B`, `@B || @B`, `!@B`,
			`@N > @N`, `contains(@L, @P)`, `can(@A)`, `can(keys(@M))`, `issensitive(@A)`, `@B ? true : false`,
		},
		"N": {`length(@L)`, `length(@M)`, `@N + @N`, `@B ? 1 : 0`, `max(@N, @N)`},
		"L": {
			`[@P, @P]`, `[@P]`, `@B ? @L : @L`, `@B ? @L : []`, `concat(@L, @L)`, `flatten([@L, @L])`, `keys(@M)`, `values(@M)`,
			`toset(@L)`, `tolist(@L)`, `distinct(@L)`, `compact(@L)`, `sort(@L)`, `reverse(@L)`, `setunion(@L, @L)`,
			`coalescelist(@L, @L)`, `coalesce(@L, @L)`, `@L[*]`, `@P[*]`, `@M[*].a`, `[for v in @L : v]`, `[for k, v in @L : k]`,
			`[for v in @M : jsonencode(v)]`, `[for v in @L : "x${v}" if v != @P]`, `try(@L, @L)`, `sensitive(@L)`,
			`try(jsondecode(@A), @L)`, `[for v in @L : v if @B]`, `slice(@L, 0, 1)`,
		},
		"M": {
			`{ a = @P, b = @P }`, `{ a = @A }`, `@B ? @M : @M`, `@B ? @M : {}`, `@B ? null : @M`, `merge(@M, @M)`, `tomap(@M)`,
			`coalesce(@M, @M)`, `{ for k, v in @M : k => v }`, `{ for k, v in @M : k => v if v != @P }`, `one([@M])`,
			`{ for v in @L : v => @P }`, `try(@M, @M)`, `sensitive(@M)`, `merge(@M, {})`, `zipmap(["a"], [@P])`,
			`merge([@M, @M]...)`,
		},
	}
)

// inputType is a type for a blueprint's variable, with values that a caller may pass. In those, @S stands for
// something that converts to a string, and @N to a number.
type inputType struct {
	kind, constraint string
	values           []string
}

var (
	stringLists = []string{`[]`, `[@S]`, `[@S, @S]`, `["b", "a", "b"]`, `toset([10, 9])`, `null`}
	stringMaps  = []string{`{}`, `{ a = @S }`, `{ a = @S, b = @S }`, `null`}
	scalars     = map[string][]string{"S": {`"a"`, `""`, `"007"`, `5`, `true`}, "N": {`0`, `2`, `"007"`, `"1.0"`}}
	inputTypes  = []inputType{
		{"P", "string", []string{`@S`, `@S`, `null`}},
		{"N", "number", []string{`@N`, `@N`, `null`}},
		{"B", "bool", []string{`true`, `false`, `"true"`, `"0"`}},
		{"P", "any", []string{`@S`, `@N`, `null`}},
		{"L", "list(string)", stringLists},
		{"L", "set(string)", stringLists},
		{"L", "list(number)", []string{`[]`, `[@N, @N]`}},
		{"L", "list(any)", []string{`[@S, "x"]`, `[1, 2]`, `[]`}},
		{"L", "any", stringLists},
		{"L", "tuple([string, number])", []string{`[@S, @N]`}},
		{"M", "map(string)", stringMaps},
		{"M", "map(number)", []string{`{}`, `{ a = @N, b = @N }`}},
		{"M", "map(any)", []string{`{ a = @S, b = "x" }`, `{ a = 1 }`}},
		{"M", "any", stringMaps},
		{"M", "object({ a = string, b = optional(number, 3) })", []string{`{ a = @S }`, `{ a = @S, b = @N, c = 1 }`, `null`}},
		{"M", "object({ a = optional(number), b = optional(set(string), []) })", []string{`{}`, `{ a = @N, b = [@S, @S] }`}},
	}
)

var placeholder = regexp.MustCompile(`@[A-Z]`)

// expressionMaker writes one blueprint's variables, the arguments for them, and expressions that read them.
type expressionMaker struct {
	*rand.Rand
	name string
	// readable holds the references that an expression of each kind may start from.
	readable map[string][]string
	// The code of the blueprint's variables, of the call's arguments, and of the root's variables that those read.
	variables, arguments, rootVariables string
}

func newExpressionMaker(name string, random *rand.Rand) *expressionMaker {
	m := &expressionMaker{Rand: random, name: name, readable: map[string][]string{}}
	for i, index := range random.Perm(len(inputTypes))[:9] {
		m.addInput(fmt.Sprint("v", i), inputTypes[index])
	}
	return m
}

func (m *expressionMaker) pick(options []string) string { return options[m.IntN(len(options))] }

func (m *expressionMaker) addInput(name string, input inputType) {
	settings := "type = " + input.constraint + "\n"
	switch m.IntN(12) {
	case 0:
		settings += "sensitive = true\n"
	case 1, 2:
		settings += "nullable = false\ndefault = " + m.value(input.values[0], false) + "\n"
	}
	m.variables += fmt.Sprintf("variable %q {\n%s}\n", name, settings)
	m.readable[input.kind] = append(m.readable[input.kind], "var."+name)
	if input.kind == "N" || input.kind == "B" {
		m.readable["P"] = append(m.readable["P"], "var."+name)
	}

	argument := m.value(m.pick(input.values), true)
	switch m.IntN(8) {
	case 0, 1:
		argument = m.hidden(m.value(m.pick(input.values), false))
	case 2:
		argument = m.hidden(m.pick(constants["B"])) + " ? " + argument + " : null"
		if input.kind == "B" {
			argument = m.hidden("true")
		}
	}
	m.arguments += name + " = " + argument + "\n"
}

func (m *expressionMaker) value(pattern string, mayHide bool) string {
	return placeholder.ReplaceAllStringFunc(pattern, func(kind string) string {
		scalar := m.pick(scalars[kind[1:]])
		if mayHide && m.IntN(3) == 0 {
			return m.hidden(scalar)
		}
		return scalar
	})
}

// hidden passes a value through a variable of the root, so that Terraform knows it and tfmodgen does not.
func (m *expressionMaker) hidden(value string) string {
	name := fmt.Sprint(m.name, "_", strings.Count(m.rootVariables, "variable"))
	// A variable's default cannot call a function.
	value, isSet := strings.CutPrefix(value, "toset(")
	settings := "default = " + value + "\n"
	if isSet {
		settings = "type = set(number)\ndefault = " + strings.TrimSuffix(value, ")") + "\n"
	}
	if m.IntN(6) == 0 {
		settings += "sensitive = true\n"
	}
	m.rootVariables += fmt.Sprintf("variable %q {\n%s}\n", name, settings)
	return "var." + name
}

func (m *expressionMaker) expression(kind string, depth int) string {
	if kind == "A" {
		kind = m.pick([]string{"P", "L", "M"})
	}
	switch {
	case depth > 0:
		return "(" + placeholder.ReplaceAllStringFunc(m.pick(operations[kind]), func(inner string) string {
			return m.expression(inner[1:], m.IntN(depth))
		}) + ")"
	case len(m.readable[kind]) > 0 && m.IntN(3) > 0:
		return m.pick(m.readable[kind])
	}
	return "(" + m.pick(constants[kind]) + ")"
}
