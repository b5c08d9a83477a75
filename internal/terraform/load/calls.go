package load

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfmodgen/internal/terraform/tfexpr"
)

// Source is where a call gets its module. Terraform 1.15 and OpenTofu let it read locals and variables.
type Source struct {
	// Text is the value of the source argument. It is "" if the files do not decide that, or the version.
	Text string
	// Version is the value of the version argument, or "".
	Version string
	// Dir is the module's folder if Text IsLocal, and else "". It may not exist.
	Dir string
	// ReadsVariable is set if Text or Version reads a variable. They are then for what the Caller passes, or in a
	// root for the .tfvars files that Terraform always loads and the defaults. Another run may get another module.
	ReadsVariable bool
	// Range is the source expression, or the block's header if there is none.
	Range hcl.Range
}

var localSource = regexp.MustCompile(`^\.\.?([/\\]|$)`)

// IsLocal reports whether a source is a path that Terraform reads in place. An absolute path is not: it is copied.
func IsLocal(source string) bool { return localSource.MatchString(source) }

// Arguments gives the arguments of one of Calls, with those of override files on top. Do not change the result.
func (d *Dir) Arguments(call *Block) hcl.Attributes { return merged(d.Calls, call) }

// Source works out where one of Calls gets its module.
func (d *Dir) Source(call *Block) Source {
	if call.File.Override {
		call = d.Calls[slices.IndexFunc(d.Calls, func(other *Block) bool { return other.Name == call.Name })]
	}
	arguments := d.Arguments(call)
	if arguments["source"] == nil {
		return Source{Range: call.DefRange}
	}
	source := Source{Range: arguments["source"].Expr.Range()}
	evaluate := func(expr hcl.Expression) (string, bool) {
		if len(expr.Variables()) == 0 {
			return literal(expr)
		}
		for _, reference := range tfexpr.ReferencesThrough(d.scope().locals, expr) {
			source.ReadsVariable = source.ReadsVariable || reference.RootName() == "var"
		}
		return stringOf(d.scope().values.Value(expr))
	}
	text, isKnown := evaluate(arguments["source"].Expr)
	if version := arguments["version"]; version != nil && isKnown && !tfexpr.IsNull(version.Expr) {
		source.Version, isKnown = evaluate(version.Expr)
	}
	if isKnown {
		source.Text = text
	}
	if IsLocal(source.Text) {
		source.Dir = d.resolve(strings.ReplaceAll(text, `\`, "/"))
	}
	return source
}

// resolve keeps the user's name for the folder if it can. Terraform goes from the real one, and .. does not lead
// back through a link.
func (d *Dir) resolve(relative string) string {
	named := join(d.fsys, d.Path, relative)
	if !strings.Contains(relative, "..") {
		return named
	}
	real := join(d.fsys, realPath(d.fsys, d.Path), relative)
	if realPath(d.fsys, named) == realPath(d.fsys, real) {
		return named
	}
	return real
}

type parsedDir struct {
	dir   *Dir
	diags hcl.Diagnostics
}

// Child reads the module of one of Calls, with the call's arguments for the sources in it. It gives nil if the
// source is not local, or leads back to a caller. Below one root, each folder is parsed once.
func (d *Dir) Child(call *Block) (*Dir, hcl.Diagnostics) {
	path := d.Source(call).Dir
	if path == "" {
		return nil, nil
	}
	real := realPath(d.fsys, path)
	for caller := d; caller != nil; caller = caller.Caller {
		if realPath(d.fsys, caller.Path) == real {
			return nil, nil
		}
	}
	if d.parsed == nil {
		d.parsed = map[string]parsedDir{}
	}
	if d.parsed[real].dir == nil {
		dir, diags := ReadFS(d.fsys, path)
		d.parsed[real] = parsedDir{dir, diags}
	}
	child := *d.parsed[real].dir
	child.Caller, child.Call, child.parsed = d, call, d.parsed
	return &child, d.parsed[real].diags
}

// Tree lists the module and the local modules below it, callers first, with the errors of those below it.
// A folder comes once, unless a variable decides a source in or below it: then it comes for each call.
func (d *Dir) Tree() (all []*Dir, diags hcl.Diagnostics) {
	isSame := map[string]bool{} // by real path: whether the tree below is the same for every caller
	var enter func(dir *Dir) bool
	enter = func(dir *Dir) bool {
		all = append(all, dir)
		same := true
		for _, call := range dir.Calls {
			same = same && !dir.Source(call).ReadsVariable
			child, childDiags := dir.Child(call)
			if child == nil {
				continue
			}
			real := realPath(d.fsys, child.Path)
			if _, isSeen := isSame[real]; !isSeen {
				diags = append(diags, childDiags...)
			}
			if !isSame[real] {
				isSame[real] = len(all) > mostModules || enter(child)
			}
			same = same && isSame[real]
		}
		return same
	}
	enter(d)
	if len(all) > mostModules {
		diags = append(diags, &hcl.Diagnostic{
			Severity: hcl.DiagError, Summary: "Too many module calls",
			Detail: "The modules below " + d.Path + " have more calls with variable sources than can be followed.",
		})
	}
	return all, diags
}

// mostModules stops a tree in which each module calls the next twice.
const mostModules = 20_000

// constants holds what Terraform knows of a module before it has loaded the modules below it.
type constants struct {
	locals map[string]hcl.Expression
	values *tfexpr.Scope
}

func (d *Dir) scope() *constants {
	if d.constants == nil {
		locals := d.LocalExprs()
		d.constants = &constants{locals, tfexpr.NewScope(tfexpr.NewEvaluator(context.Background()), locals, d.constant)}
	}
	return d.constants
}

// LocalExprs gives the expression of each local by its name. An override file has the last word.
func (d *Dir) LocalExprs() map[string]hcl.Expression {
	exprs := make(map[string]hcl.Expression, len(d.Locals))
	for _, local := range d.Locals {
		exprs[local.Name] = local.Expr
	}
	return exprs
}

// SourceVariables names the variables that the sources and versions of the module's own calls read.
func (d *Dir) SourceVariables() (names []string) {
	for _, call := range d.Calls {
		for _, argument := range []*hcl.Attribute{call.Attributes["source"], call.Attributes["version"]} {
			if argument == nil || len(argument.Expr.Variables()) == 0 {
				continue
			}
			for _, reference := range tfexpr.ReferencesThrough(d.LocalExprs(), argument.Expr) {
				if name := tfexpr.Referenced(reference, "var"); name != "" {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func (d *Dir) constant(name string) cty.Value {
	variable, diags := d.Variable(name)
	if variable == nil || diags.HasErrors() {
		return cty.DynamicVal
	}
	given := cty.NilVal
	if d.Caller != nil {
		if argument := d.Caller.Arguments(d.Call)[name]; argument != nil {
			given = d.Caller.scope().values.Value(argument.Expr)
		}
		return variable.Value(given)
	}
	for _, fileName := range d.AutoVarFiles() {
		file, _ := d.ReadFile(fileName)
		if file == nil {
			return cty.DynamicVal
		}
		if assignment := Attributes(file.Body)[name]; assignment != nil {
			given, _ = assignment.Expr.Value(nil)
		}
	}
	return variable.Value(given)
}

// AutoVarFiles names the .tfvars files that Terraform loads without being told to. A later one overrides an earlier.
func (d *Dir) AutoVarFiles() []string {
	var first, then []string
	for _, name := range d.Names {
		if strings.TrimSuffix(name, ".json") == "terraform.tfvars" {
			first = append(first, name)
		} else if IsAutoVarFile(name) {
			then = append(then, name)
		}
	}
	return append(first, then...)
}

// IsAutoVarFile reports whether Terraform loads a file of this name in a root without being told to.
func IsAutoVarFile(name string) bool {
	stem := strings.TrimSuffix(name, ".json")
	return stem == "terraform.tfvars" || strings.HasSuffix(stem, ".auto.tfvars")
}
