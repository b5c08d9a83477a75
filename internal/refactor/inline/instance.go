package inline

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// instance is a module with the arguments of a call. It gives terms in the names of the directory that holds the call.
type instance struct {
	*expansion
	module   *module
	argument func(name string) (partial.Term, bool)
	// path leads from the call to a module that is nested in it, as in module.this["a"]., and name is what the new names start with.
	path, name string
	// heading holds the caller's comments on a nested module's entry.
	heading string
	key     instanceKey
	values  map[string]*partial.Term // nil while a value is being worked out
	nested  map[*block]*instance
}

// instanceKey stands for one instance of a call with count or for_each.
type instanceKey struct {
	key, value partial.Term
	// main is the instance's own object of the call's main resource, if there is a name for it already.
	main *partial.Term
}

func (e *expansion) instance(at instanceKey) *instance {
	scope := e.pass.scope(e.File, e.work)
	if e.repetition != nil {
		scope = repeating(scope, e.repetition, at.key, at.value)
	}
	return &instance{expansion: e, module: e.module, argument: scope.Arguments(e.Syntax), name: e.Name, key: at}
}

// repeating gives the scope inside a block with count or for_each.
func repeating(scope partial.Scope, repetition *hcl.Attribute, key, value partial.Term) partial.Scope {
	if repetition.Name == "count" {
		return scope.With("count", partial.Object(map[string]partial.Term{"index": key}))
	}
	return scope.With("each", partial.Object(map[string]partial.Term{"key": key, "value": value}))
}

func (i *instance) scope(file *load.File) partial.Scope {
	return partial.Scope{Source: file.Bytes, Work: i.work, Resolve: func(reference *hclsyntax.ScopeTraversalExpr) (partial.Term, int) {
		address, steps := refs.AddressOf(reference.Traversal)
		kind, name, _ := strings.Cut(address, ".")
		switch member := i.module.member(address); {
		case kind == "var" && i.module.variables[name] != nil:
			return i.once(address, reference.SrcRange, func() partial.Term { return i.variable(i.module.variables[name]) }), steps
		case kind == "local" && i.module.locals[name] != nil:
			return i.once(address, reference.SrcRange, func() partial.Term { return i.local(i.module.locals[name]) }), steps
		case address == "path.module":
			return i.modulePath(reference.SrcRange, readsFile(file, reference.SrcRange)), steps
		case member != nil:
			return i.once(address, reference.SrcRange, func() partial.Term { return i.member(member) }), steps
		case steps > 0 && !slices.Contains([]string{"path", "terraform", "self"}, kind):
			i.refuse(Invalid, reference.SrcRange, "its module reads %s, which it does not declare", address)
		}
		return partial.Term{}, 0
	}}
}

func (i *instance) once(address string, at hcl.Range, value func() partial.Term) partial.Term {
	known, isStarted := i.values[address]
	if isStarted && known == nil {
		i.refuse(Invalid, at, "%s depends on itself", address)
		return partial.Failure("null")
	} else if isStarted {
		return *known
	}
	if i.values == nil {
		i.values = map[string]*partial.Term{}
	}
	i.values[address] = nil
	i.values[address] = new(value())
	return *i.values[address]
}

func (i *instance) variable(v *variable) partial.Term {
	t, isGiven := i.argument(v.Name)
	switch nullable := flag(v.Block, "nullable", true); {
	case !isGiven && v.fallback == cty.NilVal:
		i.refuse(Invalid, i.DefRange, "it does not set %q, which is required", v.Name)
		return partial.Failure("null")
	case !isGiven:
		t = partial.Constant(v.fallback)
	case !nullable && v.fallback == cty.NilVal:
		t = t.NotNull()
	case !nullable:
		t = partial.OrDefault(t, partial.Constant(v.fallback))
	}
	if t = v.constraint.Convert(t.Evaluated()); flag(v.Block, "sensitive", false) {
		return t.Marked()
	}
	return t
}

// A local whose code is longer than this stays a local, and is not written out wherever it is read.
const longestCopied = 40

func (i *instance) local(local *load.Local) partial.Term {
	t := i.scope(local.File).Eval(local.Expr).Evaluated()
	// With count or for_each on the call, the value may differ from one instance to the next.
	if i.repetition != nil || !t.IsOpaque() {
		return t
	}
	var reference *string
	return t.Under(func() string {
		if reference == nil {
			reference = new("")
			if code := i.printer(partial.Values).Write(t.Unmarked()); len(code) > longestCopied {
				name := i.pass.names.take("local.", i.name+"_"+local.Name)
				*reference, i.locals = "local."+name, append(i.locals, keptLocal{name, code})
			}
		}
		return *reference
	})
}

func (i *instance) output(name string) partial.Term {
	output := i.module.outputs[name]
	return i.once("output."+name, output.DefRange, func() partial.Term {
		value := output.Attributes["value"]
		if value == nil {
			i.refuse(Invalid, output.DefRange, "its module's output %q has no value", name)
			return partial.Failure("null")
		}
		t := i.scope(output.File).Eval(value.Expr).Evaluated()
		if flag(output, "sensitive", false) {
			return t.Marked()
		}
		return t
	})
}

