package adopt

import (
	"fmt"
	"slices"
	"strings"

	"tfmodgen/internal/config"
	"tfmodgen/internal/refs"
	"tfmodgen/internal/suggest"
	"tfmodgen/internal/tffiles"
)

// Select lists the managed resources whose address matches a glob, or all of them if there is no glob.
func (d *Directory) Select(globs []config.Glob) ([]*tffiles.Resource, error) {
	var selected []*tffiles.Resource
	var addresses []string
	for _, resource := range d.Resources {
		if address := resource.Address(); resource.Kind == "resource" && d.ResourceAt[address] == resource {
			addresses = append(addresses, address)
			if len(globs) == 0 || config.AnyMatches(globs, address) {
				selected = append(selected, resource)
			}
		}
	}
	for _, glob := range globs {
		// A second run finds the resource only as the start of a move.
		wasAdopted := func(m refs.Moved) bool { return glob.Matches(m.From.Address) }
		if slices.ContainsFunc(addresses, glob.Matches) || slices.ContainsFunc(d.Moved, wasAdopted) || d.onlyCallsMatch(glob) {
			continue
		}
		advice := suggest.Sentence(glob.Pattern, addresses)
		if !strings.Contains(glob.Pattern, ".") || advice == "" {
			advice = " A glob is matched against TYPE.NAME, as in 'aws_s3_bucket.*'."
		}
		return nil, fmt.Errorf("no resource in %q matches %q.%s", d.Path, glob.Pattern, advice)
	}
	return selected, nil
}

// onlyCallsMatch recognises an adopted resource that had no instance, and so left no moved block.
func (d *Directory) onlyCallsMatch(glob config.Glob) bool {
	return slices.ContainsFunc(d.Calls, func(call *tffiles.Block) bool {
		source, _ := call.Literal("source")
		_, typeName, isWrapper := strings.Cut(source, "/r/")
		return isWrapper && glob.Matches(typeName+"."+call.Name)
	})
}
