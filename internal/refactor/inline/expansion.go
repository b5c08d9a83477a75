package inline

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/refactor/partial"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/refs"
	"tfmodgen/internal/terraform/tfexpr"
)

// expansion is a call on its way to being resources.
type expansion struct {
	call   *Call
	pass   *pass
	module *module
	// repetition is the call's count or for_each, and enabled is OpenTofu's argument of that name. Either may be nil.
	repetition *hcl.Attribute
	enabled    *hclsyntax.Attribute
	// hasSecrets is set if an argument of one of the new blocks may be sensitive.
	hasSecrets bool
	work       *partial.Work
	refusal    *refactor.Refusal

	anyInstance *instance
	// These hold what has been worked out. In the first two, an entry is nil while that is under way.
	placements map[string]*placement
	references map[*refs.Use]*partial.Term
	nestedAt   map[string]*block
	localAt    map[string]*newLocal

	blocks        []*block
	locals        []*newLocal
	moves         []addrs.Move
	keysFromState bool
	rules         []Rule
}

// newExpansion reads the call's module, and refuses what can be refused without evaluating anything.
func (p *pass) newExpansion(c *Call) *expansion {
	e := &expansion{
		call: c, pass: p, repetition: refs.Repetition(c.Block), work: &partial.Work{},
		placements: map[string]*placement{}, references: map[*refs.Use]*partial.Term{},
		nestedAt: map[string]*block{}, localAt: map[string]*newLocal{},
	}
	for _, step := range []func(){e.checkFiles, e.checkSource, e.readModule, e.readArguments, e.checkEphemerals} {
		if e.refusal == nil {
			step()
		}
	}
	return e
}

// refuse keeps the first reason why the call has to stay. With no place, that is the call's.
func (e *expansion) refuse(reason refactor.Reason, at hcl.Range, format string, args ...any) {
	if at.Filename == "" {
		at = e.call.Block.DefRange
	}
	if e.refusal == nil {
		e.refusal = refactor.Refuse(reason, at, format, args...)
	}
}

func (e *expansion) checkFiles() {
	dir, address := e.call.In, e.call.Address()
	isShared := func(file *load.File) bool { return dir.Shared[file] != "" }
	switch pin, isPinned := dir.Pinned[address]; {
	case isPinned:
		e.refuse(FrozenFile, pin.Place,
			"it is declared or named in %s, which inline does not rewrite", dir.Frozen[pin.File])
	case e.pass.options.Copy != nil:
	case isShared(e.call.Block.File),
		slices.ContainsFunc(dir.Uses[address], func(u *refs.Use) bool { return isShared(u.File) }):
		e.refuse(FrozenFile, hcl.Range{},
			"it is declared or named in a file that several directories share through links")
	case len(dir.Imports[address]) > 0:
		e.refuse(Import, dir.Imports[address][0].Target,
			"a caller imports into it; apply that, and remove the import block")
	}
}

func (e *expansion) checkSource() {
	switch source, found := e.call.source, e.call.found; {
	case source.Text == "":
		e.refuse(VariableSource, source.Range, "the files do not decide its source or version; write them out")
	case source.ReadsVariable && e.pass.options.Copy == nil:
		e.refuse(VariableSource, source.Range,
			"a variable decides its source or version, so another run may get another module; write them out")
	case found.Origin == locate.Nowhere:
		e.refuse(NotInstalled, hcl.Range{}, "%s", found.Miss)
	case found.Origin == locate.LocalLibrary && found.Library.OtherVersion:
		e.refuse(NotInstalled, hcl.Range{},
			"it names version %s of the library, from which the local one may differ; run terraform init",
			found.Library.Version)
	// The proof of an earlier attempt may have had Terraform remove the installed module.
	case e.pass.inliner.modules[fspath.Real(found.Dir)] == nil && !hasFiles(found.Dir):
		e.refuse(NotInstalled, hcl.Range{}, "there is no module at its source; run tfmodgen gen")
	}
}

