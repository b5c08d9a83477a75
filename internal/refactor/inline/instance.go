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
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// instance is a module with the arguments of a call. It gives the module's values in the caller's terms.
type instance struct {
	expansion *expansion
	module    *module
	// call is the module block: the user's, or for a nested module the one in the module around it.
	call     *load.Block
	argument func(name string) (partial.Term, bool)
	// path leads from the user's call to a nested module, with a final dot: module.this["a"].
	path string
	// name is what the names of the new blocks start with.
	name string
	// heading holds the caller's comments on a nested module's entry.
	heading string
	key     instanceKey
	// values holds what has been worked out, by address. An entry is nil while that is under way.
	values map[string]*partial.Term
	// repetitions holds the value of each member's count or for_each.
	repetitions map[*member]partial.Repetition
	nested      map[*block]*instance
}

// instanceKey stands for one instance of a call with count or for_each.
type instanceKey struct {
	key, value partial.Term
	// main is the instance's own object of the call's main resource, if there is a name for it already.
	main *partial.Term
}

func (e *expansion) newInstance(m *module, call *load.Block, scope partial.Scope, key instanceKey) *instance {
	return &instance{
		expansion: e, module: m, call: call, argument: scope.Arguments(call.Syntax), name: call.Name, key: key,
		values: map[string]*partial.Term{}, repetitions: map[*member]partial.Repetition{},
		nested: map[*block]*instance{},
	}
}

// instance gives the call's module for one key of the call.
func (e *expansion) instance(at instanceKey) *instance {
	scope := e.callerScope()
	if e.repetition != nil {
		scope = repeating(scope, e.repetition, at.key, at.value)
	}
	return e.newInstance(e.module, e.call.Block, scope, at)
}

// enter gives the instance of a nested module.
func (i *instance) enter(b *block) *instance {
	if i.nested[b] == nil {
		scope, heading := i.inside(b)
		nested := i.expansion.newInstance(b.member.child, b.member.block, scope, i.key)
		nested.path, nested.name, nested.heading = b.old+".", b.name, heading
		i.nested[b] = nested
	}
	return i.nested[b]
}

// at gives the instance of the module that is nested at a path. It is called on that of the user's call.
func (i *instance) at(path string) *instance {
	if path == "" {
		return i
	}
	call := i.expansion.nestedAt[path]
	return i.at(call.path).enter(call)
}

// repeating gives the scope inside a block with count or for_each.
func repeating(scope partial.Scope, repetition *hcl.Attribute, key, value partial.Term) partial.Scope {
	if repetition.Name == "count" {
		return scope.With("count", partial.Object(map[string]partial.Term{"index": key}))
	}
	return scope.With("each", partial.Object(map[string]partial.Term{"key": key, "value": value}))
}

// scope evaluates the code in one of the module's files.
func (i *instance) scope(file *load.File) partial.Scope {
	resolve := func(reference *hclsyntax.ScopeTraversalExpr) (partial.Term, int) {
		address, steps := refs.AddressOf(reference.Traversal)
		root, name, _ := strings.Cut(address, ".")
		at, m := reference.SrcRange, i.module
		switch {
		case root == "var" && m.variables[name] != nil:
			return i.once(address, at, func() partial.Term { return i.variable(m.variables[name]) }), steps
		case root == "local" && m.locals[name] != nil:
			return i.once(address, at, func() partial.Term { return i.local(m.locals[name]) }), steps
		case m.memberAt[address] != nil:
			return i.once(address, at, func() partial.Term { return i.member(m.memberAt[address]) }), steps
		case address == "path.module":
			return i.modulePath(at, readsFile(file, at)), steps
		case steps > 0 && root != "self" && !addrs.DescribesRun(root):
			i.expansion.refuse(Invalid, at, "its module reads %s, which it does not declare", address)
		}
		return partial.Term{}, 0
	}
	return partial.Scope{Source: file.Bytes, Work: i.expansion.work, Resolve: resolve}
}

// once works out a value when it is first read, and finds cycles.
func (i *instance) once(address string, at hcl.Range, value func() partial.Term) partial.Term {
	known, isStarted := i.values[address]
	if isStarted && known == nil {
		i.expansion.refuse(Invalid, at, "%s depends on itself", address)
		return partial.Failure("null")
	} else if isStarted {
		return *known
	}
	i.values[address] = nil
	i.values[address] = new(value())
	return *i.values[address]
}

func (i *instance) variable(v *load.Variable) partial.Term {
	value := func(in *instance) partial.Term {
		t, _ := in.argument(v.Name)
		return t
	}
	var t partial.Term
	switch given := i.call.Attributes[v.Name]; {
	case given == nil && v.Required():
		i.expansion.refuse(Invalid, hcl.Range{}, "it does not set %q, which is required", v.Name)
		return partial.Failure("null")
	case given == nil:
		t = partial.Constant(v.Default)
	case isImpure(given.Expr) && !i.module.evaluatesOnce(v.Name):
		t = i.inLocal("var."+v.Name, v.Name, value(i), value)
	default:
		t = value(i)
	}
	if !v.Nullable && v.Required() {
		t = t.NotNull()
	} else if !v.Nullable {
		t = partial.ConstraintOf(v).OrDefault(t, v.Default)
	}
	t = partial.ConstraintOf(v).Convert(t.Evaluated())
	if v.Sensitive {
		return t.Marked()
	}
	return t
}

