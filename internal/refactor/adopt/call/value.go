package call

import (
	"slices"
	"strings"

	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// Value is the code for a field: what goes into its variable, and what goes into the variable for write-only values.
type Value struct {
	Plain, WriteOnly string
}

// Between puts both parts between the same two pieces of code.
func (v Value) Between(before, after string) Value {
	v.Plain = before + v.Plain + after
	if v.WriteOnly != "" {
		v.WriteOnly = before + v.WriteOnly + after
	}
	return v
}

// Entry is one `key = value` of a call or an object. With no key, only its comments are printed.
type Entry struct {
	Key, Value string
	Note       edit.Note
	isBlock    bool
}

// Object prints entries between braces.
func Object(layout edit.Layout, entries []Entry) string {
	var printed []edit.Entry
	orphans := ""
	for _, e := range entries {
		if e.Key == "" {
			orphans += edit.LostComments(e.Note.Lead+e.Note.Trail+"\n", "", "\n")
			continue
		}
		code := e.Key + " = " + e.Value
		if e.isBlock {
			code = e.Key + " " + e.Value
		}
		e.Note.Lead, orphans = orphans+e.Note.Lead, ""
		printed = append(printed, edit.Entry{Code: code, Note: &e.Note, IsBlock: e.isBlock})
		layout.OneLine = layout.OneLine && !strings.Contains(code, "\n")
	}
	layout.Closing = orphans + layout.Closing
	return layout.Enclose("{", printed, "", "}")
}

// ObjectWriter sorts the entries of a block into the two parts of a Value.
type ObjectWriter struct{ plain, writeOnly []Entry }

// Add takes the entry of a field of the block, and the write-only values further inside it.
func (o *ObjectWriter) Add(block, field *model.Field, entry Entry, writeOnly string) {
	if entry.Key != "" && field.NestedWriteOnly && !block.NestedWriteOnly {
		o.writeOnly = append(o.writeOnly, entry)
		return
	}
	o.plain = append(o.plain, entry)
	if writeOnly != "" {
		o.writeOnly = append(o.writeOnly, Entry{Key: ObjectKey(field.Name), Value: writeOnly})
	}
}

// Value prints the object.
func (o *ObjectWriter) Value(layout edit.Layout) Value {
	value := Value{Plain: Object(layout, o.plain)}
	if o.writeOnly != nil {
		value.WriteOnly = Object(edit.Layout{OneLine: layout.OneLine}, o.writeOnly)
	}
	return value
}

// ObjectKey quotes what an object would take for a keyword, or could not spell.
func ObjectKey(name string) string {
	if !tfexpr.IsIdentifier(name) || slices.Contains([]string{"for", "null", "true", "false"}, name) {
		return tfexpr.Quote(name)
	}
	return name
}
