package walk

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/config/blueprint"
	"tfmodgen/internal/model"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/tfexpr"
	"tfmodgen/internal/walk/example"
	"tfmodgen/internal/walk/trace"
)

// blueprintBuilder builds the module of a blueprint. It first builds each block as its plain module would be. Then it
// marks the fields that the blueprint sets, and makes variables of the inputs that are left.
type blueprintBuilder struct {
	module    *model.Module
	blueprint *model.Blueprint
	// base does what is the same for a plain module: it names the variables, and adds them and the outputs.
	base *builder
	// locals holds those of the blueprint and of the house rules. It is shared with base.
	locals map[string]hcl.Expression

	// parts holds the blocks that have a schema, in file order.
	parts   []*part
	primary *part
	// reads holds the fields whose inputs the blueprint's own code reads.
	reads map[*model.Field]model.Path
	// variableReads holds the places where the code names each variable, and inputReads all that it reads of them.
	variableReads map[string][]hcl.Range
	inputReads    []trace.Read
	// readers holds the blocks that read each variable.
	readers map[string][]*hclsyntax.Body
	// nullTests holds the reads that ask whether an input is set.
	nullTests []trace.Read
	// rejectsNull holds the written expressions that must give a value.
	rejectsNull map[hcl.Range]bool
	// inputBlocks holds those that have been carried out.
	inputBlocks []*config.Input
	// moved holds the fields whose inputs an input block has put elsewhere.
	moved []*model.Field
	// ruledValues holds the written arguments for which there is a house rule.
	ruledValues []ruledValue
	// childResources holds the blocks of child modules that have a schema.
	childResources []*model.Resource
	diags          hcl.Diagnostics
}

// part is one resource, data or ephemeral block of a blueprint, or its call of another blueprint.
type part struct {
	resource *model.Resource
	// plain has built the resource as its plain module would be, under the rules.
	plain *builder
	rules *houseRules
	// name is the name of a member's output. Its variable has it too, unless another input does.
	name   string
	isTwin bool
	// unwritten is a copy of the fields from before the written ones were marked. Only `adds` needs it.
	unwritten []*model.Field
}

func (b *blueprintBuilder) fail(place hcl.Range, summary, detail string, args ...any) {
	diag := tfexpr.ErrorAt(place, summary, detail, args...)[0]
	isSame := func(other *hcl.Diagnostic) bool { return other.Error() == diag.Error() }
	if !slices.ContainsFunc(b.diags, isSame) {
		b.diags = append(b.diags, diag)
	}
}

// note records an error, if there is one. place is used if the error has none of its own.
func (b *blueprintBuilder) note(err error, place hcl.Range) {
	if unfit, isUnfit := errors.AsType[*unfitRuleError](err); isUnfit {
		b.diags = append(b.diags, unfit.diagnostics()...)
	} else if diags, hasPlace := errors.AsType[hcl.Diagnostics](err); hasPlace {
		b.diags = append(b.diags, diags...)
	} else if err != nil {
		b.fail(place, "Cannot build the blueprint", "%s.", err)
	}
}

// BuildBlueprint builds a blueprint's module, by the house rules that match its resources. The error is
// hcl.Diagnostics.
func BuildBlueprint(
	folder *blueprint.Folder, providers []*model.Provider, blocks []*config.Module,
) (*model.Module, error) {
	return (&blueprintSet{providers: providers, rules: blocks}).build(folder)
}

func buildBlueprint(folder *blueprint.Folder, set *blueprintSet) (*model.Module, error) {
	b := newBlueprintBuilder(folder)
	steps := []func(){
		func() { b.addRequirements(set.providers) },
		func() { b.addParts(set.rules) },
		func() { b.addCalls(set.build) },
		b.choosePrimary,
		func() { b.checkChildren(set.providers, set.rules) },
	}
	for _, step := range append(steps, b.interfaceSteps()...) {
		step()
		if b.diags.HasErrors() {
			return nil, b.diags
		}
	}
	return b.module, nil
}

func newBlueprintBuilder(folder *blueprint.Folder) *blueprintBuilder {
	module := &model.Module{Blueprint: &model.Blueprint{
		Folder: folder, RuleVariables: map[string]*config.Variable{},
	}}
	base := newBuilder(module)
	b := &blueprintBuilder{
		module: module, blueprint: module.Blueprint, base: base, locals: base.locals,
		reads: map[*model.Field]model.Path{}, rejectsNull: map[hcl.Range]bool{},
	}
	for _, local := range folder.Code.Locals {
		b.locals[local.Name] = local.Expr
	}
	return b
}

// interfaceSteps lists the steps that make the variables and outputs, once the primary is chosen.
func (b *blueprintBuilder) interfaceSteps() []func() {
	var own *houseRules
	return []func(){
		b.checkOpen,
		b.addRoots,
		b.shapeInputs,
		func() { own = b.ownRules() },
		func() { b.describeInputs(own) },
		b.findReads,
		b.findReaders,
		b.keepTwinInputs,
		b.checkMovedReads,
		func() { b.settleInputs(own) },
		b.holdRulesOnNull,
		b.checkRuleReads,
		b.checkReadsBeforeRules,
		b.checkAttributeReads,
		func() { b.finish(own) },
	}
}

