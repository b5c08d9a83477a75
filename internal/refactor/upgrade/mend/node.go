package mend

import (
	"slices"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
)

// node is an input of the new module, as the call will pass it: code, or one object of further nodes.
type node struct {
	// field is nil for the call itself, and for what is no input.
	field *model.Field
	key   string
	code  string
	note  *edit.Note
	keys  []*node
	// from is the object that the node is made from, and nil for one that only holds what has moved into it.
	from     *object
	isObject bool
	// isOptional marks an object that is left out if it stays empty. isDefault marks a value that the call left out.
	isOptional, isDefault bool
	isElsewhere           bool
	// elementKey is the code of the old key, in an element of a map.
	elementKey string
}

func (n *node) find(field *model.Field) *node {
	if i := slices.IndexFunc(n.keys, func(key *node) bool { return key.field == field }); i >= 0 {
		return n.keys[i]
	}
	return nil
}

// add puts a new key after the last input, and so before a depends_on at the end.
func (n *node) add(key *node) {
	at := len(n.keys)
	for key.note == nil && at > 0 && n.keys[at-1].field == nil && slices.ContainsFunc(n.keys[:at], isInput) {
		at--
	}
	n.keys = slices.Insert(n.keys, at, key)
}

func isInput(n *node) bool { return n.field != nil }

func entryOf(key, code string, note *edit.Note) edit.Entry {
	if key != "" {
		code = key + " = " + code
	}
	return edit.Entry{Code: code, Note: note}
}

// print gives the code of an object whose keys all have theirs. It is the original if nothing has changed.
func (n *node) print() string {
	from := n.from
	if from == nil {
		from = &object{}
	}
	isSame := slices.EqualFunc(n.keys, from.items, func(key *node, written item) bool {
		return key.key == written.key && key.code == written.value.code
	})
	if isSame && n.from != nil {
		return from.original
	}
	var entries []edit.Entry
	for _, key := range n.keys {
		if !key.isElsewhere {
			entries = append(entries, entryOf(key.key, key.code, key.note))
		}
	}
	layout := from.layout
	layout.OneLine = layout.OneLine && !from.isBlock || n.from == nil && len(entries) == 1
	return enclose(layout, "{", entries)
}

func enclose(layout edit.Layout, opening string, entries []edit.Entry) string {
	if opening == "[" {
		return layout.Enclose("[", entries, ",", "]")
	}
	return layout.Enclose("{", entries, "", "}")
}
