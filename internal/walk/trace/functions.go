package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/tfexpr"
)

// deepestList is how far the tracer follows flatten.
const deepestList = 8

// call follows the functions whose result is made of their arguments, or of the elements of those.
func (t *Tracer) call(call *hclsyntax.FunctionCallExpr, names bound) trace {
	name, place := tfexpr.FunctionName(call), call.Range()
	if name == "try" || name == "can" {
		t.guards++
		defer func() { t.guards-- }()
	}
	args := t.all(names, call.Args...)
	if len(args) == 0 {
		return untraceable
	}
	if last := len(args) - 1; call.ExpandFinal {
		_, args[last] = t.entries(args[last], place)
	}
	switch name {
	case "try", "coalesce", "coalescelist":
		return either(args...)
	case "tomap", "sensitive", "nonsensitive":
		return args[0]
	case "merge":
		var merged trace
		for _, p := range either(args...) {
			p.isMergedIn = true
			merged = append(merged, p)
		}
		return merged
	case "flatten":
		return collection(untraceable, t.flatten(args[0], deepestList))
	case "concat", "setunion":
		_, elements := t.entries(either(args...), place)
		return collection(untraceable, elements)
	case "lookup":
		return t.lookup(call, args)
	case "keys", "length", "toset", "values", "tolist", "distinct", "reverse", "slice", "sort", "one", "element":
		keys, elements := t.entries(args[0], place)
		return fromEntries(name, keys, elements)
	default:
		return untraceable
	}
}

func fromEntries(function string, keys, elements trace) trace {
	switch function {
	case "keys":
		return collection(untraceable, keys)
	case "length":
		if len(keys) == 1 {
			return trace{{lengthOf: keys[0].keyOf}}
		}
		return untraceable
	case "toset":
		return collection(elements, elements)
	case "one", "element":
		return elements
	default:
		return collection(untraceable, elements)
	}
}

func (t *Tracer) lookup(call *hclsyntax.FunctionCallExpr, args []trace) trace {
	if len(args) < 2 {
		return untraceable
	}
	fallback := either(args[2:]...)
	name := tfexpr.String(call.Args[1])
	if name == "" {
		_, elements := t.entries(args[0], call.Range())
		return either(elements, fallback)
	}
	t.guards++
	defer func() { t.guards-- }()
	return either(t.step(args[0], hcl.TraverseAttr{Name: name}, call.Range()), fallback)
}
