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

// blueprintBuilder is the module of a blueprint in the making. Each of the blueprint's blocks is first built as
// its plain module would be. What the blueprint wrote is laid over that, and the inputs that are left are joined.
type blueprintBuilder struct {
	*builder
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
	// moved holds the fields whose inputs an input block has put elsewhere.
	moved []*model.Field
	// ruledValues holds the written arguments for which there is a house rule.
	ruledValues []ruledValue
	// childResources holds the blocks of child modules that have a schema.
	childResources []*model.Resource
	diags          hcl.Diagnostics
}

// part is one resource, data or ephemeral block of a blueprint.
type part struct {
	*builder
	rules *houseRules
	// name is that of a member's output, and of its variable unless that is taken.
	name   string
	isTwin bool
	// unwritten is a copy of the fields from before the blueprint's code was laid over them, or nil.
	unwritten []*model.Field
}

func (b *blueprintBuilder) fail(place hcl.Range, summary, detail string, args ...any) {
	diag := tfexpr.ErrorAt(place, summary, detail, args...)[0]
	isSame := func(other *hcl.Diagnostic) bool { return other.Error() == diag.Error() }
	if !slices.ContainsFunc(b.diags, isSame) {
		b.diags = append(b.diags, diag)
	}
}

// note keeps an error that has a place, and gives one to any other.
func (b *blueprintBuilder) note(err error, place hcl.Range) {
	if unfit, isUnfit := errors.AsType[*unfitRuleError](err); isUnfit {
		b.diags = append(b.diags, unfit.diagnostics()...)
	} else if diags, hasPlace := errors.AsType[hcl.Diagnostics](err); hasPlace {
		b.diags = append(b.diags, diags...)
	} else if err != nil {
		b.fail(place, "Cannot build the blueprint", "%s.", err)
	}
}

// BuildBlueprint builds a blueprint's module, by the house rules that match its resources. The error is hcl.Diagnostics.
func BuildBlueprint(folder *blueprint.Folder, providers []*model.Provider, blocks []*config.Module) (*model.Module, error) {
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
		if step(); b.diags.HasErrors() {
			return nil, b.diags
		}
	}
	return b.Module, nil
}

func newBlueprintBuilder(folder *blueprint.Folder) *blueprintBuilder {
	b := &blueprintBuilder{
		builder: newBuilder(&model.Module{Blueprint: &model.Blueprint{
			Folder: folder, RuleVariables: map[string]*config.Variable{},
		}}),
		reads: map[*model.Field]model.Path{}, rejectsNull: map[hcl.Range]bool{},
	}
	for _, local := range folder.Code.Locals {
		b.locals[local.Name] = local.Expr
	}
	return b
}

// interfaceSteps follow the choice of the primary.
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
	for _, written := range b.Blueprint.Code.Resources {
		provider := b.providerOf(written)
		if provider == nil {
			continue
		}
		target := model.Target{Provider: provider, Kind: schema.Kind(written.Kind), Type: written.Type}
		if !provider.Schema.Has(target.Kind, target.Type) {
			types := provider.Schema.Types(target.Kind)
			b.fail(written.Syntax.LabelRanges[0], "Unknown type", "%s has no %s %q.%s", provider.Address, target.Kind.Noun(), target.Type, suggest.Sentence(target.Type, types))
			continue
		}
		resource, rules, err := readRuled(target, blocks)
		if err != nil {
			b.note(err, written.DefRange)
			continue
		}
		p := &part{builder: resource, rules: rules}
		p.Label, p.Written, p.Instances = written.Name, written, b.instancesOf(written)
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

// finish does for the joined inputs what BuildModule does for those of one type.
func (b *blueprintBuilder) finish(own *houseRules) {
	for _, p := range b.parts {
		p.addLearnedRules()
		b.HasHouseRules = b.HasHouseRules || p.HasHouseRules
		b.Warnings = append(b.Warnings, p.Warnings...)
		if !p.isTwin {
			b.addOmissions(p)
		}
		for _, mismatched := range p.mismatchedHints() {
			b.MismatchedHints = append(b.MismatchedHints, p.Type+"."+mismatched)
		}
	}
	b.findSecrets()
	b.addWiring()
	b.placeFields()
	b.addVariables()
	for _, twin := range b.Twins {
		bindTwin(twin.Fields, b.Fields)
	}
	b.checkCompanionReads()
	b.addBlueprintOutputs(own.outputs)
	b.note(b.addValidations(own), b.Blueprint.Range)
	b.raiseVersion(b.newestOfCalled(b.newestOfCode(b.oldestTerraform())))
	b.note(b.addIdentity(), b.Blueprint.Range)
	for _, p := range b.parts {
		for _, r := range p.roots {
			if r.declaration != nil && r.field.Example != cty.NilVal {
				b.root(r.name).field.Example = r.field.Example
			}
		}
	}
	for _, call := range b.Blueprint.Calls {
		inheritExamples(call)
	}
	b.note(b.applyExamples(own.examples), b.Blueprint.Range)
	if b.Blueprint.Files[model.ReferenceFile] != nil {
		b.fail(b.Blueprint.Range, "Clash of names",
			"gen writes %s, and the blueprint has a file of that name. Rename that.", model.ReferenceFile)
	}
	for name := range b.Blueprint.Files {
		if b.Many && strings.HasPrefix(name, "many/") {
			b.fail(b.Blueprint.Range, "Clash of names", "many = true writes the folder many/, and the blueprint has one of its own. Rename that.")
			return
		}
	}
	example.Choose(b.Module)
}

// addOmissions gives a resource's omissions the paths that a caller would use, less those that the blueprint writes itself.
func (b *blueprintBuilder) addOmissions(p *part) {
	for _, omission := range p.Omissions {
		field := p.Lookup(omission.Path).Last()
		if !b.hasInputs(p) || field.IsInput() && omission.Cause != model.InClosedBlock || field.Binding.Written != nil {
			continue
		}
		if p.Inputs != nil {
			omission.Path = p.Inputs.Name + "." + omission.Path
		}
		b.Omissions = append(b.Omissions, omission)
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
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
}

// codeBlocks lists the top-level blocks whose arguments are evaluated.
func (b *blueprintBuilder) codeBlocks() (blocks []*hclsyntax.Block) {
	for _, file := range b.Blueprint.Code.Files {
		for _, block := range file.Syntax.Blocks {
			if !slices.Contains([]string{"terraform", "moved", "removed"}, block.Type) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}
