package calls

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
)

// unitFiles is in the order in which Terragrunt looks for them.
var unitFiles = []string{"terragrunt.hcl.json", "terragrunt.hcl"}

const (
	valuesFile = "terragrunt.values.hcl"
	// autoincludeFile is what Terragrunt makes of an autoinclude block, and merges into the unit beside it.
	autoincludeFile = "terragrunt.autoinclude.hcl"
)

// unit is the evaluation of one unit's or stack's file, with the files that it includes or reads.
type unit struct {
	state    *evalState
	includes []include
	// autoinclude is the block that the stack adds to this unit, or the file made from it. It may be nil.
	autoinclude *terragruntFile
	// incomplete is set if an include cannot be read.
	incomplete bool
	// configs holds the results of read_terragrunt_config.
	configs map[string]Value
	values  Value
	// valuesRead holds the names that are asked of values.
	valuesRead map[string]*Field
}

type include struct {
	label, strategy string
	file            *terragruntFile
}

// terragrunt reads the unit and the stack in a directory, if there are any.
func (s *scanner) terragrunt(dir *directory) Found {
	values := unknown
	if slices.Contains(dir.names, valuesFile) {
		values = s.readData(filepath.Join(dir.shown, valuesFile), tfvarsFormat)
	}
	found := s.newUnit(dir.site, values).call()
	found.add(s.newUnit(dir.site, values).stack())
	return found
}

func (s *scanner) newUnit(at site, values Value) *unit {
	return &unit{state: s.newEvalState(at), configs: map[string]Value{}, values: values, valuesRead: map[string]*Field{}}
}

// call finds nothing if there is no unit's file, or one that only other units include.
func (u *unit) call() (found Found) {
	i := slices.IndexFunc(unitFiles, func(name string) bool {
		return isFile(u.state.site.original(filepath.Join(u.state.site.real, name)))
	})
	if i < 0 {
		return found
	}
	own, diags := u.open(filepath.Join(u.state.site.real, unitFiles[i]), u.state.site.real)
	if own == nil {
		return Found{Broken: diags}
	}
	found.Broken = u.readIncludes(own)
	files := append(slices.DeleteFunc(slices.Clone(u.includes),
		func(file include) bool { return file.strategy == "no_merge" }), include{file: own})
	if u.autoinclude == nil {
		u.autoinclude, diags = u.open(filepath.Join(u.state.site.real, autoincludeFile), u.state.site.real)
		found.Broken = append(found.Broken, diags...)
	}
	if u.autoinclude != nil {
		files = append(files, include{file: u.autoinclude})
		u.incomplete = u.incomplete || len(u.autoinclude.blocks("include")) > 0
		u.autoinclude.shareRest()
	}

	call := &Call{Form: Unit, Name: filepath.Join(u.state.site.shown, unitFiles[i]), Dir: u.state.site.real}
	call.Range = hcl.Range{Filename: own.Path, Start: hcl.InitialPos, End: hcl.InitialPos}
	dir := u.state.scanner.read(u.state.site.name(u.state.site.original(u.state.site.real)))
	sourceFile := u.locateModule(call, files)
	if sourceFile == nil && dir.variables == nil && !u.incomplete {
		return found
	}
	openEnded := u.addVariables(call, dir, files)
	if call.Inputs = mergedInputs(files); u.incomplete {
		call.Inputs = call.Inputs.withUnreadable(&Unreadable{Reason: IncludeNotFound})
	}
	for _, file := range append(u.includes, include{file: own}) {
		file.file.shareRest()
	}
	u.shareKeysOutside(own)
	u.markCommonInputs(call.Inputs[0], own, sourceFile, openEnded)
	call.Reads = u.state.reads
	call.noteFiles(own, files)
	found.Calls = []*Call{call}
	return found
}

func (c *Call) noteFiles(own *terragruntFile, files []include) {
	c.Files, c.DependsOn = []*load.File{own.File}, map[string]string{}
	for _, included := range files {
		file := included.file
		if file != own {
			c.Files = append(c.Files, file.File)
		}
		for _, block := range file.blocks("dependency") {
			if path, ok := file.value(block.attributes, "config_path").text(); ok {
				c.DependsOn[block.label] = fspath.Real(locate.Join(file.home, path))
			}
		}
	}
}

// locateModule gives the file that sets the source. With none, the module is the unit's own directory.
func (u *unit) locateModule(call *Call, files []include) (sourceFile *terragruntFile) {
	downloadDir := ""
	for _, file := range files {
		if dir, ok := file.file.value(file.file.attributes(), "download_dir").text(); ok {
			downloadDir = dir
		}
		if source := file.file.source(); source != nil {
			sourceFile = file.file
			call.Source, _ = file.file.evaluator.eval(source.Expr, nil).text()
			if file.file.Path == call.Range.Filename {
				call.Range = source.Range
			}
		}
	}
	switch {
	case sourceFile == nil && u.incomplete:
		call.Unchecked = &Unreadable{Reason: IncludeNotFound}
		return nil
	case sourceFile == nil:
		call.Source = "."
	case call.Source == "":
		call.Unchecked = &Unreadable{Reason: SourceNotStatic}
		return sourceFile
	}
	source := call.Source
	if path, _ := locate.UnitPath(u.state.site.real, source); u.state.site.original(path) != path {
		source = u.state.site.original(path)
	}
	call.Module = u.state.scanner.finder.Unit(u.state.site.real, source, downloadDir)
	return sourceFile
}

// shareKeysOutside marks the keys of other Terragrunt files, which units that were not read may use.
func (u *unit) shareKeysOutside(own *terragruntFile) {
	for _, key := range u.state.keys {
		key.Shared = key.Shared || !u.isOwn(key.Range.Filename, own)
	}
}

