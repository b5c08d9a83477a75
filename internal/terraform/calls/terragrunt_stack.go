package calls

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/locate"
)

const (
	stackFile = "terragrunt.stack.hcl"
	// maxStackBlocks bounds stacks that each hold the next one twice.
	maxStackBlocks = 20_000
)

// stack finds the units that terragrunt stack generate would write, with the values that it would give them.
func (u *unit) stack() (found Found) {
	own, diags := u.open(filepath.Join(u.real, stackFile), u.real)
	if own == nil {
		return Found{Broken: diags}
	}
	for _, block := range own.blocks("unit") {
		found.add(u.expand(own, block, (*unit).call))
	}
	for _, block := range own.blocks("stack") {
		found.add(u.expand(own, block, (*unit).stack))
	}
	own.shareRest()
	u.shareKeysOutside(own)
	return found
}

// expand reads the unit or stack that a block names, as if it were where Terragrunt puts it: its paths start there.
func (u *unit) expand(own *gruntFile, block block, read func(*unit) Found) Found {
	values := own.object(block.attributes, "values")
	source, hasSource := own.value(block.attributes, "source").text()
	path, hasPath := own.value(block.attributes, "path").text()
	unchecked := func(reason Reason) Found {
		values.Share()
		return Found{Calls: []*Call{{Form: Unit, Name: own.Path, Range: block.header, Unchecked: &Gap{Reason: reason}}}}
	}
	if u.scanner.stackBlocks++; u.scanner.stackBlocks > maxStackBlocks {
		return unchecked(TooLargeToFollow)
	}
	if !hasPath {
		return unchecked(SourceNotStatic)
	}
	if bare, _ := own.value(block.attributes, "no_dot_terragrunt_stack").truth(); !bare {
		path = filepath.Join(".terragrunt-stack", path)
	}
	at := site{real: fspath.Real(locate.Join(u.real, path)), shown: locate.Join(u.shown, path), copies: u.copies}

	from, isLocal := locate.UnitPath(u.real, source)
	switch from = fspath.Real(u.original(from)); {
	case hasSource && (isLocal || fspath.IsDir(from)):
		if slices.ContainsFunc(u.copies, func(outer copiedFolder) bool { return outer.from == from }) {
			return Found{Broken: hcl.Diagnostics{{
				Severity: hcl.DiagError, Summary: "Stack contains itself", Detail: "Give this block another source.", Subject: &block.header,
			}}}
		}
		at.copies = append(slices.Clip(u.copies), copiedFolder{from, at.real})
		u.scanner.templates[from] = from != u.real
	case fspath.IsDir(at.real):
		// Terragrunt has generated it.
	case hasSource:
		return unchecked(NotGenerated)
	default:
		return unchecked(SourceNotStatic)
	}
	u.scanner.templates[at.real] = at.real != u.real

	inner := u.scanner.newUnit(at, values)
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
		Form: StackValues, Name: at.shown, Dir: u.real, Range: block.header, Variables: &Type{Fields: inner.valuesRead}, Inputs: values,
	})
	return found
}
