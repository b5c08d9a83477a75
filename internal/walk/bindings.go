package walk

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/terraform/addrs"
)

// placeFields marks nested write-only values, escapes reserved names, and names the iterators of dynamic blocks.
// It runs once it is settled which fields are inputs.
func (m *builder) placeFields() {
	m.visitInputs(func(field *model.Field, path model.Path) bool {
		if field.IsInput() && field.WriteOnly && len(path) > 1 {
			model.Visit([]*model.Field{field}, func(inner *model.Field, _ model.Path) bool {
				inner.NestedWriteOnly = true
				return true
			})
			for _, outer := range path[:len(path)-1] {
				outer.HoldsWriteOnly = true
			}
		}
		return field.IsInput() && !field.WriteOnly
	})
	for _, resource := range m.blocks() {
		for _, field := range resource.Fields {
			field.Escaped = addrs.ResourceMeta(field.Name) != addrs.NotMeta
		}
		shadowed := namesUsedBy(resource)
		visitWithBodies(resource.Fields, func(field *model.Field, path model.Path) bool {
			if field.Syntax == model.Block {
				field.Iterator = iteratorFor(path, shadowed)
			}
			if field.Role == model.Fixed && !field.Value.IsNull() {
				field.Binding.Literal = field.Value
			}
			return field.Syntax == model.Block || field.IsBound()
		})
	}
}

// blocks lists the module's resources, and a blueprint's data sources and calls.
func (m *builder) blocks() []*model.Resource {
	if m.module.Blueprint == nil {
		return m.module.Resources
	}
	return slices.Concat(m.module.Resources, m.module.Blueprint.DataSources, m.module.Blueprint.Calls)
}

// visitWithBodies also goes through the fields of each repeated or dynamic block that a blueprint writes.
func visitWithBodies(fields []*model.Field, enter func(*model.Field, model.Path) bool) {
	model.Visit(fields, func(field *model.Field, path model.Path) bool {
		if written := field.Binding.Written; written != nil {
			for _, body := range written.Bodies {
				visitWithBodies(body, enter)
			}
			if written.Further != nil {
				visitWithBodies([]*model.Field{written.Further}, enter)
			}
		}
		return enter(field, path)
	})
}

func expressionsOf(resource *model.Resource) (expressions []*model.Expression) {
	model.Visit(resource.Fields, func(field *model.Field, _ model.Path) bool {
		expressions = append(expressions, field.Binding.Expressions...)
		return field.Binding.HoldsExpression
	})
	return expressions
}

// namesUsedBy lists the names that an iterator must not have, since code inside its block uses them too.
func namesUsedBy(resource *model.Resource) (names []string) {
	expressions := expressionsOf(resource)
	if resource.Written != nil || len(expressions) > 0 {
		names = []string{"each", "count", "local", "path", "terraform", "data", "module"}
	}
	for _, expression := range expressions {
		names = append(names, expression.LoopNames()...)
	}
	return names
}

// bind records, in each input inside a variable, that its value comes from that variable.
func bind(variable *model.Variable) {
	model.Visit([]*model.Field{variable.Field}, func(field *model.Field, _ model.Path) bool {
		if field.IsInput() {
			field.Binding.Input = variable
		}
		return field.IsInput()
	})
}
