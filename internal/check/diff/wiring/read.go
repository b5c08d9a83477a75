package wiring

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// mostCalls stops a tree in which each module calls the next twice.
const mostCalls = 5000

// reader is one run of read.
type reader struct {
	table  *term.Table
	module *Module
	// deepDefaults holds the defaults of objects that lie too deep in a type to be fields, as in a map of lists.
	deepDefaults map[*model.Field]cty.Value
	diags        hcl.Diagnostics
}

// frame is the module itself, or one call of a local module.
type frame struct {
	reader  *reader
	dir     *load.Dir
	address addrs.Address
	// caller is nil for the module itself. Else arguments are to be read in callScope.
	caller    *frame
	arguments hcl.Attributes
	scope     *term.Scope

	declared []*model.Variable
	locals   map[string]hcl.Expression
	// blocks holds the resources, calls and outputs by address, each with its overrides after it.
	blocks    map[string][]*load.Block
	variables map[string]*term.Term
	named     map[string]*term.Term
	children  map[string]*frame
}

func (r *reader) enter(dir *load.Dir, address addrs.Address, caller *frame, arguments hcl.Attributes) *frame {
	f := &frame{
		reader: r, dir: dir, address: address, caller: caller, arguments: arguments,
		declared: r.variablesOf(dir), locals: dir.LocalExprs(), blocks: map[string][]*load.Block{},
		variables: map[string]*term.Term{}, named: map[string]*term.Term{}, children: map[string]*frame{},
	}
	f.scope = &term.Scope{Table: r.table, Resolve: f.resolve, Text: f.withFileContents}
	for _, resource := range dir.Resources {
		f.declare(resource.Address(), &resource.Block)
	}
	for _, provider := range dir.BlocksOf("provider", "name") {
		block := &load.Block{
			File: provider.File, Name: provider.Labels[0], DefRange: provider.DefRange,
			Attributes: load.Attributes(provider.Body), Syntax: provider.Syntax,
		}
		alias, _ := block.Literal("alias")
		f.declare(strings.TrimSuffix("provider."+block.Name+"."+alias, "."), block)
	}
	for _, output := range dir.Outputs {
		f.declare("output."+output.Name, output)
	}
	for _, call := range dir.Calls {
		if !f.declare(addrs.CallBlock(call.Name), call) {
			continue
		}
		if len(r.module.called) > mostCalls {
			r.diags = tfexpr.ErrorAt(call.DefRange, "Too many module calls", "At most %d can be followed.", mostCalls)
			continue
		}
		child, diags := dir.Child(call)
		r.diags = append(r.diags, diags...)
		if child != nil {
			inner := address.Join(addrs.Instance(addrs.CallBlock(call.Name), addrs.NoKey))
			r.module.called[inner.String()] = child
			f.children[addrs.CallBlock(call.Name)] = r.enter(child, inner, f, dir.Arguments(call))
		}
	}
	return f
}

// declare reports whether the block is the first at its address.
func (f *frame) declare(address string, block *load.Block) bool {
	f.blocks[address] = append(f.blocks[address], block)
	return len(f.blocks[address]) == 1
}

// attributes gives the arguments of a block, with those of its overrides on top.
func (f *frame) attributes(address string) hcl.Attributes {
	all := hcl.Attributes{}
	for _, block := range f.blocks[address] {
		maps.Copy(all, block.Attributes)
	}
	return all
}

func (f *frame) symbol(name string) *term.Term {
	return f.reader.table.Leaf(term.Term{Op: term.Symbol, Name: name})
}

// once works a named value out on first use. One that reads itself is a symbol there.
func (f *frame) once(name string, read func() *term.Term) *term.Term {
	if f.named[name] == nil {
		f.named[name] = f.symbol(name)
		f.named[name] = read()
	}
	return f.named[name]
}

func (f *frame) resolve(reference hcl.Traversal) (*term.Term, hcl.Traversal) {
	root, size := reference.RootName(), 2
	if root == "data" || root == "ephemeral" {
		size = 3
	}
	if len(reference) < size || root == "self" {
		return f.symbol(root), reference[1:]
	}
	names := make([]string, size)
	for i := range names {
		names[i], _ = tfexpr.StepName(reference[i])
	}
	name, rest := strings.Join(names, "."), reference[size:]
	switch {
	case root == "var":
		return f.variable(names[1]), rest
	case root == "local" && f.locals[names[1]] != nil:
		return f.once(name, func() *term.Term { return f.scope.Of(f.locals[names[1]]) }), rest
	case f.children[name] != nil:
		return f.outputsOf(name, rest), rest
	case f.blocks[name] != nil:
		return f.instances(name), rest
	}
	return f.symbol(name), rest
}

func (f *frame) variable(name string) *term.Term {
	if f.variables[name] != nil {
		return f.variables[name]
	}
	i := slices.IndexFunc(f.declared, func(variable *model.Variable) bool { return variable.Name == name })
	if i < 0 {
		return f.symbol("var." + name)
	}
	return f.once("var."+name, func() *term.Term {
		field := f.declared[i].Field
		if f.arguments[name] == nil {
			return f.reader.passed(field, f.reader.table.Constant(field.Default()))
		}
		_, scope := f.caller.repeat(f.address.Last().Block)
		return f.reader.passed(field, scope.Of(f.arguments[name].Expr))
	})
}

