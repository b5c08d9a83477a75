package inline

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// scope evaluates the user's own code. All of it stays as it is, except for references to the calls that are inlined.
func (p *pass) scope(file *load.File, work *partial.Work) partial.Scope {
	return partial.Scope{Source: file.Bytes, Work: work, Caller: partial.KnowledgeOf(p.dir), Resolve: func(reference *hclsyntax.ScopeTraversalExpr) (partial.Term, int) {
		if u := p.dir.UseAt[reference]; u != nil && p.byAddress[u.Address] != nil && !u.IsMeta("depends_on") {
			return p.byAddress[u.Address].reference(u), u.Steps
		}
		return partial.Term{}, 0
	}}
}

// reference gives what stands for module.NAME in one place.
func (e *expansion) reference(u *refs.Use) partial.Term {
	known, isStarted := e.references[u]
	if isStarted && known == nil {
		e.refuse(Invalid, u.Expr.SrcRange, "it depends on itself")
		return partial.Failure("null")
	} else if !isStarted {
		e.references[u] = nil
		e.references[u] = new(e.standIn(e.In.FlowOf(u)))
	}
	return *e.references[u]
}

func (e *expansion) standIn(flow *refs.Flow) partial.Term {
	main := e.mainBlock()
	if main != nil && flow.Whole == nil && e.readsAlike(main, flow.Reads) {
		return partial.Key(main.address())
	}
	names := slices.Sorted(maps.Keys(e.module.outputs))
	if flow.Whole == nil {
		names = slices.DeleteFunc(names, func(name string) bool {
			return !slices.ContainsFunc(flow.Reads, func(read hcl.Traversal) bool {
				first, _ := tfexpr.StepName(read[0])
				return first == name
			})
		})
	}
	if e.repetition == nil {
		return partial.Record(names, e.general().output)
	}
	over := e.instances()
	if main != nil {
		over = partial.Resource(main.address(), main.fields, e.repetition.Name)
	}
	return partial.Instances(over, e.repetition.Name == "for_each", func(key, element partial.Term) partial.Term {
		at := instanceKey{key: key, value: partial.ElementAt(e.collection(), key)}
		if main != nil {
			at.main = &element
		}
		one := e.instance(at)
		return partial.Record(names, func(name string) partial.Term {
			if main == nil {
				return one.output(name)
			}
			return one.output(name).Requiring(element)
		})
	})
}

// readsAlike reports whether the main resource gives the same as the call, in value and in marks, for all that is read of it.
func (e *expansion) readsAlike(main *block, reads []hcl.Traversal) bool {
	resource, one := partial.Resource(main.address(), main.fields, ""), e.general()
	if e.repetition != nil {
		one = e.instance(instanceKey{key: one.key.key, value: one.key.value, main: &resource})
	}
	return !slices.ContainsFunc(reads, func(read hcl.Traversal) bool {
		name, _ := tfexpr.StepName(read[0])
		_, isIndex := read[0].(hcl.TraverseIndex)
		p := e.printer(partial.Types)
		// After a resource's address, these two would mean something else.
		return isIndex || name == "count" || e.module.outputs[name] == nil || p.Write(partial.Traverse(one.output(name), read[1:])) != p.Write(partial.Traverse(resource, read))
	})
}

// dependency gives the edit for a reference in depends_on.
func (e *expansion) dependency(u *refs.Use) edit.Edit {
	var addresses []string
	for _, b := range e.blocks {
		addresses = append(addresses, b.address())
	}
	if len(addresses) == 0 {
		return edit.Cut(u.File, u.Expr.SrcRange)
	}
	return edit.Replace(u.Expr.SrcRange, strings.Join(addresses, ", "))
}

// amendReferences rewrites the arguments that name an inlined call, in the blocks that stay.
func (p *pass) amendReferences() {
	isDone := map[*hclsyntax.Attribute]bool{}
	for _, e := range p.expansions {
		for _, u := range p.dir.Uses[e.Address()] {
			switch {
			case p.byAddress[u.OwnerAddress()] != nil:
			case u.IsMeta("depends_on"):
				p.amend(u.Top, e.dependency(u))
			case u.IsImportTarget():
				target, ok := e.importTarget(u)
				if !ok {
					e.refuse(Import, u.Expr.SrcRange, "an import block names a resource of it that this inlining does not have")
				}
				p.amend(u.Top, edit.Replace(u.Attribute.Expr.Range(), target))
			case !isDone[u.Attribute]:
				isDone[u.Attribute] = true
				p.amend(u.Top, edit.Replace(u.Attribute.Expr.Range(), edit.WithLineEnd(e.reformat(u), edit.LineEnd(u.File, u.Top))))
			}
		}
	}
}

func (e *expansion) reformat(u *refs.Use) string {
	p := e.printer(partial.Values)
	// The iterators of the dynamic blocks around the argument must not be hidden.
	for _, traversal := range u.Attribute.Expr.Variables() {
		p.Bound = append(p.Bound, traversal.RootName())
	}
	t := e.pass.scope(u.File, e.work).Eval(u.Attribute.Expr)
	if output := e.In.Outputs; u.Top.Type == "output" && u.IsMeta("value") {
		p.Precision = partial.Types
		if slices.ContainsFunc(output, func(block *load.Block) bool { return block.Syntax == u.Top && flag(block, "sensitive", false) }) {
			t = t.Unmarked()
		}
	}
	return p.Write(t)
}
