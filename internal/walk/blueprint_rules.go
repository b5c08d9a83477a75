package walk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/conform"
	"tfmodgen/internal/walk/counts"
	"tfmodgen/internal/walk/trace"
)

// In a plain module, a variable's type keeps null away from a rule that needs a value. These checks do that for the
// values that a blueprint writes.

const putIntoExcept = "or put the type into the rule's except."

// ruledValue is a written argument for which there is a house rule.
type ruledValue struct {
	part *part
	path model.Path
}

// holdRulesOnNull runs when it is settled which inputs are required, since those need no check.
func (b *blueprintBuilder) holdRulesOnNull() {
	for _, value := range b.ruledValues {
		code := value.path.Last().Binding.Written.Code
		if !isNeverNull(code.Expr, newScope(b.locals, nil).Value(code.Expr)) && !b.isAlwaysPassed(code.Expr) {
			value.keepDefault()
			b.checkNeverNull(value.part, value.path)
		}
	}
}

// isAlwaysPassed reports whether an expression is just a generated variable that refuses null, or has a default for it.
func (b *blueprintBuilder) isAlwaysPassed(expr hcl.Expression) bool {
	r := b.bareVariable(expr)
	return r != nil && r.declaration == nil && (r.field.Role == model.Required || r.field.HasDefault())
}

// bareVariable gives the variable of an expression that is just var.NAME, and nil for any other.
func (b *blueprintBuilder) bareVariable(expr hcl.Expression) *root {
	reference, _ := hcl.AbsTraversalForExpr(tfexpr.Unwrap(expr))
	if len(reference) != 2 {
		return nil
	}
	return b.base.root(referencedVariable(reference))
}

// keepDefault puts a rule's default in the place of a written null, as a variable does for a caller's.
func (v ruledValue) keepDefault() {
	field, rule := v.path.Last(), v.part.rules.byField[v.part.ruled(v.path)]
	if rule == nil || rule.Action != config.Default || rule.Value.IsNull() {
		return
	}
	value, err := conform.Value(field, rule.Value, rule.Path, conform.AsFixed)
	if err != nil {
		return // reported when the rule was applied
	}
	// A conditional would convert the two values to one type.
	text := "[input, " + tfexpr.Literal(value) + "][nonsensitive(sensitive(input == null)) ? 1 : 0]"
	if field.Shape == model.Plain && field.Type.IsPrimitiveType() {
		text = "input != null ? input : " + tfexpr.Literal(value)
	}
	field.Binding.Expressions = append([]*model.Expression{generatedExpression(text)}, field.Binding.Expressions...)
}

// checkNeverNull is for a written argument that a rule requires, or whose set rules fail on null.
func (b *blueprintBuilder) checkNeverNull(p *part, path model.Path) {
	field, ruled := path.Last(), p.ruled(path)
	code, rule := field.Binding.Written.Code, p.rules.byField[ruled]
	isRequired := rule != nil && rule.Action == config.Require
	_, failsOnNull := applyExpressions(newScope(p.plain.locals, nil), field, cty.NullVal(field.ValueType()))
	if !isRequired && (!failsOnNull || p.rules.sets[ruled] == nil) {
		return
	}
	place, isNull := code.Expr.Range(), b.hasNullBranch(code.Expr) || b.valueByDefault(p, code.Expr).IsNull()
	switch {
	case isNull && isRequired:
		b.fail(place, "Contradicts a house rule", "The rule at %s requires %q, and this can be null. "+
			"Give it a value in every case, %s", rule.Range, path, putIntoExcept)
	case isNull:
		b.fail(place, "House rule cannot be applied", "This can be null, and the rule at %s then fails. Give %q a value "+
			"in every case, or let the rule say what becomes of null: input == null ? null : …", p.rules.sets[ruled][0].Range,
			path)
	case isRequired && isInRepeatedBlock(path):
		b.fail(place, "House rule cannot be applied", "The rule at %s requires %q, and this may be null. "+
			"Write coalesce(%s), which fails if it is, %s", rule.Range, path, code, putIntoExcept)
	case isRequired:
		p.requireThat(code.Operand(code.String())+" != null", path)
	}
}

