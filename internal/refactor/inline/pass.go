package inline

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
)

// pass is one attempt to inline some calls of a directory.
type pass struct {
	*Inliner
	dir        *refs.Module
	expansions []*expansion
	byAddress  map[string]*expansion
	names      *namer
	blocks     edit.Blocks
	// required holds the providers that the directory has to declare now, by local name.
	required map[string]*load.Provider
}

// expansion is a call on its way to being resources.
type expansion struct {
	*Call
	pass       *pass
	module     *module
	repetition *hcl.Attribute
	work       *partial.Work
	refusal    *Refusal

	all        *instance
	placements map[string]*placement // nil while a member is being placed
	references map[*refs.Use]*partial.Term
	locals     []keptLocal

	blocks        []*block
	texts         []string
	moves         []addrs.Move
	keysFromState bool
	rules         []Rule
}

type keptLocal struct{ name, code string }

func (in *Inliner) newPass(dir *refs.Module, calls []*Call, refused map[*Call]Refusal) *pass {
	p := &pass{
		Inliner: in, dir: dir, byAddress: map[string]*expansion{}, names: newNamer(dir), required: map[string]*load.Provider{},
		blocks: edit.Blocks{Amended: map[*hclsyntax.Block][]edit.Edit{}, Replaced: map[*hclsyntax.Block]edit.Replacement{}, MovedFile: in.MovedFile},
	}
	for _, c := range calls {
		if _, isRefused := refused[c]; isRefused {
			continue
		}
		e := &expansion{
			Call: c, pass: p, repetition: refs.Repetition(c.Block), work: &partial.Work{},
			placements: map[string]*placement{}, references: map[*refs.Use]*partial.Term{},
		}
		if e.check(); e.refusal != nil {
			refused[c] = *e.refusal
			continue
		}
		p.expansions, p.byAddress[c.Address()] = append(p.expansions, e), e
	}
	return p
}

// refuse keeps the first reason why the call has to stay. With no place, that is the call's.
func (e *expansion) refuse(reason Reason, at hcl.Range, format string, args ...any) {
	if at.Filename == "" {
		at = e.DefRange
	}
	if e.refusal == nil {
		e.refusal = refusal(reason, at, format, args...)
	}
}

var metaArguments = []string{"source", "version", "count", "for_each", "providers", "depends_on"}

// check finds what can be told without evaluating anything.
func (e *expansion) check() {
	isShared := func(file *load.File) bool { return e.In.Shared[file] != "" && e.pass.Copy == nil }
	switch pin, isPinned := e.In.Pinned[e.Address()]; {
	case isPinned:
		e.refuse(FrozenFile, pin.Place, "it is declared or named in %s, which inline does not rewrite", e.In.Frozen[pin.File])
	case isShared(e.File) || slices.ContainsFunc(e.In.Uses[e.Address()], func(u *refs.Use) bool { return isShared(u.File) }):
		e.refuse(FrozenFile, e.DefRange, "it is declared or named in a file that several directories share through links")
	case len(e.In.Imports[e.Address()]) > 0 && e.pass.Copy == nil:
		e.refuse(Import, e.In.Imports[e.Address()][0].Target, "a caller imports into it; apply that, and remove the import block")
	case e.found.Origin == locate.Nowhere:
		e.refuse(NotInstalled, e.DefRange, "%s", e.found.Miss)
	case !hasFiles(e.found.Dir):
		e.refuse(NotInstalled, e.DefRange, "there is no module at its source; run tfmodgen gen")
	}
	if e.refusal != nil {
		return
	}
	if e.module = e.pass.module(e.found.Dir); e.module.refusal != nil {
		e.refuse(e.module.refusal.Reason, e.module.refusal.Place, "%s", e.module.refusal.Detail)
		return
	}
	for _, argument := range edit.Attributes(e.Syntax.Body) {
		if e.module.variables[argument.Name] == nil && !slices.Contains(metaArguments, argument.Name) {
			e.refuse(Invalid, argument.NameRange, "its module has no input %q", argument.Name)
		}
	}
	if blocks := e.Syntax.Body.Blocks; len(blocks) > 0 {
		e.refuse(Unsupported, blocks[0].DefRange(), "it has a %s block", blocks[0].Type)
	}
}