func (b *blueprintBuilder) addParts(blocks []*config.Module) {
	for _, written := range b.blueprint.Code.Resources {
		provider := b.providerOf(written)
		if provider == nil {
			continue
		}
		target := model.Target{Provider: provider, Kind: schema.Kind(written.Kind), Type: written.Type}
		if !provider.Schema.Has(target.Kind, target.Type) {
			types := provider.Schema.Types(target.Kind)
			b.fail(written.Syntax.LabelRanges[0], "Unknown type", "%s has no %s %q.%s", provider.Address, target.Kind.Noun(),
				target.Type, suggest.Sentence(target.Type, types))
			continue
		}
		resource, rules, err := readRuled(target, blocks)
		if err != nil {
			b.note(err, written.DefRange)
			continue
		}
		p := &part{resource: resource.module.Primary, plain: resource, rules: rules}
		p.resource.Label, p.resource.Written, p.resource.Instances = written.Name, written, b.instancesOf(written)
		b.softenTypeExample(p)
		b.addPreconditions(p, blocks)
		b.keepUnwritten(p)
		b.overlayResource(p)
		b.parts = append(b.parts, p)
	}
}

// members lists the blocks that have a variable of their own.
func (b *blueprintBuilder) members() []*part {
	return slices.DeleteFunc(b.membersAndTwins(), func(p *part) bool { return p.isTwin })
}

func (b *blueprintBuilder) membersAndTwins() []*part {
	return slices.DeleteFunc(slices.Clone(b.parts), func(p *part) bool { return p == b.primary || !b.hasInputs(p) })
}

// finish adds the variables, outputs, versions and examples, as BuildModule does for a plain module.
func (b *blueprintBuilder) finish(own *houseRules) {
	for _, p := range b.parts {
		p.plain.addLearnedRules()
		b.module.HasHouseRules = b.module.HasHouseRules || p.plain.module.HasHouseRules
		b.module.Warnings = append(b.module.Warnings, p.plain.module.Warnings...)
		if !p.isTwin {
			b.addOmissions(p)
		}
		for _, mismatched := range p.plain.mismatchedHints() {
			b.module.MismatchedHints = append(b.module.MismatchedHints, p.resource.Type+"."+mismatched)
		}
	}
	b.findSecrets()
	b.addWiring()
	b.base.placeFields()
	b.base.addVariables()
	for _, twin := range b.module.Primary.Twins {
		bindTwin(twin.Fields, b.module.Primary.Fields)
	}
	b.checkCompanionReads()
	b.addBlueprintOutputs(own.outputs)
	b.note(b.base.addValidations(own), b.blueprint.Settings.Range)
	b.raiseVersion(b.newestOfCalled(b.newestOfCode(b.base.oldestTerraform())))
	b.note(b.base.addIdentity(), b.blueprint.Settings.Range)
	for _, p := range b.parts {
		for _, r := range p.plain.roots {
			if r.declaration != nil && r.field.Example != cty.NilVal {
				b.base.root(r.name).field.Example = r.field.Example
			}
		}
	}
	for _, call := range b.blueprint.Calls {
		inheritExamples(call)
	}
	b.note(b.base.applyExamples(own.examples), b.blueprint.Settings.Range)
	if b.blueprint.Files[model.ReferenceFile] != nil {
		b.fail(b.blueprint.Settings.Range, "Clash of names",
			"gen writes %s, and the blueprint has a file of that name. Rename that.", model.ReferenceFile)
	}
	for name := range b.blueprint.Files {
		if b.module.Many && strings.HasPrefix(name, "many/") {
			b.fail(b.blueprint.Settings.Range, "Clash of names",
				"many = true writes the folder many/, and the blueprint has one of "+
					"its own. Rename that.")
			return
		}
	}
	b.addExampleBlocks()
	example.Choose(b.module)
}

// addOmissions gives a resource's omissions the paths that a caller would use, less those that the blueprint writes
// itself.
func (b *blueprintBuilder) addOmissions(p *part) {
	for _, omission := range p.plain.module.Omissions {
		field := p.resource.Lookup(omission.Path).Last()
		if !b.hasInputs(p) || field.IsInput() && omission.Cause != model.InClosedBlock || field.Binding.Written != nil {
			continue
		}
		if p.resource.Inputs != nil {
			omission.Path = p.resource.Inputs.Name + "." + omission.Path
		}
		b.module.Omissions = append(b.module.Omissions, omission)
	}
}

// eachAttribute goes through the arguments of a body and its blocks, in file order.
func eachAttribute(body *hclsyntax.Body, visit func(*hclsyntax.Attribute)) {
	for _, attribute := range inFileOrder(body) {
		visit(attribute)
	}
	for _, block := range body.Blocks {
		eachAttribute(block.Body, visit)
	}
}

func inFileOrder(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}

// codeBlocks lists the top-level blocks whose arguments are evaluated.
func (b *blueprintBuilder) codeBlocks() (blocks []*hclsyntax.Block) {
	for _, file := range b.blueprint.Code.Files {
		for _, block := range file.Syntax.Blocks {
			if !slices.Contains([]string{"terraform", "moved", "removed"}, block.Type) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}