// instances gives a reference to a resource. Its rounds stand by name, so that a change to a count is told once.
func (f *frame) instances(block string) *term.Term {
	b, address := f.reader.table, f.address.Join(addrs.Instance(block, addrs.NoKey)).String()
	instance := b.Leaf(term.Term{Op: term.Resource, Name: address})
	rounds := b.Leaf(term.Term{Op: term.Instances, Name: address})
	switch attributes := f.attributes(block); {
	case attributes["count"] != nil:
		return b.Loop(rounds, instance)
	case attributes["for_each"] != nil:
		return b.Loop(rounds, instance, b.Key(rounds))
	}
	return instance
}

// outputsOf gives a reference to a call. It holds only the output that the steps name, if they name one: two calls
// may feed each other through different outputs.
func (f *frame) outputsOf(call string, steps hcl.Traversal) *term.Term {
	b, child := f.reader.table, f.children[call]
	repeat, _ := f.repeat(call)
	if repeat.Key != nil && len(steps) > 0 {
		steps = steps[1:]
	}
	names := child.outputNames()
	if len(steps) > 0 {
		name, _ := tfexpr.StepName(steps[0])
		names = slices.DeleteFunc(names, func(other string) bool { return other != name })
	}
	outputs := map[string]*term.Term{}
	for _, name := range names {
		outputs[name] = child.output(name)
	}
	switch repeat.Argument {
	case "count":
		return b.Loop(repeat.Rounds, b.Object(outputs))
	case "for_each":
		return b.Loop(repeat.Rounds, b.Object(outputs), repeat.Key)
	}
	return b.Object(outputs)
}

func (f *frame) outputNames() []string {
	names := make([]string, len(f.dir.Outputs))
	for i, output := range f.dir.Outputs {
		names[i] = output.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *frame) output(name string) *term.Term {
	return f.once("output."+name, func() *term.Term {
		if value := f.attributes("output." + name)["value"]; value != nil {
			return f.scope.Of(value.Expr)
		}
		return f.reader.table.Null
	})
}

func (f *frame) describeOutput(name string) *model.Output {
	attributes := f.attributes("output." + name)
	isSet := func(flag string) bool {
		return attributes[flag] != nil && f.scope.Of(attributes[flag].Expr) == f.reader.table.Constant(cty.True)
	}
	field := f.reader.outputField(name, f.output(name))
	if message := attributes["deprecated"]; message != nil {
		field.Deprecated, field.DeprecationMessage = true, tfexpr.String(message.Expr)
	}
	return &model.Output{Name: name, Field: field, Sensitive: isSet("sensitive"), Ephemeral: isSet("ephemeral")}
}

// outputField describes a value by its keys as far as it is an object, or an object for each instance of something.
func (r *reader) outputField(name string, value *term.Term) *model.Field {
	field := &model.Field{Name: name, Type: cty.DynamicPseudoType}
	r.module.terms[field] = value
	rounds, object := r.table.AsLoop(value)
	switch {
	case value.Op == term.Object:
		field.Nesting, object = model.Object, value
	case rounds == nil || object.Op != term.Object:
		return field
	case value.Optional() != nil:
		field.Nesting = model.Object
	case len(value.Args) == 3:
		field.Nesting = model.Map
	default:
		field.Nesting = model.List
	}
	for i, key := range object.Keys {
		field.Fields = append(field.Fields, r.outputField(key, object.Args[i]))
	}
	return field
}

// withFileContents makes a path under path.module depend on what is there: a template is part of the module's code.
// A path with a computed part stands for the folder of its fixed part.
func (f *frame) withFileContents(text *term.Term) *term.Term {
	if !text.IsCall("template") || len(text.Args) < 2 || text.Args[0] != f.symbol("path.module") {
		return text
	}
	fixed, isFixed := text.Args[1].Value()
	if !isFixed || fixed.Type() != cty.String {
		return text
	}
	name := fixed.AsString()
	if len(text.Args) > 2 {
		name = path.Dir(name)
	}
	digest := f.once("file "+name, func() *term.Term {
		return f.symbol(digestOf(f.reader.module.files, path.Join(filepath.ToSlash(f.dir.Path), name)))
	})
	return f.reader.table.Call("with contents", text, digest)
}

// digestOf sums up a file, or the files of a folder that are not Terraform code. What cannot be read counts as empty.
func digestOf(files fs.FS, root string) string {
	sum := sha256.New()
	_ = fs.WalkDir(files, root, func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case name != root && entry.IsDir() && load.IsSkipped(entry.Name()):
			return fs.SkipDir
		case name == root || entry.Type().IsRegular() && !load.IsConfig(entry.Name()) && !model.IsPage(entry.Name()):
			content, _ := fs.ReadFile(files, name)
			// Git may have changed the line ends on checkout.
			content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
			_, _ = fmt.Fprintf(sum, "%s %x\n", strings.TrimPrefix(name, root), sha256.Sum256(content))
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}