func (p *pass) run(ctx context.Context) {
	// Main resources get their names first.
	for _, e := range p.expansions {
		e.mainBlock()
	}
	for _, e := range p.expansions {
		if ctx.Err() != nil {
			return
		}
		e.general().eachBlock(func(_ *instance, b *block) { e.blocks = append(e.blocks, b) })
	}
	for _, e := range p.expansions {
		if ctx.Err() != nil {
			return
		}
		if e.writeBlocks(); p.Copy == nil && e.refusal == nil {
			e.findMoves()
		}
	}
	p.amendReferences()
}

// refuse adds the calls that the pass could not inline, and reports whether there are any.
func (p *pass) refuse(refused map[*Call]Refusal) (found bool) {
	for _, e := range p.expansions {
		if e.work.Err != nil {
			e.refuse(Invalid, e.DefRange, "%s", e.work.Err)
		}
		if e.refusal != nil {
			refused[e.Call], found = *e.refusal, true
		}
	}
	return found
}

func (p *pass) amend(block *hclsyntax.Block, edits ...edit.Edit) {
	p.blocks.Amended[block] = append(p.blocks.Amended[block], edits...)
}

func (p *pass) addTo(result *Result) error {
	p.amendHistory()
	requirements := p.requireProviders()
	isRead := p.localsRead()
	for _, e := range p.expansions {
		p.blocks.Replaced[e.Syntax] = edit.Replacement{Text: e.text(isRead, requirements), Moves: e.moves}
		requirements = ""
		inlined := Inlined{Call: e.Call, Moves: e.moves, KeysFromState: e.keysFromState}
		for _, b := range e.blocks {
			inlined.Resources = append(inlined.Resources, b.address())
		}
		result.Inlined = append(result.Inlined, inlined)
		for _, rule := range slices.Concat(e.module.rules, e.rules) {
			if !slices.ContainsFunc(result.Dropped, func(other Rule) bool {
				return other == rule || rule.What == other.What && slices.Contains(e.rules, rule)
			}) {
				result.Dropped = append(result.Dropped, rule)
			}
		}
		result.Warnings = append(result.Warnings, e.warnings()...)
	}
	if p.Copy != nil {
		p.Copy.keepCalls(p)
	}
	changes, err := p.blocks.Changes(p.dir.Dir)
	result.Changes = append(result.Changes, changes...)
	return err
}

// localsRead gives the locals that the new code reads, itself or through others.
func (p *pass) localsRead() map[string]bool {
	var texts []string
	codes := map[string]string{}
	for _, e := range p.expansions {
		texts = append(texts, e.texts...)
		for _, local := range e.locals {
			codes["local."+local.name] = local.code
		}
	}
	if len(codes) == 0 {
		return nil
	}
	for _, edits := range p.blocks.Amended {
		for _, edit := range edits {
			texts = append(texts, edit.Text)
		}
	}
	isRead := map[string]bool{}
	for i := 0; i < len(texts); i++ {
		for address := range maps.Keys(refs.Mentions("", []byte(texts[i]))) {
			if code, isKept := codes[address]; isKept && !isRead[address] {
				isRead[address], texts = true, append(texts, code)
			}
		}
	}
	return isRead
}

func (e *expansion) warnings() (warnings []string) {
	warn := func(format string, args ...any) {
		warnings = append(warnings, place(e.DefRange)+": "+e.Address()+" "+fmt.Sprintf(format, args...))
	}
	if library := e.found.Library; e.found.Origin == locate.LocalLibrary && library.OtherVersion {
		warn("names version %s of the library, and was inlined from the local one, which may differ; run terraform init to use the version that it names", library.Version)
	}
	if at, isNamed := e.In.MentionsInTests()[e.Address()]; isNamed && e.pass.Copy == nil {
		warn("is named in %s; test files are not rewritten", at.Filename)
	}
	return warnings
}
