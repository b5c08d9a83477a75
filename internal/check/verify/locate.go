package verify

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfcli"
	"tfmodgen/internal/terraform/tfexpr"
)

// problemsOf names the input of each diagnostic. Terraform gives a place and no path, and
// inside a dynamic block the place is only the resource: there the message must tell.
func problemsOf(s *subject, diags []tfcli.Diagnostic) (problems []Problem) {
	if len(diags) == 0 {
		return nil
	}
	var places Places
	leaves := exampleLeaves(s.result.Dir)
	for _, diag := range diags {
		problem := Problem{Message: diag.Message()}
		if filepath.IsAbs(diag.File) {
			places.readLocals(filepath.Dir(diag.File))
			problem = places.Locate(places.follow(diag))
		}
		problem.isAmongSeveral = s.resources > 1
		problem.Input = narrow(problem.Input, problem.Message, leaves)
		problems = append(problems, problem)
	}
	return problems
}

func spans(span hcl.Range, line int) bool { return span.Start.Line <= line && line <= span.End.Line }

// Places finds the inputs that diagnostics point at, and parses each file once.
type Places struct {
	// Sources holds the files that are not on disk, by name.
	Sources map[string][]byte
	blocks  map[string]hclsyntax.Blocks
	// locals holds those of the modules on disk, by folder.
	locals map[string]map[string]hcl.Expression
}

func (p *Places) readLocals(path string) {
	if p.locals[path] != nil {
		return
	}
	if p.locals == nil {
		p.locals = map[string]map[string]hcl.Expression{}
	}
	p.locals[path] = map[string]hcl.Expression{}
	dir, _ := load.Read(path)
	for _, local := range dir.Locals {
		p.locals[path][local.Name] = local.Expr
	}
}

var sdkPath = regexp.MustCompile(`\b[a-z]\w*(?:\.\d+\.[a-z]\w*)+`)