// isOwn reports whether what a file says to this unit is meant for no other.
func (u *unit) isOwn(path string, own *terragruntFile) bool {
	return path == own.Path || u.autoinclude != nil && path == u.autoinclude.Path
}

// markCommonInputs marks the inputs that are offered to all units, of which each module takes those that it declares.
func (u *unit) markCommonInputs(inputs *Shape, own, sourceFile *terragruntFile, openEnded bool) {
	for _, entry := range inputs.Entries {
		if entry.Key == nil {
			continue
		}
		switch file := entry.Key.Range.Filename; {
		case u.isOwn(file, own) || sourceFile != nil && file == sourceFile.Path:
		case u.state.keys[entry.Key.Range] == entry.Key:
			entry.Key.Used = true
		case filepath.Base(file) != stackFile && !fspath.Contains(filepath.Dir(own.Path), file):
			// A data file outside the unit may be its own or a common one.
			entry.Key.Shared = true
		}
		entry.Key.Shared = entry.Key.Shared || openEnded
	}
}

// mergedInputs puts each file's inputs over those of the files before it.
func mergedInputs(files []include) Value {
	deep := slices.ContainsFunc(files, func(file include) bool { return file.strategy == "deep" })
	var layers []Value
	for _, file := range files {
		inputs := file.file.inputs()
		if deep {
			// With a second possibility, a layer no longer replaces the ones below it.
			inputs = slices.Concat(inputs, unknown)
		}
		layers = append(layers, inputs)
	}
	return merge(layers...)
}

func (u *unit) named(g *terragruntFile, root, name string) Value {
	switch root {
	case "local":
		if name == "" {
			return g.allLocals()
		}
		return g.value(g.locals, name)
	case "values":
		if name == "" {
			return u.values
		}
		u.valuesRead[name] = &Field{}
		return g.evaluator.index(u.values, text(name), false, hcl.Range{})
	case "include":
		for _, included := range u.includes {
			switch included.label {
			case name:
				return included.file.exposed()
			case "":
				return g.evaluator.attribute(included.file.exposed()[0], name)
			}
		}
	case "unit", "stack":
		for _, block := range g.blocks(root) {
			if path, ok := generatedPath(g, block); block.label == name && ok {
				return merge(unknown, record("path", text(locate.Join(g.home, path))))
			}
		}
	case "dependency":
		for _, block := range g.blocks("dependency") {
			if block.label != name {
				continue
			}
			if path, ok := g.value(block.attributes, "config_path").text(); ok {
				return merge(unknown, record("outputs", outputsOf(fspath.Real(locate.Join(g.home, path)))))
			}
		}
	}
	return unknown
}

func (u *unit) readIncludes(own *terragruntFile) (broken hcl.Diagnostics) {
	for _, block := range own.blocks("include") {
		var file *terragruntFile
		if path, ok := own.value(block.attributes, "path").text(); ok {
			var diags hcl.Diagnostics
			file, diags = u.open(locate.Join(u.state.site.real, path), u.state.site.real)
			broken = append(broken, diags...)
		}
		if file == nil {
			u.incomplete = true
			continue
		}
		if slices.Contains(unitFiles, filepath.Base(file.Path)) && len(file.blocks("include")) == 0 {
			u.state.scanner.templates[fspath.Real(file.dir)] = true
		}
		strategy, _ := own.value(block.attributes, "merge_strategy").text()
		u.includes = append(u.includes, include{block.label, strategy, file})
	}
	return broken
}

var variableHeader = regexp.MustCompile(`(?:\b|\\n)variable\s+\\?"?([\pL_][\pL\pN_-]*)`)

// addVariables gives the call's module the variables that Terragrunt puts beside it: those of the unit's own .tf
// files and of generate blocks. It reports whether there may be yet more.
func (u *unit) addVariables(call *Call, dir *directory, files []include) (openEnded bool) {
	call.added = map[string]*Field{}
	if dir.variables != nil {
		maps.Copy(call.added, dir.variables.Fields)
	}
	openEnded = u.incomplete || dir.diags.HasErrors()
	for _, file := range files {
		openEnded = openEnded || !file.file.IsJSON() && file.file.Syntax.Attributes["generate"] != nil
		for _, block := range file.file.blocks("generate") {
			contents := block.attributes["contents"]
			if contents == nil {
				continue
			}
			for _, match := range variableHeader.FindAllSubmatch(contents.Range.SliceBytes(file.file.Bytes), -1) {
				call.added[string(match[1])] = &Field{}
			}
			_, isInline := contents.Expr.(*hclsyntax.TemplateExpr)
			openEnded = openEnded || !isInline
		}
	}
	return openEnded
}

// linkDependencies moves each read of dependency.NAME.outputs from the unit that reads to the unit that is read.
// It returns the units that are read and were not among the calls.
func (s *scanner) linkDependencies(calls []*Call) (outside []*Call) {
	units := slices.DeleteFunc(slices.Clone(calls), func(call *Call) bool { return call.Form != Unit })
	reads, seen := map[string][]Read{}, map[string]bool{}
	for _, unit := range units {
		seen[unit.Dir] = true
	}
	for _, unit := range units {
		for _, read := range unit.Reads {
			if reads[read.Call] = append(reads[read.Call], read); !seen[read.Call] && fspath.IsDir(read.Call) {
				seen[read.Call] = true
				outside = append(outside, s.terragrunt(s.read(siteOf(unit).name(read.Call))).Calls...)
			}
		}
	}
	for _, unit := range outside {
		unit.Inputs = nil
	}
	for _, unit := range slices.Concat(units, outside) {
		unit.Reads = reads[unit.Dir]
	}
	return outside
}
