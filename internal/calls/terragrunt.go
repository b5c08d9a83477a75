package calls

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/fspath"
	"tfmodgen/internal/tffiles"
)

const unitFile = "terragrunt.hcl"

// unit is the evaluation of one terragrunt.hcl, with the files that it includes or reads.
type unit struct {
	*ledger
	// dir is the real directory, and shown is the user's name for it.
	dir, shown string
	includes   []include
	// incomplete is set if an include cannot be read.
	incomplete bool
	// configs holds the results of read_terragrunt_config.
	configs map[string]Value
}

type include struct {
	label, strategy string
	*gruntFile
}

// gruntFile is one Terragrunt file with the scope of its expressions.
type gruntFile struct {
	*evaluator
	*tffiles.File
	// dir is where the file is. home is what get_terragrunt_dir() gives in it: for an included file, the unit's.
	dir, home string
	locals    hcl.Attributes
}

func (s *scanner) unit(path string, dir *directory) (*Call, hcl.Diagnostics) {
	if !exists(filepath.Join(path, unitFile)) {
		return nil, nil
	}
	u := &unit{ledger: newLedger(), dir: dir.real, shown: path, configs: map[string]Value{}}
	own, diags := u.open(filepath.Join(u.dir, unitFile), u.dir)
	if own == nil {
		return nil, diags
	}
	u.readIncludes(own)

	call := &Call{Dir: u.dir, Terragrunt: true, Range: hcl.Range{Filename: own.Path, Start: hcl.InitialPos, End: hcl.InitialPos}}
	var namer *gruntFile
	files := append(slices.Clone(u.includes), include{gruntFile: own})
	for _, file := range files {
		if source := file.source(); source != nil && file.strategy != "no_merge" {
			namer = file.gruntFile
			call.Source, _ = file.eval(source.Expr, nil).text()
			if namer == own {
				call.Range = source.Range()
			}
		}
	}
	switch {
	case namer == nil && dir.variables == nil && !u.incomplete:
		// A parent file, which only other units include.
		return nil, nil
	case namer == nil && !u.incomplete:
		call.Source, call.Variables = ".", dir.variables
	case call.Source == "":
		call.Unread = "its source is not static"
	case !isLocal(call.Source) && !exists(from(u.dir, call.Source)):
		call.Unread = "its source is not local"
	default:
		source, _, _ := strings.Cut(call.Source, "?")
		call.Target = from(u.dir, source)
		s.resolve(call, call.Target)
	}
	openEnded := u.addVariables(call, dir, files)

	call.Inputs = mergedInputs(files)
	call.Inputs[0].Open = call.Inputs[0].Open || u.incomplete
	for _, file := range files {
		file.shareRest()
	}
	for _, key := range u.keys {
		key.Shared = key.Shared || key.Range.Filename != own.Path
	}
	for _, entry := range call.Inputs[0].Entries {
		if entry.Key == nil {
			continue
		}
		// Inputs in a common file are offered to all units, and each module takes those that it declares.
		common := entry.Key.Range.Filename != own.Path && (namer == nil || entry.Key.Range.Filename != namer.Path)
		entry.Key.Used = entry.Key.Used || common
		entry.Key.Shared = entry.Key.Shared || openEnded
	}
	call.Reads = u.reads
	return call, nil
}