func (i *instance) outputs() partial.Term {
	return partial.Record(slices.Sorted(maps.Keys(i.module.outputs)), i.output)
}

// modulePath gives path.module. The new code spells it otherwise, which only a function that reads the file does not notice.
func (i *instance) modulePath(at hcl.Range, isOnlyRead bool) partial.Term {
	relative := i.relativePath(at, i.module.Path)
	if copy := i.pass.Copy; copy != nil {
		copy.addAssets(i.module.Path)
	} else if !isOnlyRead && i.In.MayHaveState {
		return partial.String(relative)
	} else if !isOnlyRead {
		i.refuse(ModuleFiles, at, "its module passes path.module on, whose text depends on where %s is called from", i.In.Path)
	}
	return partial.Template(partial.Key("path.module"), partial.String("/"+relative))
}

// relativePath leads from the call's directory to a folder of its module.
func (e *expansion) relativePath(at hcl.Range, dir string) string {
	from, to := fspath.Real(e.In.Path), fspath.Real(dir)
	if e.pass.Copy != nil {
		from, to = e.pass.Copy.placeOf(from), e.pass.Copy.placeOf(to)
	} else if e.found.Origin != locate.LocalPath {
		e.refuse(ModuleFiles, at, "its module uses files of its own, which are gone with the call; copy the module here, and call it by its path")
	}
	relative, err := filepath.Rel(from, to)
	if err != nil {
		e.refuse(ModuleFiles, at, "no relative path leads to %s", dir)
	}
	return filepath.ToSlash(relative)
}

// member gives what the address of a resource or a call stands for, after the module is gone.
func (i *instance) member(m *member) partial.Term {
	placed := i.place(m)
	switch placed.form {
	case single:
		return i.object(placed.blocks[0])
	case kept:
		return partial.Resource(placed.blocks[0].address(), m.fields, refs.Repetition(m.Block).Name)
	case filtered:
		return partial.If(i.condition(m), partial.Tuple(i.object(placed.blocks[0])), partial.Tuple())
	}
	var list []partial.Term
	byKey := map[string]partial.Term{}
	for _, b := range placed.blocks {
		if b.key.Type() == cty.String {
			byKey[b.key.AsString()] = i.object(b)
		} else {
			list = append(list, i.object(b))
		}
	}
	if refs.Repetition(m.Block).Name == "count" {
		return partial.Tuple(list...)
	}
	return partial.Object(byKey)
}

// object gives this instance's own object of a new block.
func (i *instance) object(b *block) partial.Term {
	switch {
	case b.child != nil:
		return i.enter(b).outputs()
	case i.repetition == nil:
		return partial.Resource(b.address(), b.fields, "")
	case i.key.main != nil && b == i.mainBlock():
		return *i.key.main
	}
	return partial.Index(partial.Resource(b.address(), b.fields, i.repetition.Name), i.key.key)
}

func (i *instance) repetitionOf(m *member) partial.Term {
	return i.scope(m.File).Eval(refs.Repetition(m.Block).Expr)
}

// condition gives the test of a member's count, which is 0 or 1.
func (i *instance) condition(m *member) partial.Term {
	count := i.repetitionOf(m)
	if n, isStatic := partial.StaticInt(count); isStatic {
		return partial.Constant(cty.BoolVal(n > 0))
	}
	if test, ok := partial.Condition(count); ok {
		return test
	}
	return partial.Compare(count, ">", 0)
}

// inside gives the scope in a member's body, for one of its new blocks, and the caller's comments on that block's entry.
func (i *instance) inside(b *block) (scope partial.Scope, heading string) {
	scope, repetition := i.scope(b.File), refs.Repetition(b.Block)
	if repetition == nil {
		return scope, ""
	}
	switch key := partial.Constant(b.key); {
	case repetition.Name == "count" && b.form == kept:
		return repeating(scope, repetition, partial.Key("count.index"), partial.Term{}), ""
	case repetition.Name == "count":
		return repeating(scope, repetition, key, key), ""
	case b.form == kept:
		over, element := partial.Iteration(i.repetitionOf(b.member))
		key = partial.Key("each.key")
		return repeating(scope, repetition, key, element(key, partial.Element(over, "each.value"))), ""
	default:
		value := partial.ElementAt(i.repetitionOf(b.member), key)
		return repeating(scope, repetition, key, value), partial.Comments(value)
	}
}

// enter gives the instance of a nested module.
func (i *instance) enter(b *block) *instance {
	if i.nested[b] == nil {
		if i.nested == nil {
			i.nested = map[*block]*instance{}
		}
		scope, heading := i.inside(b)
		i.nested[b] = &instance{
			expansion: i.expansion, module: b.child, argument: scope.Arguments(b.Syntax),
			path: b.old + ".", name: b.name, heading: heading, key: i.key,
		}
	}
	return i.nested[b]
}
