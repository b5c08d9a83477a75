package calls

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

// terragruntFile is one Terragrunt file with the scope of its expressions.
type terragruntFile struct {
	evaluator *evaluator
	*load.File
	// dir is where the file is. home is what get_terragrunt_dir() gives in it: for an included file, the unit's.
	dir, home string
	locals    hcl.Attributes
}

type parsedFile struct {
	file  *load.File
	diags hcl.Diagnostics
}

// open gives nil if the file does not exist or does not parse. Only the second is an error.
func (u *unit) open(path, home string) (*terragruntFile, hcl.Diagnostics) {
	original := u.state.site.original(path)
	if !isFile(original) {
		return nil, nil
	}
	parsed, isParsed := u.state.scanner.terragruntFiles[fspath.Real(original)]
	if !isParsed {
		parsed.file, parsed.diags = load.ReadFile(u.state.site.name(original))
		u.state.scanner.terragruntFiles[fspath.Real(original)] = parsed
	}
	if parsed.file == nil {
		return nil, parsed.diags
	}
	return u.newFile(parsed.file, filepath.Dir(path), home), nil
}

func (u *unit) newFile(file *load.File, dir, home string) *terragruntFile {
	g := &terragruntFile{
		evaluator: &evaluator{state: u.state, workDirs: []string{dir}}, File: file, dir: dir, home: home,
		locals: hcl.Attributes{},
	}
	for _, block := range g.blocks("locals") {
		maps.Copy(g.locals, block.attributes)
	}
	values := map[string]Value{}
	g.evaluator.named = func(root, name string) Value {
		return u.state.memo(values, root+"."+name, func() Value { return u.named(g, root, name) })
	}
	g.evaluator.function = func(name string, args []Value) (Value, bool) { return u.function(g, name, args) }
	return g
}

// block is a top-level block, in native syntax or in JSON.
type block struct {
	label      string
	header     hcl.Range
	attributes hcl.Attributes
	body       hcl.Body
}

func (g *terragruntFile) blocks(keyword string) []block { return blocksOf(g.File, keyword) }

func blocksOf(file *load.File, keyword string) (blocks []block) {
	var found hcl.Blocks
	if file.IsJSON() {
		found = jsonBlocks(file.Body, keyword)
	} else {
		for _, native := range file.Syntax.Blocks {
			if native.Type == keyword {
				found = append(found, native.AsHCLBlock())
			}
		}
	}
	for _, each := range found {
		blocks = append(blocks, block{strings.Join(each.Labels, ""), each.DefRange, load.Attributes(each.Body), each.Body})
	}
	return blocks
}

// jsonBlocks has to know which blocks have a label, since JSON does not show it. An include may go without.
func jsonBlocks(body hcl.Body, keyword string) hcl.Blocks {
	withLabels := func(labels ...string) hcl.Blocks {
		content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: keyword, LabelNames: labels}}})
		return content.Blocks
	}
	bare := withLabels()
	hasPath := func(b *hcl.Block) bool { return load.Attributes(b.Body)["path"] != nil }
	if keyword == "locals" || keyword == "terraform" || keyword == "include" && slices.ContainsFunc(bare, hasPath) {
		return bare
	}
	return withLabels("name")
}

// value is unknown for an argument that is absent.
func (g *terragruntFile) value(attributes hcl.Attributes, name string) Value {
	if attribute := attributes[name]; attribute != nil {
		return g.evaluator.state.budgeted(func() Value { return g.evaluator.eval(attribute.Expr, nil) })
	}
	return unknown
}

// object is like value, but gives {} for an argument that is absent.
func (g *terragruntFile) object(attributes hcl.Attributes, name string) Value {
	if attributes[name] == nil {
		return collection(Object, nil, false)
	}
	return g.value(attributes, name)
}

func (g *terragruntFile) attributes() hcl.Attributes { return load.Attributes(g.Body) }

func (g *terragruntFile) inputs() Value { return g.object(g.attributes(), "inputs") }

func (g *terragruntFile) source() *hcl.Attribute {
	for _, block := range g.blocks("terraform") {
		if source := block.attributes["source"]; source != nil {
			return source
		}
	}
	return nil
}

func (g *terragruntFile) allLocals() Value {
	var locals []Entry
	for _, local := range load.InOrder(g.locals) {
		locals = append(locals,
			Entry{Name: local.Name, Key: g.evaluator.state.key(local.NameRange), Value: g.evaluator.named("local", local.Name)})
	}
	return collection(Object, locals, false)
}

// exposed gives the locals and inputs that another file can read of this one.
func (g *terragruntFile) exposed() Value {
	return merge(record("locals", g.allLocals()), record("inputs", g.inputs()))
}

// shareRest evaluates all but the inputs and a stack's blocks, to see which keys are used there.
func (g *terragruntFile) shareRest() {
	g.allLocals()
	followed := []string{"inputs", "locals", "unit", "stack"}
	for name := range g.attributes() {
		if !slices.Contains(followed, name) {
			g.value(g.attributes(), name).Share()
		}
	}
	if g.IsJSON() {
		return
	}
	for _, block := range g.Syntax.Blocks {
		if !slices.Contains(followed, block.Type) {
			g.evaluator.shareBlock(block, nil)
		}
	}
}