// checkNeverEmpty is for a block that a rule requires, and that the blueprint writes only as dynamic.
func (b *blueprintBuilder) checkNeverEmpty(p *part, path model.Path, blocks []*hclsyntax.Block, rule *config.Rule) {
	var conditions []string
	isEmptyByDefault := true
	for _, block := range blocks {
		forEach := block.Body.Attributes["for_each"]
		if forEach == nil {
			return // Terraform refuses it
		}
		if value := newScope(b.locals, nil).Value(forEach.Expr); value.IsKnown() && !counts.MakesNone(value) {
			return
		}
		isEmptyByDefault = isEmptyByDefault && counts.MakesNone(b.valueByDefault(p, forEach.Expr))
		code := tfexpr.Code{Expr: forEach.Expr, File: p.resource.Written.File.Bytes}
		conditions = append(conditions, "length("+code.Operand(code.String())+") > 0")
	}
	if isEmptyByDefault || isInRepeatedBlock(path) {
		b.fail(blocks[0].DefRange(), "Contradicts a house rule", "The rule at %s requires %q, and this dynamic block "+
			"can make none. Write a plain block, take away the empty default, %s", rule.Range, path, putIntoExcept)
		return
	}
	p.requireThat(strings.Join(conditions, " || "), path)
}

// readsOwnInput reports whether a dynamic block repeats over the generated input of its name, which has the rule's
// default.
func (b *blueprintBuilder) readsOwnInput(block *hclsyntax.Block, field *model.Field) bool {
	forEach := block.Body.Attributes["for_each"]
	return forEach != nil && slices.ContainsFunc(tfexpr.ReferencesThrough(b.locals, forEach.Expr),
		func(r hcl.Traversal) bool {
			declared, _ := b.blueprint.Code.Variable(referencedVariable(r))
			return declared == nil && slices.Contains(tfexpr.AttributeNames(r[1:]), field.Name)
		})
}

func (p *part) requireThat(condition string, path model.Path) {
	message := tfexpr.Quote(fmt.Sprintf("A house rule requires %s.", path))
	p.resource.Preconditions = append(p.resource.Preconditions, model.Precondition{
		Condition: generatedExpression(condition), Message: generatedExpression(message),
	})
}

// isInRepeatedBlock reports whether the code for a field may read iterators, which a precondition cannot.
func isInRepeatedBlock(path model.Path) bool {
	return slices.ContainsFunc(path[:len(path)-1], func(outer *model.Field) bool {
		return !outer.IsOpened() || outer.Binding.Written.IsRepeated
	})
}

func isNeverNull(expr hcl.Expression, value cty.Value) bool {
	call, isCall := tfexpr.Unwrap(expr).(*hclsyntax.FunctionCallExpr)
	return value.Range().DefinitelyNotNull() || isCall && tfexpr.FunctionIs(call.Name, tfexpr.NeverNull)
}

// hasNullBranch reports whether a conditional, try or lookup, here or behind a local, has the word null for a result.
func (b *blueprintBuilder) hasNullBranch(expr hcl.Expression) bool {
	pending, isSeen := []hcl.Expression{expr}, map[string]bool{}
	for i := 0; i < len(pending); i++ {
		switch expr := tfexpr.Unwrap(pending[i]).(type) {
		case *hclsyntax.ConditionalExpr:
			pending = append(pending, expr.TrueResult, expr.FalseResult)
		case *hclsyntax.FunctionCallExpr:
			if name := tfexpr.FunctionName(expr); (name == "try" || name == "lookup") && len(expr.Args) > 0 {
				pending = append(pending, expr.Args[len(expr.Args)-1])
			}
		case *hclsyntax.ScopeTraversalExpr:
			name := tfexpr.Referenced(expr.Traversal, "local")
			if b.locals[name] != nil && len(expr.Traversal) == 2 && !isSeen[name] {
				isSeen[name], pending = true, append(pending, b.locals[name])
			}
		}
	}
	return slices.ContainsFunc(pending, tfexpr.IsNull)
}