// mergedInputs puts each file's inputs over those of the files before it.
func mergedInputs(files []include) Value {
	deep := slices.ContainsFunc(files, func(file include) bool { return file.strategy == "deep" })
	var layers []Value
	for _, file := range files {
		if file.strategy == "no_merge" {
			continue
		}
		inputs := file.attribute("inputs")
		if deep {
			// With a second possibility, a layer no longer replaces the ones below it.
			inputs = slices.Concat(inputs, unknown)
		}
		layers = append(layers, inputs)
	}
	return merge(layers...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (u *unit) open(path, home string) (*gruntFile, hcl.Diagnostics) {
	shown := path
	if relative, err := filepath.Rel(u.dir, path); err == nil && fspath.Real(filepath.Join(u.shown, relative)) == fspath.Real(path) {
		shown = filepath.Join(u.shown, relative)
	}
	file, diags := tffiles.ReadFile(shown)
	if file == nil || file.IsJSON() {
		return nil, diags
	}
	g := &gruntFile{evaluator: &evaluator{ledger: u.ledger}, File: file, dir: filepath.Dir(path), home: home, locals: hcl.Attributes{}}
	for _, block := range g.blocks("locals") {
		maps.Copy(g.locals, tffiles.Attributes(block.Body))
	}
	values := map[string]Value{}
	g.named = func(root, name string) Value {
		return memo(values, root+"."+name, func() Value { return u.named(g, root, name) })
	}
	g.function = func(name string, args []Value) (Value, bool) { return u.function(g, name, args) }
	return g, nil
}

func (u *unit) named(g *gruntFile, root, name string) Value {
	switch root {
	case "local":
		if local := g.locals[name]; local != nil {
			return g.eval(local.Expr, nil)
		}
	case "include":
		for _, included := range u.includes {
			switch included.label {
			case name:
				return included.exposed()
			case "":
				return included.exposed()[0].attribute(name)
			}
		}
	case "dependency":
		for _, block := range g.blocks("dependency") {
			if path, ok := g.text(block, "config_path"); ok && slices.Equal(block.Labels, []string{name}) {
				outputs := Entry{Name: "outputs", Key: &Key{}, Value: outputsOf(fspath.Real(from(g.home, path)))}
				return collection(Object, []Entry{outputs}, true)
			}
		}
	}
	return unknown
}

func (u *unit) readIncludes(own *gruntFile) {
	for _, block := range own.blocks("include") {
		var file *gruntFile
		if path, ok := own.text(block, "path"); ok {
			file, _ = u.open(from(u.dir, path), u.dir)
		}
		if file == nil {
			u.incomplete = true
			continue
		}
		strategy, _ := own.text(block, "merge_strategy")
		u.includes = append(u.includes, include{strings.Join(block.Labels, ""), strategy, file})
	}
}

var variableHeader = regexp.MustCompile(`\bvariable\s+\\?"?([\pL_][\pL\pN_-]*)`)

// addVariables gives the call's module the variables that Terragrunt puts beside it: those of the unit's own .tf
// files and of generate blocks. It reports whether there may be yet more.
func (u *unit) addVariables(call *Call, dir *directory, files []include) (openEnded bool) {
	if call.Variables == nil {
		return false
	}
	fields := maps.Clone(call.Variables.Fields)
	if dir.variables != nil {
		maps.Copy(fields, dir.variables.Fields)
	}
	openEnded = u.incomplete || dir.diags.HasErrors()
	for _, file := range files {
		openEnded = openEnded || file.Syntax.Attributes["generate"] != nil
		for _, block := range file.blocks("generate") {
			for _, match := range variableHeader.FindAllSubmatch(block.Range().SliceBytes(file.Bytes), -1) {
				fields[string(match[1])] = &Field{}
			}
			if contents := block.Body.Attributes["contents"]; contents != nil {
				_, isInline := contents.Expr.(*hclsyntax.TemplateExpr)
				openEnded = openEnded || !isInline
			}
		}
	}
	call.Variables = &Type{Fields: fields}
	return openEnded
}

func (g *gruntFile) blocks(keyword string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(g.Syntax.Blocks), func(b *hclsyntax.Block) bool { return b.Type != keyword })
}

func (g *gruntFile) text(block *hclsyntax.Block, name string) (string, bool) {
	if attribute := block.Body.Attributes[name]; attribute != nil {
		return g.eval(attribute.Expr, nil).text()
	}
	return "", false
}

func (g *gruntFile) attribute(name string) Value {
	if attribute := g.Syntax.Attributes[name]; attribute != nil {
		return g.eval(attribute.Expr, nil)
	}
	return collection(Object, nil, false)
}

func (g *gruntFile) source() *hclsyntax.Attribute {
	for _, block := range g.blocks("terraform") {
		if source := block.Body.Attributes["source"]; source != nil {
			return source
		}
	}
	return nil
}

// exposed is the file as another one sees it.
func (g *gruntFile) exposed() Value {
	var locals []Entry
	for _, local := range tffiles.InOrder(g.locals) {
		locals = append(locals, Entry{Name: local.Name, Key: g.key(local.NameRange), Value: g.named("local", local.Name)})
	}
	return collection(Object, []Entry{
		{Name: "locals", Key: &Key{}, Value: collection(Object, locals, false)},
		{Name: "inputs", Key: &Key{}, Value: g.attribute("inputs")},
	}, false)
}

// shareRest evaluates all but the inputs, to see which keys are used there.
func (g *gruntFile) shareRest() {
	for name := range g.locals {
		g.named("local", name)
	}
	for name, attribute := range g.Syntax.Attributes {
		if name != "inputs" {
			g.eval(attribute.Expr, nil).Share()
		}
	}
	for _, block := range g.Syntax.Blocks {
		if block.Type != "locals" {
			g.shareBlock(block, nil)
		}
	}
}

// linkDependencies moves each read of dependency.NAME.outputs from the unit that reads to the unit that is read.
func linkDependencies(calls []*Call) {
	reads := map[string][]Read{}
	for _, call := range calls {
		for _, read := range call.Reads {
			if call.Terragrunt {
				reads[read.Call] = append(reads[read.Call], read)
			}
		}
	}
	for _, call := range calls {
		if call.Terragrunt {
			call.Reads = reads[call.Dir]
		}
	}
}
