package adopt

import (
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/base/suggest"
	"tfmodgen/internal/config"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/refs"
)

// Selected holds the resources of one module that are to be adopted.
type Selected struct {
	Module    *refs.Module
	Resources []*load.Resource
	// FreedNames holds the names of calls that these resources come out of. A primary of such a name keeps it for
	// its call, although moves and states still name the old one.
	FreedNames []string
}

// Select lists the managed resources whose TYPE.NAME matches a glob, or all if there is none, less those that are
// excluded. It leaves out a module with none.
func Select(tree *refs.Tree, globs, exclude []config.Glob) (selected []Selected, err error) {
	var addresses []string
	for _, m := range tree.Modules {
		selection := Selected{Module: m}
		for _, resource := range m.Resources {
			if address := resource.Address(); resource.Kind == "resource" && m.ResourceAt[address] == resource {
				addresses = append(addresses, address)
				if (len(globs) == 0 || config.AnyMatches(globs, address)) && !config.AnyMatches(exclude, address) {
					selection.Resources = append(selection.Resources, resource)
				}
			}
		}
		for _, block := range m.BlocksOf("import") {
			if to := load.Attributes(block.Body)["to"]; to != nil {
				addresses = append(addresses, addrs.OfExpr(to.Expr, block.File.Bytes).First().Block)
			}
		}
		if len(selection.Resources) > 0 {
			selected = append(selected, selection)
		}
	}
	if err := checkGlobs(tree, globs, addresses); err != nil {
		return nil, err
	}
	if err := checkGlobs(tree, exclude, addresses); err != nil {
		return nil, fmt.Errorf("--exclude: %w", err)
	}
	return selected, nil
}

func checkGlobs(tree *refs.Tree, globs []config.Glob, addresses []string) error {
	for _, glob := range globs {
		isDone := func(m *refs.Module) bool { return wasAdopted(m, glob) }
		if slices.ContainsFunc(addresses, glob.Matches) || slices.ContainsFunc(tree.Modules, isDone) {
			continue
		}
		advice := suggest.Sentence(glob.Pattern, addresses)
		if !strings.Contains(glob.Pattern, ".") || strings.HasPrefix(glob.Pattern, "module.") || advice == "" {
			advice = " A glob is matched against TYPE.NAME, as in 'aws_s3_bucket.*'."
		}
		if len(tree.NotEntered) > 0 {
			advice += " Add --recursive to look in child modules."
		}
		return fmt.Errorf("no resource in %q matches %q.%s", tree.Modules[0].Path, glob.Pattern, advice)
	}
	return nil
}

// wasAdopted recognises the work of an earlier run: a move, or only a call if the resource had no instance.
func wasAdopted(m *refs.Module, glob config.Glob) bool {
	return slices.ContainsFunc(m.Moved, func(moved refs.Moved) bool { return glob.Matches(moved.From.First().Block) }) ||
		slices.ContainsFunc(m.Calls, func(call *load.Block) bool {
			source, _ := call.Literal("source")
			_, typeName, isWrapper := strings.Cut(source, "/r/")
			return isWrapper && glob.Matches(typeName+"."+call.Name)
		})
}
