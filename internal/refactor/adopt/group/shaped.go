package group

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/adopt/call"
)

// A blueprint's input blocks move inputs away from their fields. A member is read as if they had not: against views,
// which are the fields with the inputs put back. Only the call, and the blueprint's code, have them at the new places.

// movedInput is an input that an input block has made with `from` or `adds`.
type movedInput struct {
	role *role
	view *model.Field
	// home leads from a variable to the input.
	home model.Path
}

// shapes translates between the fields that a caller sets and their views.
type shapes struct {
	views map[*model.Field]*model.Field
	// keys holds, for the view of an opened block, the inputs that input blocks have put into it.
	keys map[*model.Field][]*model.Field
	// byInput and byView hold the same moved inputs.
	byInput, byView map[*model.Field]*movedInput
}

func (b *Blueprint) addViews() {
	b.shapes = shapes{
		views: map[*model.Field]*model.Field{}, keys: map[*model.Field][]*model.Field{},
		byInput: map[*model.Field]*movedInput{}, byView: map[*model.Field]*movedInput{},
	}
	for _, r := range b.roles {
		r.fields, _ = b.viewsOf(r, r.resource.Fields)
	}
}

func (b *Blueprint) viewOf(field *model.Field) *model.Field {
	if view := b.shapes.views[field]; view != nil {
		return view
	}
	return field
}

// viewsOf leaves a field as it is if adopt cannot fill the input at its new place. A member that sets it is refused.
func (b *Blueprint) viewsOf(r *role, fields []*model.Field) (views []*model.Field, holdsMoved bool) {
	for _, field := range fields {
		if field.IsExtra {
			continue
		}
		if written := field.Binding.Written; written != nil && written.Further != nil {
			b.addView(r, written.Further)
		}
		view := b.addView(r, field)
		views = append(views, view)
		holdsMoved = holdsMoved || view != field
	}
	return views, holdsMoved
}

func (b *Blueprint) addView(r *role, field *model.Field) *model.Field {
	home := model.Path{field}.AsInput()
	input := home.Last()
	if input != field && !b.canFill(r, home) {
		return field
	}
	view := *input
	view.Name, view.Binding, view.IsExtra = field.Name, field.Binding, false
	view.Binding.From = nil
	holdsMoved := false
	if field.IsOpened() || isAlwaysMade(input) && field.Binding.Written == nil {
		view.Fields, holdsMoved = b.viewsOf(r, input.Fields)
	}
	if holdsMoved && !field.IsOpened() {
		view.Binding.Written = &model.Written{Opened: true}
	}
	if input == field && !holdsMoved && len(view.Fields) == len(field.Fields) {
		return field
	}
	if view.IsOpened() {
		b.shapes.keys[&view] = input.Fields
	} else {
		view.Fields = input.Fields
	}
	b.shapes.views[field], b.shapes.views[input] = &view, &view
	if input != field {
		moved := &movedInput{r, &view, home}
		b.shapes.byInput[input], b.shapes.byView[&view] = moved, moved
	}
	return &view
}

// isAlwaysMade reports whether the module makes just one such block, whatever a call passes.
func isAlwaysMade(field *model.Field) bool {
	return field.Syntax == model.Block && field.Shape == model.Object && field.Binding.Expressions == nil &&
		(field.Role == model.Required || field.Role != model.Fixed && model.IsPresent(field.Value))
}

// canFill reports whether the call is sure to have the objects on the way to an input, once the role has a member.
func (b *Blueprint) canFill(r *role, home model.Path) bool {
	owner := b.roleOf[home[0]]
	isPassedWhole := func(object *model.Field) bool { return !object.IsOpened() && b.roleOf[object] == nil }
	return (owner == nil || owner == r) && !slices.ContainsFunc(home[:len(home)-1], isPassedWhole)
}

// holderOf finds the member whose code gives an input of m's, and the field by which that member was read. There is no
// such member if the input is a key that an input block adds, or belongs to a role that nothing plays.
func (s *solver) holderOf(m *Member, input *model.Field) (holder *Member, view *model.Field) {
	moved := s.blueprint.shapes.byInput[input]
	switch {
	case moved == nil && input.IsExtra:
		return nil, input
	case moved == nil || moved.role == m.role:
		return m, s.blueprint.viewOf(input)
	case len(s.members.playing[moved.role]) > 0:
		return s.members.playing[moved.role][0], moved.view
	}
	return nil, input
}

// addFurther makes an input of the user's blocks that come after those which the blueprint writes.
func (r *reading) addFurther(written *model.Written, items []call.Item) {
	view := r.member.blueprint.viewOf(written.Further)
	if view == written.Further {
		r.writer.Refuse(call.NoInput, items[0].Node.Range(), call.CannotFill, view.Name, view.Binding.From)
		return
	}
	in := &input{field: view}
	in.entry, in.writeOnly = r.writer.EntryFor(call.FieldItems{Field: view, Items: items})
	r.byField[view] = in
}

// splitBlocks hands the blocks that the blueprint's own leave over to the input that adds further ones.
func (s *solver) splitBlocks() {
	for _, m := range s.members.all {
		further := map[*model.Field]int{}
		for _, blocks := range m.reading.closed {
			if blocks.field.Binding.Written.Further == nil {
				continue
			}
			left, isPaired := s.pairBlocks(s.options.newReading(m, nil), blocks)
			if !isPaired {
				left = len(blocks.own)
			}
			if left > 0 {
				further[blocks.field] = left
			}
		}
		if len(further) > 0 {
			m.setFurther(s.options, further)
			clear(s.terms)
		}
	}
}

func (m *Member) setFurther(options *Options, further map[*model.Field]int) {
	m.further = further
	m.reading = options.read(m, nil)
}

// furtherCount gives the number of the user's blocks of a field that go into the input for further ones.
func (m *Member) furtherCount(field *model.Field, own []*hclsyntax.Block) int {
	if field.Binding.Written.Further != nil && field.IsOpened() && !field.Binding.Written.IsRepeated {
		return max(0, len(own)-1)
	}
	return m.further[field]
}
