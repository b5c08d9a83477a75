package inline

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// pass is one attempt to inline some calls of a directory.
type pass struct {
	inliner    *Inliner
	options    Options
	dir        *refs.Module
	expansions []*expansion
	byAddress  map[string]*expansion
	names      *namer
	blocks     edit.Blocks
	// required holds the providers that the directory has to declare now, by local name.
	required         map[string]*load.Provider
	hasUnseenCallers bool
}

// newPass takes the calls that are not refused yet, and adds to refused those that cannot be started on.
func (in *Inliner) newPass(dir *refs.Module, calls []*Call, refused map[*Call]refactor.Refusal) *pass {
	p := &pass{
		inliner: in, options: in.options, dir: dir, byAddress: map[string]*expansion{}, names: newNamer(dir),
		required: map[string]*load.Provider{}, hasUnseenCallers: dir.MayBeCalledUnseen(),
		blocks: edit.Blocks{
			Amended:   map[*hclsyntax.Block][]edit.Edit{},
			Replaced:  map[*hclsyntax.Block]edit.Replacement{},
			MovedFile: in.options.MovedFile,
		},
	}
	for _, c := range calls {
		if _, isRefused := refused[c]; isRefused {
			continue
		}
		if e := p.newExpansion(c); e.refusal != nil {
			refused[c] = *e.refusal
		} else {
			p.expansions = append(p.expansions, e)
			p.byAddress[c.Address()] = e
		}
	}
	return p
}

// run works out the new code. It adds to refused the calls that it could not inline, and reports whether all went well.
func (p *pass) run(ctx context.Context, refused map[*Call]refactor.Refusal) (ok bool) {
	// Each step is done for all calls before the next, so that main resources get the first choice of names.
	steps := []func(*expansion){
		func(e *expansion) { e.mainBlock() },
		(*expansion).placeBlocks,
		(*expansion).writeBlocks,
		(*expansion).findMoves,
	}
	for _, step := range steps {
		for _, e := range p.expansions {
			if ctx.Err() != nil {
				return true
			}
			step(e)
		}
	}
	p.amendReferences()
	ok = true
	for _, e := range p.expansions {
		if e.work.Err != nil {
			e.refuse(Invalid, hcl.Range{}, "%s", e.work.Err)
		}
		if e.refusal != nil {
			refused[e.call], ok = *e.refusal, false
		}
	}
	return ok
}

func (p *pass) amend(block *hclsyntax.Block, edits ...edit.Edit) {
	p.blocks.Amended[block] = append(p.blocks.Amended[block], edits...)
}

func (p *pass) addTo(result *Result) error {
	p.amendHistory()
	p.dropUnread()
	requirements := p.requireProviders()
	for _, e := range p.expansions {
		p.blocks.Replaced[e.call.Block.Syntax] = edit.Replacement{Text: e.text(requirements), Moves: e.moves}
		requirements = ""
		inlined := Inlined{Call: e.call, Moves: e.moves, KeysFromState: e.keysFromState}
		for _, b := range e.blocks {
			inlined.Resources = append(inlined.Resources, b.address())
			inlined.Origins = append(inlined.Origins, addrs.Parse(b.old))
		}
		result.Inlined = append(result.Inlined, inlined)
		result.drop(e)
		if at, isNamed := p.dir.MentionsInTests()[e.call.Address()]; isNamed && p.options.Copy == nil {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s: %s is named in %s; test files are not rewritten",
				place(e.call.Block.DefRange), e.call.Address(), at.Filename))
		}
	}
	if p.options.Copy != nil {
		p.options.Copy.keepCalls(p)
	}
	changes, err := p.blocks.Changes(p.dir.Dir)
	result.Changes = append(result.Changes, changes...)
	return err
}

// drop lists the rules that are lost with a call, each once. A version constraint is the same in many modules.
func (r *Result) drop(e *expansion) {
	for _, rule := range e.module.rules {
		if !slices.Contains(r.Dropped, rule) {
			r.Dropped = append(r.Dropped, rule)
		}
	}
	for _, rule := range e.rules {
		if !slices.ContainsFunc(r.Dropped, func(other Rule) bool { return other.What == rule.What }) {
			r.Dropped = append(r.Dropped, rule)
		}
	}
}

// droppable matches the address of a local, a data source or an ephemeral resource.
var droppable = regexp.MustCompile(`\b(local|(data|ephemeral)\.[\pL\pN_-]+)\.[\pL\pN_-]+`)

// dropUnread removes the new locals and the blocks on demand that the new code does not read, itself or through others.
func (p *pass) dropUnread() {
	var texts []string
	unread := map[string]string{}
	for _, e := range p.expansions {
		for _, b := range e.blocks {
			if b.isOnDemand {
				unread[b.address()] = b.text
			} else {
				texts = append(texts, b.text)
			}
		}
		for _, local := range e.locals {
			unread["local."+local.name] = local.code
		}
	}
	for _, edits := range p.blocks.Amended {
		for _, edit := range edits {
			texts = append(texts, edit.Text)
		}
	}
	for i := 0; i < len(texts) && len(unread) > 0; i++ {
		for _, address := range droppable.FindAllString(texts[i], -1) {
			texts = append(texts, unread[address])
			delete(unread, address)
		}
	}
	for _, e := range p.expansions {
		e.blocks = slices.DeleteFunc(e.blocks, func(b *block) bool { return unread[b.address()] != "" })
		e.locals = slices.DeleteFunc(e.locals, func(local *newLocal) bool { return unread["local."+local.name] != "" })
	}
}
