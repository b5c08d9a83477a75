package imports

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/tfexpr"
)

// owner is an object that some text identifies.
type owner struct {
	object    *object
	attribute string
	// isName is set if a person chose the text. Then other things may have it by chance.
	isName bool
}

// A shorter id, such as "1", may be anything.
const shortestID = 8

// link turns each literal that identifies one other object into a reference to it, unless that would make a cycle.
func link(objects []*object) {
	owners := map[string][]owner{}
	for _, o := range objects {
		o.readers = nil
		o.addIdentifiers(owners)
	}
	for _, o := range objects {
		for _, it := range o.written(o.top) {
			it.references = nil
			if it.field == nil || it.expr == nil {
				continue
			}
			for _, literal := range literalsIn(it.expr) {
				found, isFound := ownerOf(owners[tfexpr.String(literal)], o, it)
				if !isFound || o.isReadBy(found.object, map[*object]bool{}) {
					continue
				}
				it.references = append(it.references, edit.Replace(literal.Range(), found.object.address+"."+found.attribute))
				found.object.readers = append(found.object.readers, o)
			}
		}
	}
}

func (o *object) addIdentifiers(owners map[string][]owner) {
	paths := map[string]cty.Path{"metadata[0].name": cty.GetAttrPath("metadata").IndexInt(0).GetAttr("name")}
	for _, attribute := range []string{"name", "metadata[0].name", "id", "arn", "url"} {
		if paths[attribute] == nil {
			paths[attribute] = cty.GetAttrPath(attribute)
		}
		value := partOf(o.values, paths[attribute])
		if value.Type() != cty.String || value.IsNull() {
			continue
		}
		isGiven := func(it *item) bool { return it.expr != nil && it.value.RawEquals(value) }
		isName := strings.HasSuffix(attribute, "name") || slices.ContainsFunc(o.kept(o.top), isGiven)
		if text := value.AsString(); isName || len(text) >= shortestID {
			owners[text] = append(owners[text], owner{o, attribute, isName})
		}
	}
}

var (
	referenceSuffix = regexp.MustCompile(`([._](name|id|ref|arn|url)s?)+$|s$`)
	versionSuffix   = regexp.MustCompile(`_v\d\w*$`)
)

// ownerOf takes a name only for an argument that is called after the owner's type, as `bucket` and `role_ref.name` are.
func ownerOf(candidates []owner, reader *object, it *item) (found owner, isFound bool) {
	noun := lastWord(referenceSuffix.ReplaceAllString(it.path, ""))
	for _, candidate := range candidates {
		typeName := versionSuffix.ReplaceAllString(candidate.object.resource.Type, "")
		switch {
		case candidate.isName && (candidate.object == reader || noun != strings.TrimSuffix(lastWord(typeName), "s")):
		case candidate.object == reader || isFound && candidate.object != found.object:
			return found, false
		case !isFound || candidate.attribute == lastWord(it.path):
			found, isFound = candidate, true
		}
	}
	return found, isFound
}

func lastWord(name string) string { return name[strings.LastIndexAny(name, "._")+1:] }

func (o *object) isReadBy(other *object, isSeen map[*object]bool) bool {
	if isSeen[o] {
		return false
	}
	isSeen[o] = true
	leadsThere := func(reader *object) bool { return reader == other || reader.isReadBy(other, isSeen) }
	return slices.ContainsFunc(o.readers, leadsThere)
}

// literalsIn lists the quoted strings of an expression, less the keys of objects.
func literalsIn(expr hclsyntax.Expression) (literals []hcl.Expression) {
	isKey := map[hcl.Range]bool{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ObjectConsKeyExpr:
			isKey[node.Range()] = true
		case *hclsyntax.TemplateExpr:
			if node.IsStringLiteral() && !isKey[node.Range()] {
				literals = append(literals, node)
			}
		}
		return nil
	})
	return literals
}
