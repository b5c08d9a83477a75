package calls

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/tffiles"
)

// notInputs are a module block's own arguments. lifecycle and _ are blocks, but JSON does not show that.
var notInputs = []string{"source", "version", "providers", "count", "for_each", "depends_on", "ignore_nested_deprecations", "lifecycle", "_"}

func (s *scanner) moduleCalls(dir *directory) []*Call {
	e := directoryEvaluator(dir)
	var calls []*Call
	for _, block := range dir.files.Calls {
		if !block.File.Override {
			calls = append(calls, s.moduleCall(e, dir, block))
		}
	}
	for _, local := range dir.files.Locals {
		e.named("local", local.Name)
	}
	for _, file := range dir.files.Files {
		e.shareOthers(file)
	}
	reads := map[string][]Read{}
	for _, read := range e.reads {
		reads[read.Call] = append(reads[read.Call], read)
	}
	for _, call := range calls {
		call.Reads = reads[call.Name]
	}
	return calls
}

func directoryEvaluator(dir *directory) *evaluator {
	definitions := map[string][]hcl.Expression{}
	for _, local := range dir.files.Locals {
		if local.File.Override {
			delete(definitions, local.Name)
		}
		definitions[local.Name] = append(definitions[local.Name], local.Expr)
	}
	locals, variables := map[string]Value{}, map[string]Value{}
	e := &evaluator{ledger: newLedger()}
	e.named = func(root, name string) Value {
		switch {
		case root == "module":
			return outputsOf(name)
		case root == "var" && dir.variables.Fields[name] != nil:
			return memo(variables, name, func() Value { return e.declared(dir.variables.Fields[name].Type) })
		case root == "local" && definitions[name] != nil:
			return memo(locals, name, func() (value Value) {
				for _, expr := range definitions[name] {
					value = append(value, e.eval(expr, nil)...)
				}
				return value
			})
		}
		return unknown
	}
	return e
}

func (s *scanner) moduleCall(e *evaluator, dir *directory, block *tffiles.Block) *Call {
	attributes := hcl.Attributes{}
	maps.Copy(attributes, block.Attributes)
	for _, other := range slices.Backward(dir.files.Calls) {
		if !other.File.Override {
			break
		}
		for name, attribute := range other.Attributes {
			// Going backward, the first override met is the one that counts.
			if other.Name == block.Name && attributes[name] == block.Attributes[name] {
				attributes[name] = attribute
			}
		}
	}
	call := &Call{Name: block.Name, Dir: dir.real, Range: block.DefRange, Repeated: attributes["count"] != nil || attributes["for_each"] != nil}
	call.Generated = isGenerated(block.File.Bytes)
	arguments := slices.DeleteFunc(tffiles.InOrder(attributes), func(a *hcl.Attribute) bool { return slices.Contains(notInputs, a.Name) })
	for _, instance := range e.instances(attributes) {
		entries := make([]Entry, len(arguments))
		for i, argument := range arguments {
			entries[i] = Entry{Name: argument.Name, Key: e.key(argument.NameRange), Value: e.eval(argument.Expr, instance)}
		}
		call.Inputs = append(call.Inputs, collection(Object, entries, false)...)
	}

	static := func(name string) (string, bool) {
		if attributes[name] == nil {
			return "", true
		}
		return e.eval(attributes[name].Expr, nil).text()
	}
	call.Source, _ = static("source")
	constraint, isStatic := static("version")
	installed, isInstalled := s.installed[installKey{dir.real, call.Name}]
	switch {
	case call.Source == "" || !isStatic:
		call.Unread = "its source or version is not static"
	case isLocal(call.Source):
		call.Target = from(dir.real, call.Source)
		s.resolve(call, call.Target)
	case !isInstalled:
		call.Unread = "the module is not installed; run terraform init"
	case !installed.satisfies(call.Source, constraint):
		call.Unread = "another source or version is installed; run terraform init"
	default:
		s.resolve(call, installed.Dir)
	}
	return call
}

// shareOthers evaluates all that is not a call or a local, to see which keys and outputs it uses.
func (e *evaluator) shareOthers(file *tffiles.File) {
	isOther := func(keyword string) bool { return keyword != "module" && keyword != "locals" && keyword != "variable" }
	if file.IsJSON() {
		for keyword, attribute := range tffiles.Attributes(file.Body) {
			if isOther(keyword) {
				e.eval(attribute.Expr, nil).Share()
			}
		}
		return
	}
	for _, block := range file.Syntax.Blocks {
		// moved and removed blocks hold addresses, not values.
		if isOther(block.Type) && block.Type != "moved" && block.Type != "removed" {
			e.shareBlock(block, nil)
		}
	}
}

func (e *evaluator) shareBlock(block *hclsyntax.Block, in *scope) {
	attributes := block.Body.Attributes
	if forEach := attributes["for_each"]; forEach != nil {
		name := "each"
		if iterator := attributes["iterator"]; iterator != nil {
			name = hcl.ExprAsKeyword(iterator.Expr)
		} else if block.Type == "dynamic" && len(block.Labels) == 1 {
			name = block.Labels[0]
		}
		source := e.eval(forEach.Expr, in)
		source.Share()
		// All of it is shared now, so one round is enough: it shows which outputs are read.
		if rounds := e.rounds(source, EachElement, forEach.Expr.Range()); len(rounds) > 0 {
			in = in.with(name, rounds[0].iterator())
		}
	}
	for name, attribute := range attributes {
		if name != "for_each" {
			e.eval(attribute.Expr, in).Share()
		}
	}
	for _, inner := range block.Body.Blocks {
		e.shareBlock(inner, in)
	}
}
