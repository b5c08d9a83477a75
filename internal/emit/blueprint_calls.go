package emit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/load"
)

// addCalledModules puts the code of each called module side by side into one folder, where their own calls still hold.
func (r renderer) addCalledModules(files Files) {
	for _, called := range r.CalledModules() {
		code := renderer{Module: called, ownership: r.ownership, isCalled: true}.blueprintCode()
		for name, text := range code {
			if !isForReaders(name, called) {
				files[path.Join(model.CalledFolder, called.Name(), name)] = text
			}
		}
	}
}

// isForReaders recognises a blueprint's README, examples and tests, unless its code names them.
func isForReaders(name string, module *model.Module) bool {
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{"README.md", "examples", "tests"}, top) &&
		!slices.ContainsFunc(module.Blueprint.Code.Files, func(file *load.File) bool {
			return bytes.Contains(file.Bytes, []byte("/"+top))
		})
}

// fillCall passes on the inputs that a call of another blueprint leaves out.
func (r renderer) fillCall(block *hclwrite.Block, call *model.Resource) {
	source := "./" + path.Join(model.CalledFolder, call.Type)
	if r.isCalled {
		source = "../" + call.Type
	}
	block.Body().SetAttributeValue("source", cty.StringVal(source))
	from, b := resourceOrigin(call), writtenBody(block)
	for _, field := range call.Fields {
		variable, value := call.Called.Variable(field.Name), from.field(field)
		switch {
		case !field.IsBound():
			continue
		case field.Binding.Literal != cty.NilVal:
			b.setValue(field.Name, field.Binding.Literal)
		case field.Binding.Written == nil && call.Called.Blueprint.RuleVariables[field.Name] != nil:
			b.set(field.Name, value.argument(field))
		case field.Binding.Written == nil:
			b.setTokens(field.Name, parsed(value.keepingDefault(field, variable)))
		case field.Binding.Expressions != nil:
			block.Body().SetAttributeRaw(field.Name, hclwrite.Tokens(parsed(value.argument(field))))
		}
		companion := variable.Companion
		if companion != nil && value.companion != "" && call.Written.Attributes[companion.Name] == nil {
			b.set(companion.Name, value.companion)
		}
	}
}

// keepingDefault gives the argument for a variable. A written one takes null as a value, and would lose its default.
func (o origin) keepingDefault(field *model.Field, variable *model.Variable) string {
	value := o.argument(field)
	if o.notNull || !variable.Nullable() || !model.IsPresent(variable.Default) {
		return value
	}
	return "[" + value + ", " + inlineValue(variable.Default) + "][" + isNull(o.expr) + " ? 1 : 0]"
}
