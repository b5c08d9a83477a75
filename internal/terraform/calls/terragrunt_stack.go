package calls

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/locate"
)

const (
	stackFile = "terragrunt.stack.hcl"
	// stackAutoincludeFile is what Terragrunt makes of an autoinclude block in a stack block.
	stackAutoincludeFile = "terragrunt.autoinclude.stack.hcl"
	// maxStackBlocks bounds stacks that each hold the next one twice.
	maxStackBlocks = 20_000
)

// stack finds the units that terragrunt stack generate would write, with the values that it would give them.
func (u *unit) stack() (found Found) {
	own, diags := u.open(filepath.Join(u.state.site.real, stackFile), u.state.site.real)
	if own == nil {
		return Found{Broken: diags}
	}
	for _, block := range own.blocks("unit") {
		found.add(u.expand(own, block, (*unit).call))
	}
	for _, block := range own.blocks("stack") {
		found.add(u.expand(own, block, (*unit).stack))
	}
	added := own.blocks("include")
	if isFile(u.state.site.original(filepath.Join(u.state.site.real, stackAutoincludeFile))) || u.autoinclude != nil {
		added = append(added, block{header: hcl.Range{Filename: own.Path, Start: hcl.InitialPos, End: hcl.InitialPos}})
	}
	for _, block := range added {
		found.Calls = append(found.Calls,
			&Call{Form: Unit, Name: own.Path, Range: block.header, Unchecked: &Unreadable{Reason: StackExtended}})
	}
	own.shareRest()
	u.shareKeysOutside(own)
	return found
}

// expand reads the unit or stack that a block names, as if it were where Terragrunt puts it: its paths start there.
func (u *unit) expand(own *terragruntFile, block block, read func(*unit) Found) Found {
	values := own.object(block.attributes, "values")
	source, hasSource := own.value(block.attributes, "source").text()
	path, hasPath := generatedPath(own, block)
	unchecked := func(reason Reason) Found {
		values.Share()
		return Found{Calls: []*Call{{Form: Unit, Name: own.Path, Range: block.header, Unchecked: &Unreadable{Reason: reason}}}}
	}
	if u.state.scanner.stackBlocks++; u.state.scanner.stackBlocks > maxStackBlocks {
		return unchecked(TooLargeToFollow)
	}
	if !hasPath {
		return unchecked(SourceNotStatic)
	}
	at := site{
		real: fspath.Real(locate.Join(u.state.site.real, path)), shown: locate.Join(u.state.site.shown, path),
		copies: u.state.site.copies,
	}

	from, isLocal := locate.UnitPath(u.state.site.real, source)
	switch from = fspath.Real(u.state.site.original(from)); {
	case hasSource && (isLocal || fspath.IsDir(from)):
		if slices.ContainsFunc(u.state.site.copies, func(outer copiedFolder) bool { return outer.from == from }) {
			return Found{Broken: hcl.Diagnostics{{
				Severity: hcl.DiagError, Summary: "Stack contains itself", Detail: "Give this block another source.",
				Subject: &block.header,
			}}}
		}
		at.copies = append(slices.Clip(u.state.site.copies), copiedFolder{from, at.real})
		u.state.scanner.templates[from] = from != u.state.site.real
	case fspath.IsDir(at.real):
		// Terragrunt has generated it.
	case hasSource:
		return unchecked(NotGenerated)
	default:
		return unchecked(SourceNotStatic)
	}
	u.state.scanner.templates[at.real] = at.real != u.state.site.real

	inner := u.state.scanner.newUnit(at, values)
	inner.autoinclude = inner.autoincludeIn(own, block)
	found := read(inner)
	if len(found.Calls)+len(found.Broken) == 0 {
		return unchecked(NoUnit)
	}
	for _, call := range found.Calls {
		if call.Dir == at.real {
			call.Range = block.header
		}
	}
	found.Assignments = append(found.Assignments, &Call{
		Form: StackValues, Name: at.shown, Dir: u.state.site.real, Range: block.header,
		Variables: &Type{Fields: inner.valuesRead}, Inputs: values,
	})
	return found
}

// generatedPath gives the folder that Terragrunt makes for a unit or stack block, from that of the stack's file.
func generatedPath(stack *terragruntFile, block block) (string, bool) {
	path, isKnown := stack.value(block.attributes, "path").text()
	if bare, _ := stack.value(block.attributes, "no_dot_terragrunt_stack").truth(); !bare {
		path = filepath.Join(".terragrunt-stack", path)
	}
	return path, isKnown
}

// autoincludeIn gives the autoinclude block inside the block that makes this unit, as a file of its own, or nil.
// Its dependency blocks are its own, and all other names in it are the stack's.
func (u *unit) autoincludeIn(stack *terragruntFile, maker block) *terragruntFile {
	content, _, _ := maker.body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "autoinclude"}}})
	if len(content.Blocks) == 0 {
		return nil
	}
	file := *stack.File
	file.Body = content.Blocks[0].Body
	file.Syntax, _ = file.Body.(*hclsyntax.Body)
	g := u.newFile(&file, u.state.site.real, u.state.site.real)
	ownNames := g.evaluator.named
	g.evaluator.named = func(root, name string) Value {
		if root == "dependency" {
			return ownNames(root, name)
		}
		return stack.evaluator.named(root, name)
	}
	return g
}
