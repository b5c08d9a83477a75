package inline

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// A module's variables, locals and outputs are written out wherever they are read. This file holds the exceptions,
// which become locals of the caller: values that are long, and values that must be worked out only once.

const (
	// longestCopied is the longest code of an opaque local that is written out.
	longestCopied = 60
	// mostCopies bounds the number of locals that are written into one. Without it, locals that each read the last
	// one twice would double in size with each.
	mostCopies = 32
)

// newLocal is a local that the caller gets, if the new code reads it.
type newLocal struct{ name, code string }

// valueIn gives a value of a module for one of its instances.
type valueIn func(*instance) partial.Term

func (i *instance) local(local *load.Local) partial.Term {
	value := func(in *instance) partial.Term { return in.scope(local.File).Eval(local.Expr).Evaluated() }
	t := value(i)
	isLong := func() bool { return len(i.expansion.printer(partial.Values).Write(t)) > longestCopied }
	switch address := "local." + local.Name; {
	case isImpure(local.Expr):
		return i.inLocal(address, local.Name, t, value)
	case i.module.copiesIn(local) > mostCopies && isLong():
		return i.inLocal(address, local.Name, t, value).WithoutSamples()
	case i.expansion.repetition == nil && t.IsOpaque() && isLong():
		// Few readers tell a list from a tuple, and the code is plainer without the conversions that they need.
		declare := func() partial.Term { return i.declare(address, local.Name, partial.Values, value) }
		return t.Under(partial.Values, declare)
	}
	return t
}

// isImpure reports whether an expression calls a function such as uuid, of which each copy would give another result.
func isImpure(expr hcl.Expression) bool {
	return tfexpr.CallsFunction(expr.(hclsyntax.Node), tfexpr.Impure)
}

// inLocal gives the term t, which is value(i), as a reference to a new local.
func (i *instance) inLocal(address, name string, t partial.Term, value valueIn) partial.Term {
	return t.Under(partial.Types, func() partial.Term { return i.declare(address, name, partial.Types, value) })
}

// declare makes a local for the module's value at an address, unless there is one, and gives the reference to it.
// With count or for_each on the call, the local has an element for each instance.
func (i *instance) declare(address, name string, precision partial.Precision, value valueIn) partial.Term {
	e := i.expansion
	local := e.localAt[i.path+address]
	if local == nil {
		local = &newLocal{name: e.pass.names.take("local.", i.name+"_"+name)}
		e.localAt[i.path+address] = local
		var t partial.Term
		if e.repetition == nil {
			t = e.ifEnabled(value(i), partial.Null)
		} else {
			isKeyed := e.repetition.Name == "for_each"
			t = partial.Instances(e.instances(), isKeyed, func(key, each partial.Term) partial.Term {
				return value(e.instance(instanceKey{key: key, value: each}).at(i.path))
			})
		}
		local.code = e.printer(precision).Write(t)
		e.locals = append(e.locals, local)
	}
	if e.repetition == nil {
		return partial.Code("local." + local.name)
	}
	return partial.Index(partial.Code("local."+local.name), i.key.key)
}

// copiesIn counts the local and all that would be written into it. One that has too many counts once in its readers,
// since they only refer to it.
func (m *module) copiesIn(local *load.Local) int {
	if count, isStarted := m.copies[local.Name]; isStarted {
		return count
	}
	m.copies[local.Name] = 1 // which is also the answer in a cycle
	count := 1
	for _, reference := range local.Expr.Variables() {
		other := m.locals[tfexpr.Referenced(reference, "local")]
		if other == nil {
			continue
		}
		if copies := m.copiesIn(other); copies > mostCopies {
			count++
		} else {
			count += copies
		}
	}
	m.copies[local.Name] = count
	return count
}

// evaluatesOnce reports whether a variable's value, written out, would still be worked out only once: it is read in
// one place, which is an argument of a single resource and in no loop.
func (m *module) evaluatesOnce(variable string) bool {
	reads := 0
	for _, file := range m.dir.Files {
		for _, block := range file.Syntax.Blocks {
			if block.Type != "variable" {
				reads += readsOf(variable, block)
			}
		}
	}
	return reads == 1 && slices.ContainsFunc(m.members, func(one *member) bool {
		if one.resource == nil || one.repetition != nil {
			return false
		}
		for _, attribute := range one.block.Syntax.Body.Attributes {
			if readsOf(variable, attribute) == 1 {
				return !hasLoop(attribute)
			}
		}
		return false
	})
}

func readsOf(variable string, code hclsyntax.Node) (count int) {
	_ = hclsyntax.VisitAll(code, func(node hclsyntax.Node) hcl.Diagnostics {
		read, isReference := node.(*hclsyntax.ScopeTraversalExpr)
		if isReference && tfexpr.Referenced(read.Traversal, "var") == variable {
			count++
		}
		return nil
	})
	return count
}

func hasLoop(code hclsyntax.Node) (found bool) {
	_ = hclsyntax.VisitAll(code, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node.(type) {
		case *hclsyntax.ForExpr, *hclsyntax.SplatExpr:
			found = true
		}
		return nil
	})
	return found
}