// SpelledPaths lists the nested paths that a message of the SDK has, without their indexes.
func SpelledPaths(message string) (paths []string) {
	for _, indexed := range sdkPath.FindAllString(message, -1) {
		if path := index.ReplaceAllString(indexed, ""); !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// follow moves a diagnostic to the argument that its message spells out, if its resource has just one such.
// Deep inside a block the SDK may give a neighbour's place, and inside a dynamic block Terraform gives none.
func (p *Places) follow(diag tfcli.Diagnostic) tfcli.Diagnostic {
	spelled, at := SpelledPaths(diag.Message()), p.Locate(diag)
	if len(spelled) != 1 || at.Resource == "" {
		return diag
	}
	names := strings.Split(spelled[0], ".")
	if outermost, _, _ := strings.Cut(at.Argument, "."); outermost != "" && outermost != names[0] {
		return diag
	}
	for _, block := range p.blocksOf(diag.File) {
		if lines := linesOf(block.Body, names); spans(block.Range(), diag.Line) && len(lines) == 1 {
			diag.Line = lines[0]
			break
		}
	}
	return diag
}

func linesOf(body *hclsyntax.Body, names []string) (lines []int) {
	if attribute := body.Attributes[names[0]]; attribute != nil && len(names) == 1 {
		return []int{attribute.SrcRange.Start.Line}
	}
	for _, block := range body.Blocks {
		content := tfexpr.BlockContent(block)
		if content != nil && len(names) > 1 && tfexpr.BlockName(block) == names[0] {
			lines = append(lines, linesOf(content, names[1:])...)
		}
	}
	return lines
}

func (p *Places) blocksOf(name string) hclsyntax.Blocks {
	if _, isRead := p.blocks[name]; !isRead {
		source, isHeld := p.Sources[name]
		if !isHeld {
			source, _ = os.ReadFile(name)
		}
		if p.blocks == nil {
			p.blocks = map[string]hclsyntax.Blocks{}
		}
		file, _ := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
		p.blocks[name] = file.Body.(*hclsyntax.Body).Blocks
	}
	return p.blocks[name]
}

// Locate says which block, argument and input are on the diagnostic's line.
func (p *Places) Locate(diag tfcli.Diagnostic) Problem {
	problem := Problem{Message: diag.Message(), File: diag.File, Line: diag.Line}
	for _, block := range p.blocksOf(diag.File) {
		if !spans(block.Range(), diag.Line) || len(block.Labels) == 0 {
			continue
		}
		reader := inputReader{locals: p.locals[filepath.Dir(diag.File)]}
		reader.each = reader.firstInput(block.Body.Attributes["for_each"])
		argument, input := reader.pathsAt(block.Body, diag.Line)
		switch block.Type {
		case "variable":
			problem.Input = block.Labels[0]
		case "module":
			problem.Input = strings.Join(argument, ".")
		case "resource", "data", "ephemeral":
			problem.Resource = strings.TrimPrefix(block.Type+"."+strings.Join(block.Labels, "."), "resource.")
			problem.Argument = strings.Join(argument, ".")
			problem.Input = cmp.Or(strings.Join(input, "."), problem.Argument)
		}
	}
	return problem
}

// inputReader finds the inputs that the code of one block reads.
type inputReader struct {
	locals map[string]hcl.Expression
	// each is the input that the block's for_each reads.
	each []string
}

// pathsAt follows blocks down to a line. It gives the argument or block there, and the first input that this is made
// from, if any.
func (r inputReader) pathsAt(body *hclsyntax.Body, line int) (argument, input []string) {
	for _, attribute := range body.Attributes {
		if spans(attribute.SrcRange, line) {
			return []string{attribute.Name}, r.firstInput(attribute)
		}
	}
	for _, block := range body.Blocks {
		if !spans(block.Range(), line) {
			continue
		}
		if content := tfexpr.BlockContent(block); content != nil {
			argument, input = r.pathsAt(content, line)
		}
		if elements := r.firstInput(block.Body.Attributes["for_each"]); elements != nil && input == nil {
			input = slices.Concat(elements, argument)
		}
		if block.Type != "_" {
			argument = append([]string{tfexpr.BlockName(block)}, argument...)
		}
	}
	return argument, input
}

func (r inputReader) firstInput(attribute *hclsyntax.Attribute) (path []string) {
	if attribute == nil {
		return nil
	}
	for _, reference := range tfexpr.ReferencesThrough(r.locals, attribute.Expr) {
		if tfexpr.Referenced(reference, "var") != "" {
			return tfexpr.AttributeNames(reference[1:])
		} else if tfexpr.Referenced(reference, "each") == "value" && r.each != nil {
			return slices.Concat(r.each, tfexpr.AttributeNames(reference[2:]))
		}
	}
	return nil
}

// leaf is a value that an example passes, or an object with nothing in it.
type leaf struct{ path, text string }

func exampleLeaves(path string) (leaves []leaf) {
	var add func(path string, value cty.Value)
	add = func(path string, value cty.Value) {
		switch {
		case !value.IsKnown() || value.IsNull():
		case value.Type() == cty.String:
			leaves = append(leaves, leaf{path, value.AsString()})
		case !value.CanIterateElements() || value.LengthInt() == 0:
			leaves = append(leaves, leaf{path: path})
		case value.Type().IsObjectType():
			for name, member := range value.AsValueMap() {
				add(path+"."+name, member)
			}
		default:
			for _, element := range value.AsValueSlice() {
				add(path, element)
			}
		}
	}
	dir, _ := load.Read(path)
	for _, call := range dir.Calls {
		for name, attribute := range call.Attributes {
			if value, diags := attribute.Expr.Value(nil); !diags.HasErrors() && name != "source" {
				add(name, value)
			}
		}
	}
	return leaves
}

var (
	index      = regexp.MustCompile(`\.\d+\b|\[(?:\d+|Value\(.*?\))\]`)
	dottedName = regexp.MustCompile(`\w+(?:\.\w+)*`)
	// subjectName is the path that the old SDK and the framework start a message with.
	subjectName = regexp.MustCompile(`^[^:]*: (?:"([a-z]\w*(?:\.\w+)*)": |(?:Attribute|Block) "?([a-z]\w*(?:\.\w+)+))`)
)

// narrow goes on from the path that the place gave, to the one input below it that the message is about.
func narrow(path, message string, leaves []leaf) string {
	message = index.ReplaceAllString(message, "")
	if match := subjectName.FindStringSubmatch(message); match != nil && path == "" {
		return match[1] + match[2]
	}
	names := dottedName.FindAllString(message, -1)
	isNamed := func(l leaf) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix("."+l.path, "."+name) })
	}
	isQuoted := func(l leaf) bool { return l.text != "" && strings.Contains(message, l.text) }
	isSpelledOut := func(l leaf) bool { return strings.Contains(l.path, ".") && slices.Contains(names, l.path) }
	for _, fits := range []func(leaf) bool{isSpelledOut, func(l leaf) bool { return isNamed(l) && isQuoted(l) }, isNamed, isQuoted} {
		var paths []string
		for _, l := range leaves {
			// An error at a top-level attribute would have had its place.
			if strings.Contains(l.path, ".") && (path == "" || strings.HasPrefix(l.path, path+".")) && fits(l) &&
				!slices.Contains(paths, l.path) {
				paths = append(paths, l.path)
			}
		}
		if slices.Sort(paths); len(paths) > 0 {
			return strings.Join(paths, " or ")
		}
	}
	return path
}