func (i *instance) output(name string) partial.Term {
	output, address := i.module.outputs[name], "output."+name
	expr := output.block.Attributes["value"].Expr
	value := func(in *instance) partial.Term { return in.scope(output.block.File).Eval(expr).Evaluated() }
	return i.once(address, output.block.DefRange, func() partial.Term {
		t := value(i)
		if isImpure(expr) {
			t = i.inLocal(address, name, t, value)
		}
		t = output.constraint.Convert(t)
		if output.isSensitive {
			return t.Marked()
		}
		return t
	})
}

func (i *instance) outputs() partial.Term {
	return partial.Record(slices.Sorted(maps.Keys(i.module.outputs)), i.output)
}

// modulePath gives path.module. The new code leads to the same folder by another text, which makes no difference
// to a function that only reads a file there.
func (i *instance) modulePath(at hcl.Range, isOnlyRead bool) partial.Term {
	e := i.expansion
	relative := e.relativePath(at, i.module.dir.Path)
	switch {
	case e.pass.options.Copy != nil:
		e.pass.options.Copy.addAssets(i.module.dir.Path)
	case isOnlyRead:
	case e.call.In.MayHaveState:
		return partial.String(relative)
	default:
		e.refuse(ModuleFiles, at,
			"its module passes path.module on, whose text depends on where %s is called from", e.call.In.Path)
	}
	return partial.Template(partial.Key("path.module"), partial.String("/"+relative))
}

// relativePath leads from the call's directory to a folder of its module.
func (e *expansion) relativePath(at hcl.Range, dir string) string {
	from, to := fspath.Real(e.call.In.Path), fspath.Real(dir)
	if layout := e.pass.options.Copy; layout != nil {
		from, to = layout.placeOf(from), layout.placeOf(to)
	} else if e.call.found.Origin != locate.LocalPath {
		e.refuse(ModuleFiles, at,
			"its module uses files of its own, which are gone with the call; "+
				"copy the module here, and call it by its path")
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
	switch {
	case placed.form == kept:
		return i.expansion.resource(placed.blocks[0], m.repetition.Name)
	case placed.form == filtered && m.enabled != nil:
		return partial.If(i.condition(m), i.object(placed.blocks[0]), partial.Null)
	case placed.form == filtered:
		return partial.If(i.condition(m), partial.Tuple(i.object(placed.blocks[0])), partial.Tuple())
	case placed.form == optional:
		return i.object(placed.blocks[0]).Nullable()
	case m.repetition == nil && len(placed.blocks) == 0:
		return partial.Null
	case m.repetition == nil:
		return i.object(placed.blocks[0])
	case m.repetition.Name == "count":
		var list []partial.Term
		for _, b := range placed.blocks {
			list = append(list, i.object(b))
		}
		return partial.Tuple(list...)
	}
	byKey := map[string]partial.Term{}
	for _, b := range placed.blocks {
		byKey[b.key.AsString()] = i.object(b)
	}
	return partial.Object(byKey)
}

// object gives this instance's own object of a new block.
func (i *instance) object(b *block) partial.Term {
	switch e := i.expansion; {
	case b.member.child != nil:
		return i.enter(b).outputs()
	case e.repetition == nil:
		return e.resource(b, "")
	case i.key.main != nil && b == e.mainBlock():
		return *i.key.main
	default:
		return partial.Index(e.resource(b, e.repetition.Name), i.key.key)
	}
}

// resource gives a reference to a new block, or with a repetition to all its instances.
func (e *expansion) resource(b *block, repetition string) partial.Term {
	// What a call that stays makes of its arguments is not known.
	isSecret := e.hasSecrets || b.member.resource == nil
	return partial.Resource(b.address(), b.member.fields, repetition).WithSecretArguments(isSecret)
}

// repetitionOf gives the value of a member's count or for_each.
func (i *instance) repetitionOf(m *member) partial.Repetition {
	if _, isKnown := i.repetitions[m]; !isKnown {
		i.repetitions[m] = i.scope(m.block.File).Repetition(m.repetition.Expr)
	}
	return i.repetitions[m]
}

// condition gives the test of a member that has one instance or none: its enabled, or that of its count.
func (i *instance) condition(m *member) partial.Term {
	if m.enabled != nil {
		return partial.IgnoringMarks(i.scope(m.block.File).Eval(m.enabled.Expr))
	}
	count := i.repetitionOf(m).Value
	if n, isStatic := partial.StaticInt(count); isStatic {
		return partial.Constant(cty.BoolVal(n > 0))
	}
	if test, ok := partial.Condition(count); ok {
		return test
	}
	return partial.Compare(count, ">", 0)
}

// inside gives the scope in a member's body for one of its new blocks. If that block stands for one entry of a map,
// it also gives the caller's comments on the entry.
func (i *instance) inside(b *block) (scope partial.Scope, heading string) {
	m := b.member
	scope = i.scope(m.block.File)
	switch key := partial.Constant(b.key); {
	case m.repetition == nil:
		return scope, ""
	case m.repetition.Name == "count" && b.form == kept:
		return repeating(scope, m.repetition, partial.Key("count.index"), partial.Term{}), ""
	case m.repetition.Name == "count":
		return repeating(scope, m.repetition, key, key), ""
	case b.form == kept:
		over, element := partial.Iteration(i.repetitionOf(m).Value)
		key = partial.Key("each.key")
		value := b.eachValue.On(partial.Element(over, "each.value"))
		return repeating(scope, m.repetition, key, element(key, value)), ""
	default:
		value := i.repetitionOf(m).At(key)
		return repeating(scope, m.repetition, key, value), partial.Comments(value)
	}
}
