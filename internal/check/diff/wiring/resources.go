package wiring

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/check/diff/term"
	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/locate"
	"tfmodgen/internal/terraform/tfexpr"
)

// readAll adds the resources, conditions and moves of the frame, and of those below it, to the module.
func (f *frame) readAll() {
	m := f.reader.module
	for _, address := range slices.Sorted(maps.Keys(f.blocks)) {
		switch {
		case f.children[address] != nil:
			f.children[address].readAll()
		case strings.HasPrefix(address, "output."):
			f.readConditions(f.blocks[address][0].Syntax, Condition{Subject: address}, f.scope, f.repeats())
		default:
			m.Resources = append(m.Resources, f.resource(address))
		}
	}
	for _, block := range f.dir.Variables {
		condition := Condition{Subject: "var." + block.Name}
		if f.caller == nil {
			condition.Variable = model.Find(m.Inputs(), block.Name)
		}
		f.readConditions(block.Syntax, condition, f.scope, f.repeats())
	}
	for _, block := range slices.Concat(f.dir.BlocksOf("moved"), f.dir.BlocksOf("removed")) {
		var move addrs.Move
		for name, end := range map[string]*addrs.Address{"from": &move.From, "to": &move.To} {
			if attribute := load.Attributes(block.Body)[name]; attribute != nil {
				*end = f.address.Join(addrs.OfExpr(attribute.Expr, block.File.Bytes))
			}
		}
		m.Moves = append(m.Moves, move)
	}
}

// repeat gives the instances of a resource or a call, and the scope of its arguments.
func (f *frame) repeat(address string) (Repeat, *term.Scope) {
	b, attributes := f.reader.table, f.attributes(address)
	read := func(attribute *hcl.Attribute) *term.Term {
		return f.once(address+" "+attribute.Name, func() *term.Term { return f.scope.Of(attribute.Expr) })
	}
	if count := attributes["count"]; count != nil {
		rounds, index := b.Count(read(count))
		scope := f.scope.With("count", b.Object(map[string]*term.Term{"index": index})).In(rounds)
		return Repeat{"count", rounds, index}, scope
	}
	if forEach := attributes["for_each"]; forEach != nil {
		collection := read(forEach)
		return Repeat{"for_each", b.Rounds(collection), b.Key(collection)}, f.scope.Iterating("each", collection)
	}
	for _, lifecycle := range nested(f.blocks[address][0].Syntax, "lifecycle") {
		if enabled := lifecycle.Body.Attributes["enabled"]; enabled != nil {
			return Repeat{Rounds: b.Call("where", b.Once, read(enabled.AsHCLAttribute()))}, f.scope
		}
	}
	return Repeat{Rounds: b.Once}, f.scope
}

// repeats gives those of the calls that lead to the frame.
func (f *frame) repeats() []Repeat {
	if f.caller == nil {
		return nil
	}
	own, _ := f.caller.repeat(f.address.Last().Block)
	return append(f.caller.repeats(), own)
}

// roundsOf gives the rounds of the innermost of some repeats, counted over them all.
func roundsOf(b *term.Table, repeats []Repeat) *term.Term {
	rounds := b.Once
	for _, repeat := range repeats {
		rounds = b.Call("nested", rounds, repeat.Rounds)
	}
	return rounds
}

func nested(block *hclsyntax.Block, types ...string) []*hclsyntax.Block {
	if block == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(block.Body.Blocks), func(inner *hclsyntax.Block) bool {
		return !slices.Contains(types, inner.Type)
	})
}

func (f *frame) resource(address string) *Resource {
	first, step := f.blocks[address][0], addrs.Step{Block: address}
	repeat, scope := f.repeat(address)
	resource := &Resource{
		Address: f.address.Join(addrs.Address{step}), Repeats: append(f.repeats(), repeat), Range: first.DefRange,
		Type:     strings.TrimSuffix(address, "."+first.Name),
		HasState: !slices.Contains([]string{"data", "ephemeral", "provider"}, strings.Split(address, ".")[0]),
		meta:     f.metaArguments(address),
	}
	if step.IsCall() {
		resource.Type = locate.Path(f.dir.Source(first).Text)
	}
	body := map[string]*term.Term{}
	for _, block := range f.blocks[address] {
		for name, attribute := range block.Attributes {
			switch {
			case name == "provider", name == "providers" && step.IsCall():
				body[name] = f.written(block.File, attribute.Range)
			case name != "count" && name != "for_each" && name != "depends_on":
				body[name] = scope.Of(attribute.Expr)
			}
		}
		if block.Syntax == nil {
			continue
		}
		maps.Copy(body, blocksOf(scope,
			slices.DeleteFunc(slices.Clone(block.Syntax.Body.Blocks), func(inner *hclsyntax.Block) bool {
				return addrs.ResourceMeta(inner.Type) == addrs.MetaBlock && inner.Type != "_"
			})))
		for _, lifecycle := range nested(block.Syntax, "lifecycle") {
			f.readConditions(lifecycle, Condition{Subject: address}, scope, resource.Repeats)
			if ignored := lifecycle.Body.Attributes["ignore_changes"]; ignored != nil {
				body["lifecycle.ignore_changes"] = f.written(block.File, ignored.Expr.Range())
			}
			if triggers := lifecycle.Body.Attributes["replace_triggered_by"]; triggers != nil {
				body["lifecycle.replace_triggered_by"] = scope.Of(triggers.Expr)
			}
		}
	}
	resource.Body = f.reader.table.Object(body)
	return resource
}

// written stands for code that names something and has no value.
func (f *frame) written(file *load.File, place hcl.Range) *term.Term {
	return f.symbol(strings.Join(strings.Fields(strings.ReplaceAll(tfexpr.Text(file.Bytes, place), ",", " ")), ""))
}

// blocksOf gives the nested blocks by name.
func blocksOf(scope *term.Scope, blocks []*hclsyntax.Block) map[string]*term.Term {
	b, lists := scope.Table, map[string][]*term.Term{}
	for _, block := range blocks {
		name, content := tfexpr.BlockName(block), tfexpr.BlockContent(block)
		if content == nil {
			continue
		}
		rounds, inner := b.Once, scope
		if forEach := block.Body.Attributes["for_each"]; block.Type == "dynamic" && forEach != nil {
			iterator, collection := name, scope.Collection(forEach.Expr)
			if named := block.Body.Attributes["iterator"]; named != nil {
				iterator = hcl.ExprAsKeyword(named.Expr)
			}
			rounds, inner = b.RoundsInOrder(collection), scope.Iterating(iterator, collection)
		}
		body := blocksOf(inner, content.Blocks)
		for name, attribute := range content.Attributes {
			body[name] = inner.Of(attribute.Expr)
		}
		lists[name] = append(lists[name], b.Loop(rounds, b.Object(body)))
	}
	byName := map[string]*term.Term{}
	for name, list := range lists {
		byName[name] = b.Blocks(list...)
	}
	return byName
}

func (f *frame) readConditions(block *hclsyntax.Block, condition Condition, scope *term.Scope, repeats []Repeat) {
	condition.Subject = f.address.Join(addrs.Instance(condition.Subject, addrs.NoKey)).String()
	condition.Rounds = roundsOf(f.reader.table, repeats)
	for _, check := range nested(block, "validation", "precondition", "postcondition") {
		test, message := check.Body.Attributes["condition"], check.Body.Attributes["error_message"]
		if test != nil && message != nil {
			condition.Test, condition.Message = scope.Of(test.Expr), tfexpr.String(message.Expr)
			f.reader.module.Conditions = append(f.reader.module.Conditions, condition)
		}
	}
}