// valueByDefault evaluates a block's code for a call that leaves out the declared variables which have a default.
// It is unknown if such a call does not make the block.
func (b *blueprintBuilder) valueByDefault(p *part, expr hcl.Expression) cty.Value {
	defaults := map[string]cty.Value{}
	for _, variable := range b.blueprint.Variables {
		if !variable.Required() {
			defaults[variable.Name] = variable.Value(variable.Default)
		}
	}
	values := newScope(b.locals, defaults)
	if repetition := p.resource.Written.Repetition(); repetition != nil &&
		counts.MakesNone(values.Value(repetition.Expr)) {
		return cty.DynamicVal
	}
	return values.Value(expr)
}

// checkReadsBeforeRules finds a name that another block takes from the input, while a set rule changes it on the way
// to its own resource. The two would then differ.
func (b *blueprintBuilder) checkReadsBeforeRules() {
	for _, p := range b.parts {
		model.Visit(p.resource.Fields, func(field *model.Field, path model.Path) bool {
			if sets := p.rules.sets[field]; sets != nil && isString(field) && readsInput(sets[0]) && !p.isTwin {
				b.checkReadsBeforeRule(p, path, sets[0])
			}
			return p.rules.reaches(field)
		})
	}
}

func (b *blueprintBuilder) checkReadsBeforeRule(p *part, path model.Path, rule *config.Rule) {
	input, isDeclared := path.AsInput().Last(), false
	if written := path.Last().Binding.Written; written != nil && written.Expr != nil {
		if r := b.bareVariable(written.Expr); r != nil && r.declaration != nil {
			input, isDeclared = r.field, true
		}
	}
	attribute := p.attributeAt(path)
	for _, read := range b.inputReads {
		r := b.readRoot(read.Variable)
		if r == nil || read.IsCompared {
			continue
		}
		if to, _ := trace.Input(r.field, read.Steps); to.Last() != input || !b.isPassedOnUnruled(read.Place, p) {
			continue
		}
		if isDeclared { // the author's own variable may well stand for the plain name
			b.warn(read.Place, "this reads var.%s before the rule at %s changes it for %s; if the two must match, read %s",
				read.Variable, rule.Range, p.resource.Reference(), attribute)
		} else {
			b.fail(read.Place, "Input read before its rule", "The rule at %s changes %q, and this reads the value from "+
				"before. Read %s, which has the result. If that resource waits for this block, take out its depends_on.",
				rule.Range, path, attribute)
		}
	}
}

// isPassedOnUnruled reports whether the code at a place goes into an output, or into an argument of another block
// than p. An argument with a set rule of its own does not count: it expects a value from before the rules.
func (b *blueprintBuilder) isPassedOnUnruled(place hcl.Range, p *part) (found bool) {
	check := func(expr hcl.Expression) {
		found = found || expr.Range().Overlaps(place)
		for _, reference := range tfexpr.ReferencesThrough(b.locals, expr) {
			local := b.locals[tfexpr.Referenced(reference, "local")]
			found = found || local != nil && local.Range().Overlaps(place)
		}
	}
	for _, other := range b.parts {
		visitWithBodies(other.resource.Fields, func(field *model.Field, _ model.Path) bool {
			written := field.Binding.Written
			if other != p && written != nil && written.Expr != nil && field.Binding.Expressions == nil {
				check(written.Expr)
			}
			return field.IsOpened()
		})
	}
	for _, output := range b.blueprint.Code.Outputs {
		if value := output.Attributes["value"]; value != nil {
			check(value.Expr)
		}
	}
	return found
}
