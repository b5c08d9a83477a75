package calls

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/terraform/load"
)

// Type is a variable's type constraint, as far as it bears on keys. A nil Type takes any key at any depth.
type Type struct {
	// Fields is not nil for an object, even an empty one.
	Fields map[string]*Field
	// Element is the type of a list's, set's or map's elements.
	Element *Type
	IsMap   bool
	isSet   bool
	// Tuple holds the type of each position.
	Tuple []*Type
}

// Field is a variable, or an attribute of an object type.
type Field struct {
	Type *Type
	// Deprecated is set, and Advice may be, for a field that should no longer be given.
	Deprecated bool
	Advice     string
	// Required is set for a variable with no default.
	Required bool

	declared hcl.Range
	// fallback is a variable's default, or that of an optional attribute.
	fallback hcl.Expression
}

// field is nil unless the type is an object with that attribute.
func (t *Type) field(name string) *Field {
	if t == nil {
		return nil
	}
	return t.Fields[name]
}

// of gives the type of the entry at a position in a value of this type.
func (t *Type) of(entry Entry, position int) *Type {
	switch {
	case t == nil:
		return nil
	case t.Fields[entry.Name] != nil:
		return t.Fields[entry.Name].Type
	case position < len(t.Tuple):
		return t.Tuple[position]
	}
	return t.Element
}

// inputsOf gives a module's variables as the fields of one object.
func inputsOf(dir *load.Dir) *Type {
	inputs := &Type{Fields: map[string]*Field{}}
	hasTwins := slices.ContainsFunc(dir.Files, func(file *load.File) bool { return file.Shadowed })
	for _, variable := range dir.Variables {
		field, seen := inputs.Fields[variable.Name]
		if !seen {
			// Of a .tf file and its .tofu twin, each program reads only one.
			field = &Field{Required: !variable.File.Shadowed && (!hasTwins || !variable.File.IsTofu())}
			inputs.Fields[variable.Name] = field
		} else if !variable.File.Override {
			// Terraform and OpenTofu each have their own declaration, and the call may be for either.
			*field = Field{}
			continue
		}
		if constraint, ok := variable.Attributes["type"]; ok {
			field.Type = parseType(typeSyntax(variable.File, constraint.Expr), variable.File.Bytes)
		}
		// A default in JSON is not a template, as other strings there are, but its keys are the same.
		if fallback, ok := variable.Attributes["default"]; ok {
			field.fallback, field.Required = fallback.Expr, false
		}
		if advice, ok := variable.Literal("deprecated"); ok {
			field.Deprecated, field.Advice = true, advice
		} else if description, ok := variable.Literal("description"); ok {
			field.Advice, field.Deprecated = deprecation(description)
		}
	}
	return inputs
}

// typeSyntax gives the constraint in native syntax: in JSON it is a string.
func typeSyntax(file *load.File, expr hcl.Expression) hcl.Expression {
	if !file.IsJSON() {
		return expr
	}
	source, _ := fold(expr).text()
	parsed, diags := hclsyntax.ParseExpression([]byte(source), file.Path, expr.Range().Start)
	if diags.HasErrors() {
		return nil
	}
	return parsed
}

func parseType(expr hcl.Expression, src []byte) *Type {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	switch call.Name {
	case "optional":
		return parseType(call.Args[0], src)
	case "list", "set", "map":
		if element := parseType(call.Args[0], src); element != nil {
			return &Type{Element: element, IsMap: call.Name == "map", isSet: call.Name == "set"}
		}
	case "tuple":
		elements, _ := hcl.ExprList(call.Args[0])
		tuple := &Type{}
		for _, element := range elements {
			tuple.Tuple = append(tuple.Tuple, parseType(element, src))
		}
		return tuple
	case "object":
		pairs, diags := hcl.ExprMap(call.Args[0])
		if diags.HasErrors() {
			return nil
		}
		object := &Type{Fields: make(map[string]*Field, len(pairs))}
		for _, pair := range pairs {
			name, ok := fold(pair.Key).text()
			if !ok {
				return nil
			}
			field := &Field{Type: parseType(pair.Value, src), declared: pair.Key.Range()}
			field.Advice, field.Deprecated = deprecation(trailingComment(src, field.declared.Start.Byte))
			if optional, ok := pair.Value.(*hclsyntax.FunctionCallExpr); ok && optional.Name == "optional" &&
				len(optional.Args) == 2 {
				field.fallback = optional.Args[1]
			}
			object.Fields[name] = field
		}
		return object
	}
	return nil
}

// trailingComment gives the text of the comment that ends a line, if offset is where that line's text starts.
func trailingComment(src []byte, offset int) string {
	if offset > len(src) || !bytes.HasSuffix(bytes.TrimRight(src[:offset], " \t"), []byte("\n")) {
		return ""
	}
	line, _, _ := bytes.Cut(src[offset:], []byte("\n"))
	if !bytes.ContainsAny(line, "#/") {
		return ""
	}
	tokens, _ := hclsyntax.LexConfig(line, "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			return strings.TrimLeft(string(token.Bytes), "#/")
		}
	}
	return ""
}

// The word must stand as a label: "Deprecated API versions to allow" describes an input that is alive.
var deprecationLabel = regexp.MustCompile(`^[\s(\[*]*(?i:deprecated)` +
	`(?:[ \t]*(?:[.:,;!)\]*\r\n–—]+|-\s|$)[\s.:\-]*|\s+(?P<phrase>\(|(?i:use|please|in|since|as|and|because|by|from|will|variable|input|alias)\b))`)

// deprecation reads a description or comment that starts by calling its subject deprecated.
func deprecation(text string) (advice string, deprecated bool) {
	match := deprecationLabel.FindStringSubmatchIndex(text)
	if match == nil {
		rest, shouted := strings.CutPrefix(strings.TrimSpace(text), "DEPRECATED ")
		if !shouted {
			return "", false
		}
		return firstParagraph(rest), true
	}
	if isSentence := match[2] >= 0; isSentence {
		return firstParagraph(text), true
	}
	if strings.HasPrefix(strings.TrimSpace(text), "Deprecated.") {
		// What follows is the description, not advice.
		return "", true
	}
	return firstParagraph(text[match[1]:]), true
}

func firstParagraph(text string) string {
	paragraph, _, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	return strings.Join(strings.Fields(paragraph), " ")
}
