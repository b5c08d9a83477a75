package needed

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// The outline of a string expression is its text, with one of these characters for each part that is not literal.
const (
	moduleDir = "\x01" // path.module
	rootDir   = "\x02" // path.root or path.cwd
	computed  = "\x03" // any other value
)

// longestOutline is longer than any path. It bounds the outlines of locals that each repeat the one before.
const longestOutline = 4096

// mention is a path that the code names.
type mention struct {
	// outline is relative to the module's folder, or to the root module's if it starts with rootDir.
	outline string
	// pattern is the second argument of a fileset, if that is literal.
	pattern string
	place   hcl.Range
	// isRead is set if a function reads the file, as opposed to a provider or a command.
	isRead bool
}

// pathFinder collects the paths that the code of one module names.
type pathFinder struct {
	locals   map[string]hclsyntax.Expression
	outlines map[string]string // of the locals, once worked out
	mentions []mention
	// readsAnyPath is set if a function reads a path whose start is computed.
	readsAnyPath bool
}

func (f *pathFinder) body(body *hclsyntax.Body, blockType string) {
	for name, attribute := range body.Attributes {
		switch {
		case blockType == "module" && name == "source":
			// The folder of a child is a module, and not a heap of files to take whole.
		case blockType == "locals":
			// A local that holds a folder is judged where it is used, since a file name may be added there.
			f.parts(attribute.Expr)
		default:
			f.expression(attribute.Expr)
		}
	}
	for _, block := range body.Blocks {
		f.body(block.Body, block.Type)
	}
}

// expression notes the paths in a whole expression.
func (f *pathFinder) expression(expr hclsyntax.Expression) {
	outline := f.outline(expr)
	if strings.HasPrefix(outline, "./") {
		outline = rootDir + "/" + outline
	}
	for i, char := range outline {
		if start := string(char); start == moduleDir || start == rootDir {
			f.add(outline[i:], mention{place: expr.Range()})
		}
	}
	f.parts(expr)
}

// add notes a path. Text after it may be the rest of a command line, so both readings count.
func (f *pathFinder) add(outline string, m mention) {
	if end := strings.IndexAny(outline[1:], " \t\r\n\"';&|<>),"+moduleDir+rootDir); end >= 0 {
		if m.outline = outline; !strings.ContainsAny(outline[1:], computed+moduleDir+rootDir) {
			f.mentions = append(f.mentions, m)
		}
		outline = outline[:end+1]
	}
	m.outline = strings.ReplaceAll(outline, "*", computed)
	f.mentions = append(f.mentions, m)
}

// parts notes the paths in those parts of an expression that its outline does not show.
func (f *pathFinder) parts(expr hclsyntax.Expression) {
	if joined := joinedParts(expr); joined != nil {
		for _, part := range joined {
			f.parts(part)
		}
		return
	}
	operands := operandsOf(expr)
	switch expr := expr.(type) {
	case *hclsyntax.BinaryOpExpr:
		// Comparing a path does not use its files.
		f.parts(expr.LHS)
		f.parts(expr.RHS)
		return
	case *hclsyntax.FunctionCallExpr:
		name := tfexpr.FunctionName(expr)
		readsFile := len(operands) > 0 && tfexpr.FunctionIs(name, tfexpr.ReadsFile)
		if readsFile {
			f.read(expr)
		}
		if readsFile || len(operands) > 0 && name == "basename" {
			f.parts(operands[0])
			operands = operands[1:]
		}
	}
	for _, operand := range operands {
		f.expression(operand)
	}
}

// read notes the path that a file function is given.
func (f *pathFinder) read(call *hclsyntax.FunctionCallExpr) {
	m := mention{outline: f.outline(call.Args[0]), place: call.Range(), isRead: true}
	if tfexpr.FunctionName(call) == "fileset" && len(call.Args) == 2 {
		pattern := f.outline(call.Args[1])
		if strings.Contains(pattern, computed) {
			m.outline += "/" + pattern
		} else {
			m.pattern = pattern
		}
	}
	switch {
	case m.outline == "" || strings.ContainsAny(m.outline[:1], "/~"):
		return
	case strings.HasPrefix(m.outline, computed):
		f.readsAnyPath = true
		return
	case !strings.HasPrefix(m.outline, moduleDir) && !strings.HasPrefix(m.outline, rootDir):
		m.outline = rootDir + "/" + m.outline
	}
	f.mentions = append(f.mentions, m)
}

func (f *pathFinder) outline(expr hclsyntax.Expression) string {
	if joined := joinedParts(expr); joined != nil {
		var outline strings.Builder
		for _, part := range joined {
			outline.WriteString(f.outline(part))
		}
		return outline.String()
	}
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.Type() == cty.String {
			return expr.Val.AsString()
		}
	case *hclsyntax.ScopeTraversalExpr:
		if name := tfexpr.Referenced(expr.Traversal, "path"); name == "module" {
			return moduleDir
		} else if name != "" {
			return rootDir
		}
		if name := tfexpr.Referenced(expr.Traversal, "local"); f.locals[name] != nil && len(expr.Traversal) == 2 {
			return f.local(name)
		}
	}
	return computed
}

func (f *pathFinder) local(name string) string {
	if _, isKnown := f.outlines[name]; !isKnown {
		f.outlines[name] = computed // in case it reads itself
		outline := f.outline(f.locals[name])
		if len(outline) > longestOutline {
			f.expression(f.locals[name])
			outline = computed
		}
		f.outlines[name] = outline
	}
	return f.outlines[name]
}

var formatVerb = regexp.MustCompile(`%[sv]`)

// joinedParts lists the strings that an expression joins, in order. It is nil for any other expression.
func joinedParts(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		return expr.Parts
	case *hclsyntax.TemplateWrapExpr:
		return []hclsyntax.Expression{expr.Wrapped}
	case *hclsyntax.ParenthesesExpr:
		return []hclsyntax.Expression{expr.Expression}
	case *hclsyntax.FunctionCallExpr:
		return joinedArguments(expr)
	}
	return nil
}

func joinedArguments(call *hclsyntax.FunctionCallExpr) (parts []hclsyntax.Expression) {
	if len(call.Args) == 0 || call.ExpandFinal {
		return nil
	}
	first, rest := call.Args[0], call.Args[1:]
	switch tfexpr.FunctionName(call) {
	case "abspath", "pathexpand":
		return call.Args
	case "format":
		texts := formatVerb.Split(tfexpr.String(first), -1)
		if len(texts) != len(call.Args) || len(rest) == 0 {
			return nil
		}
		for i, text := range texts {
			parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)})
			parts = append(parts, rest[i:min(i+1, len(rest))]...)
		}
	case "join":
		if list, isList := call.Args[len(rest)].(*hclsyntax.TupleConsExpr); isList && len(list.Exprs) > 0 {
			for _, element := range list.Exprs {
				parts = append(parts, first, element)
			}
			return parts[1:]
		}
	}
	return parts
}

// operandsOf lists the expressions directly inside another.
func operandsOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	var walker operandWalker
	_ = hclsyntax.Walk(expr, &walker)
	return walker.operands
}

// operandWalker keeps the outermost expressions below the one that it starts at.
type operandWalker struct {
	operands []hclsyntax.Expression
	depth    int
}

func (w *operandWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	if scope, isScope := node.(hclsyntax.ChildScope); isScope {
		node = scope.Expr
	}
	if expr, isExpr := node.(hclsyntax.Expression); isExpr && w.depth == 1 {
		w.operands = append(w.operands, expr)
	}
	w.depth++
	return nil
}

func (w *operandWalker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.depth--
	return nil
}