func (e *expansion) readModule() {
	e.module = e.pass.inliner.module(e.call.found.Dir)
	if why := e.module.refusal; why != nil {
		e.refuse(why.Reason, why.Place, "%s", why.Detail)
	}
}

func (e *expansion) readArguments() {
	body := e.call.Block.Syntax.Body
	e.hasSecrets = e.module.makesSecrets
	for _, argument := range edit.Attributes(body) {
		switch v := e.module.variables[argument.Name]; {
		case v != nil:
			e.hasSecrets = e.hasSecrets || v.Sensitive || e.pass.inliner.secrets.Inside(e.call.In, argument.Expr)
		case addrs.CallMeta(argument.Name) != addrs.MetaArgument:
			e.refuse(Invalid, argument.NameRange, "its module has no input %q", argument.Name)
		}
	}
	e.enabled = enabledOf(e.call.Block)
	for _, block := range body.Blocks {
		if block.Type != "lifecycle" || e.enabled == nil || len(edit.Items(block.Body)) > 1 {
			e.refuse(Unsupported, block.DefRange(), "it has a %s block", block.Type)
		}
	}
	if e.repetition != nil && isImpure(e.repetition.Expr) {
		e.refuse(Unsupported, e.repetition.Range,
			"its %s gives another value each time, and each resource would get its own; move it into a local",
			e.repetition.Name)
	}
}

// checkEphemerals keeps an output that only its declaration makes ephemeral from reaching a plan.
func (e *expansion) checkEphemerals() {
	isEphemeral := func(output *load.Block) bool { return output.Attributes["ephemeral"] != nil }
	if !slices.ContainsFunc(e.module.dir.Outputs, isEphemeral) {
		return
	}
	for _, file := range e.call.In.Files {
		if file.IsJSON() {
			continue
		}
		for _, call := range tfexpr.FunctionCalls(file.Syntax) {
			if tfexpr.FunctionName(call) == "ephemeralasnull" {
				e.refuse(Unsupported, call.NameRange,
					"ephemeralasnull might show what its module's ephemeral outputs hide; take that call out")
			}
		}
	}
}

func (e *expansion) callerScope() partial.Scope { return e.pass.scope(e.call.Block.File, e.work) }

// argument gives the term for one of the call's meta-arguments, with the caller's comments.
func (e *expansion) argument(name string) partial.Term {
	t, _ := e.callerScope().Arguments(e.call.Block.Syntax)(name)
	return t
}

// general gives the instance that stands for any of the call's, as the new blocks' own count or for_each names it.
func (e *expansion) general() *instance {
	switch {
	case e.anyInstance != nil:
	case e.repetition == nil || e.repetition.Name == "count":
		e.anyInstance = e.instance(instanceKey{key: partial.Key("count.index")})
	default:
		// The for_each may lead back here through another call, and then finds this first instance.
		key := partial.Key("each.key")
		e.anyInstance = e.instance(instanceKey{key: key, value: partial.Code("each.value")})
		e.anyInstance = e.instance(instanceKey{key: key, value: partial.Element(e.collection(), "each.value")})
	}
	return e.anyInstance
}

// collection gives the value of the call's count or for_each.
func (e *expansion) collection() partial.Term { return e.argument(e.repetition.Name) }

// instances gives something to iterate over that has the keys of the call's instances.
func (e *expansion) instances() partial.Term {
	if e.repetition.Name == "count" {
		return partial.Call("range", e.collection())
	}
	return e.collection()
}

// ifEnabled gives the first term, or the second where the call's enabled turns it off.
func (e *expansion) ifEnabled(on, off partial.Term) partial.Term {
	if e.enabled == nil {
		return on
	}
	return partial.If(e.callerScope().Eval(e.enabled.Expr), on, off)
}

func (e *expansion) printer(precision partial.Precision) partial.Printer {
	return partial.Printer{
		Work: e.work, Precision: precision,
		ForScanners: e.pass.options.Copy != nil, HasUnseenCallers: e.pass.hasUnseenCallers,
	}
}
