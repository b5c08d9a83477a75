package calls

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
)

// terraform reads a directory as a Terraform module.
func (s *scanner) terraform(dir *directory) Found {
	e, variables := s.directoryEvaluator(dir)
	calls := e.evaluateAll(dir)
	reads := e.state.readsByCall()
	for _, call := range calls {
		call.Reads = reads[call.Name]
	}
	return Found{Calls: calls, Assignments: variables.assignments(), Broken: dir.diags}
}

// evaluateAll gives the module calls, having evaluated all else too for the keys and outputs that it uses.
func (e *evaluator) evaluateAll(dir *directory) (calls []*Call) {
	for _, block := range dir.files.Calls {
		if !block.File.Override {
			calls = append(calls, e.moduleCall(dir, block))
		}
	}
	for _, local := range dir.files.Locals {
		e.named("local", local.Name)
	}
	for _, file := range dir.files.Files {
		e.shareOthers(file)
	}
	return calls
}

func (s *evalState) readsByCall() map[string][]Read {
	reads := map[string][]Read{}
	for _, read := range s.reads {
		reads[read.Call] = append(reads[read.Call], read)
	}
	return reads
}

func (s *scanner) directoryEvaluator(dir *directory) (*evaluator, *variables) {
	definitions := map[string][]hcl.Expression{}
	for _, local := range dir.files.Locals {
		if local.File.Override {
			delete(definitions, local.Name)
		}
		definitions[local.Name] = append(definitions[local.Name], local.Expr)
	}
	e := &evaluator{state: s.newEvalState(dir.site), workDirs: s.workDirs(dir.real)}
	var variables *variables
	values := map[string]Value{}
	e.named = func(root, name string) Value {
		return e.state.memo(values, root+"."+name, func() (value Value) {
			switch {
			case root == "module" && name != "":
				return outputsOf(name)
			case root == "var" && dir.variables != nil:
				return variables.value(name)
			case root == "path" && name == "module":
				return text(filepath.ToSlash(dir.real))
			case root == "path":
				for _, workDir := range e.workDirs {
					value = append(value, text(filepath.ToSlash(workDir))...)
				}
				return value
			case root == "local" && definitions[name] != nil:
				for _, expr := range definitions[name] {
					value = append(value, e.eval(expr, nil)...)
				}
				return value
			}
			return unknown
		})
	}
	variables = s.variablesOf(e, dir)
	return e, variables
}

// workDirs lists where Terraform may run when it reads dir: there, or in a module that calls it.
func (s *scanner) workDirs(dir string) []string {
	dirs := []string{dir}
	for i := 0; i < len(dirs); i++ {
		for _, caller := range s.callers[dirs[i]] {
			if len(dirs) < maxChoices && !slices.Contains(dirs, caller) {
				dirs = append(dirs, caller)
			}
		}
	}
	return dirs
}

func (e *evaluator) moduleCall(dir *directory, block *load.Block) *Call {
	attributes := dir.files.Arguments(block)
	call := &Call{
		Name: block.Name, Dir: dir.real, Range: block.DefRange, Repeated: attributes["count"] != nil ||
			attributes["for_each"] != nil,
	}
	call.Generated = e.state.scanner.options.IsGenerated(block.File.Bytes)
	arguments := slices.DeleteFunc(load.InOrder(attributes), func(a *hcl.Attribute) bool {
		meta := addrs.CallMeta(a.Name)
		return meta == addrs.MetaArgument || meta == addrs.MetaBlock && block.File.IsJSON()
	})
	if block.Syntax != nil {
		for _, escaped := range block.Syntax.Body.Blocks {
			if escaped.Type == "_" {
				arguments = append(arguments, load.InOrder(load.Attributes(escaped.Body))...)
			}
		}
	}
	call.Inputs = e.state.budgeted(func() (inputs Value) {
		for _, instance := range e.instances(attributes) {
			if len(inputs) > 0 && !e.state.mayLoop() {
				return append(inputs, tooLarge...)
			}
			inputs = append(inputs, e.arguments(arguments, instance)...)
		}
		return inputs
	})

	// The variables of a module that others call may differ from call to call.
	source := dir.files.Source(block)
	if source.Text == "" || source.ReadsVariable && len(e.state.scanner.callers[dir.real]) > 0 {
		call.Unchecked = &Unreadable{Reason: SourceNotStatic}
	} else {
		call.Source, call.constraint = source.Text, source.Version
	}
	return call
}

// shareOthers evaluates all that is not a call or a local, to see which keys and outputs it uses.
func (e *evaluator) shareOthers(file *load.File) {
	isOther := func(keyword string) bool { return keyword != "module" && keyword != "locals" && keyword != "variable" }
	if file.IsJSON() {
		for keyword, attribute := range load.Attributes(file.Body) {
			if isOther(keyword) {
				e.eval(attribute.Expr, nil).Share()
			}
		}
		return
	}
	for _, block := range file.Syntax.Blocks {
		// moved and removed blocks hold addresses, not values.
		if isOther(block.Type) && block.Type != "moved" && block.Type != "removed" {
			e.state.valueSteps = 0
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
