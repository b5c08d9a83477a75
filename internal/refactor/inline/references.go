package inline

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// scope evaluates the user's own code. All of it stays as it is, except for references to the calls that are inlined.
func (p *pass) scope(file *load.File, work *partial.Work) partial.Scope {
	return partial.Scope{
		Source: file.Bytes, Work: work, Caller: partial.KnowledgeOf(p.dir), MayBeSecret: p.mayBeSecret,
		Resolve: func(reference *hclsyntax.ScopeTraversalExpr) (partial.Term, int) {
			if u := p.dir.UseAt[reference]; u != nil && p.byAddress[u.Address] != nil && !u.IsMeta("depends_on") {
				return p.byAddress[u.Address].reference(u), u.Steps
			}
			return partial.Term{}, 0
		},
	}
}

// secretQuestion is the key of the answers of mayBeSecret, which is asked about one expression many times.
type secretQuestion struct {
	expr    hcl.Expression
	onWhole bool
}

func (p *pass) mayBeSecret(expr hcl.Expression, onWhole bool) bool {
	answers, question := p.inliner.isSecret, secretQuestion{expr, onWhole}
	if _, isAnswered := answers[question]; isAnswered {
		return answers[question]
	}
	search := p.inliner.secrets.Inside
	if onWhole {
		search = p.inliner.secrets.OnWhole
	}
	answers[question] = search(p.dir, expr)
	return answers[question]
}

// reference gives what stands for module.NAME in one place.
func (e *expansion) reference(u *refs.Use) partial.Term {
	known, isStarted := e.references[u]
	if isStarted && known == nil {
		e.refuse(Invalid, u.Expr.SrcRange, "it depends on itself")
		return partial.Failure("null")
	} else if !isStarted {
		e.references[u] = nil
		e.references[u] = new(e.replacement(e.call.In.FlowOf(u)))
	}
	return *e.references[u]
}

// replacement gives the main resource if that serves for all that is read, and else an object of the outputs.
func (e *expansion) replacement(flow *refs.Flow) partial.Term {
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
		return e.ifEnabled(partial.Record(names, e.general().output), partial.Null)
	}
	over := e.instances()
	if main != nil {
		over = e.resource(main, e.repetition.Name)
	}
	return partial.Instances(over, e.repetition.Name == "for_each", func(key, element partial.Term) partial.Term {
		at := instanceKey{key: key, value: partial.ElementAt(e.collection(), key)}
		if main != nil {
			at.main = &element
		}
		one := e.instance(at)
		return partial.Record(names, func(name string) partial.Term {
			if main == nil {
				return one.output(name).Requiring(partial.Index(e.instances(), key))
			}
			return one.output(name).Requiring(element)
		})
	})
}

// readsAlike reports whether the main resource gives the same as the call, in value and in marks, for all the reads.
func (e *expansion) readsAlike(main *block, reads []hcl.Traversal) bool {
	resource, one, p := e.resource(main, ""), e.general(), e.printer(partial.Types)
	if e.repetition != nil {
		one = e.instance(instanceKey{key: one.key.key, value: one.key.value, main: &resource})
	}
	return !slices.ContainsFunc(reads, func(read hcl.Traversal) bool {
		name, _ := tfexpr.StepName(read[0])
		_, isIndex := read[0].(hcl.TraverseIndex)
		// After a resource's address, ["name"] and .count would mean something else.
		if isIndex || name == "count" || e.module.outputs[name] == nil {
			return true
		}
		return p.Write(partial.Traverse(one.output(name), read[1:])) != p.Write(partial.Traverse(resource, read))
	})
}

// dependency gives the edit for a reference in depends_on.
func (e *expansion) dependency(u *refs.Use) edit.Edit {
	var addresses []string
	for _, b := range e.blocks {
		if !b.isOnDemand {
			addresses = append(addresses, b.address())
		}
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
		for _, u := range p.dir.Uses[e.call.Address()] {
			switch at := u.Attribute.Expr.Range(); {
			case p.byAddress[u.OwnerAddress()] != nil:
			case u.IsMeta("depends_on"):
				p.amend(u.Top, e.dependency(u))
			case u.IsImportTarget():
				p.amend(u.Top, edit.Replace(at, e.importTarget(u)))
			case !isDone[u.Attribute]:
				isDone[u.Attribute] = true
				p.amend(u.Top, edit.Replace(at, edit.WithLineEnd(e.rewritten(u), edit.LineEnd(u.File, u.Top))))
			}
		}
	}
}

// rewritten gives the new code of the argument that holds a reference.
func (e *expansion) rewritten(u *refs.Use) string {
	p := e.printer(e.pass.precisionAt(u))
	// The iterators of the dynamic blocks around the argument must not be hidden.
	for _, traversal := range u.Attribute.Expr.Variables() {
		p.Bound = append(p.Bound, traversal.RootName())
	}
	t := e.pass.scope(u.File, e.work).Eval(u.Attribute.Expr)
	if u.Top.Type == "output" && u.IsMeta("value") {
		if output, _ := load.DecodeVariable("", load.Attributes(u.Top.Body)); output.Sensitive {
			t = t.Unmarked()
		}
	}
	return p.Write(t)
}

// precisionAt gives Values for an argument that a provider's schema converts. The readers of any other may notice all.
func (p *pass) precisionAt(u *refs.Use) partial.Precision {
	resource := p.dir.ResourceAt[u.OwnerAddress()]
	if resource == nil || u.Attribute.Name == "for_each" {
		return partial.Types
	}
	fields, found := p.inliner.secrets.Fields(p.dir.ProviderSource(resource.ProviderName()), resource)
	if field := model.Find(fields, u.Attribute.Name); !found || field != nil && field.AnyType {
		return partial.Types
	}
	return partial.Values
}
