package verify

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/fspath"
	"tfmodgen/internal/schema"
	"tfmodgen/internal/tfcli"
	"tfmodgen/internal/tffiles"
)

// subject is an example, with what must be known of it before it can join a batch.
type subject struct {
	result *Result
	// dirs holds the example's folder and those of all the modules under it.
	dirs        []string
	constraints map[schema.Address][]string
	bytes       int
}

var providerBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"name"}}}}

// inspect reads an example and the modules that it calls. A mock attaches only to a provider
// that the root names, so one that is missed here would be configured for real.
func inspect(result *Result) *subject {
	s := &subject{result: result, constraints: map[schema.Address][]string{}}
	s.read(result.Dir)
	return s
}

func (s *subject) read(path string) {
	path = fspath.Real(path)
	if slices.Contains(s.dirs, path) {
		return
	}
	s.dirs = append(s.dirs, path)
	dir, diags := tffiles.Read(path)
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			s.fail(diag.Subject, diag.Summary+": "+diag.Detail)
		}
	}
	for _, file := range dir.Files {
		s.bytes += len(file.Bytes)
		if content, _, _ := file.Body.PartialContent(providerBlocks); len(content.Blocks) > 0 {
			s.result.Reason = "a mock cannot stand in for its provider block"
		}
	}
	for _, provider := range dir.Providers {
		s.require(provider.Source, provider.Version, provider.Range)
	}
	for _, resource := range dir.Resources {
		s.require(dir.ProviderSource(resource.ProviderName()), "", resource.DefRange)
		if resource.Kind == string(schema.Ephemeral) {
			s.result.Reason = "an ephemeral resource cannot be mocked"
		}
	}
	for _, call := range dir.Calls {
		source, _ := call.Literal("source")
		if _, isSet := call.Attributes["source"]; !isSet && call.File.Override {
			continue
		}
		if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
			s.fail(&call.DefRange, fmt.Sprintf("module %q has no local source, and verify downloads no modules", call.Name))
			continue
		}
		s.read(filepath.Join(path, source))
	}
}

func (s *subject) require(source, constraint string, place hcl.Range) {
	address, err := schema.ParseAddress(source)
	if err != nil {
		s.fail(&place, err.Error())
		return
	}
	known := s.constraints[address]
	if constraint != "" && !slices.Contains(known, constraint) {
		known = append(known, constraint)
	}
	s.constraints[address] = known
}

func (s *subject) fail(place *hcl.Range, message string) {
	problem := Problem{Message: message}
	if place != nil {
		problem.File, problem.Line = place.Filename, place.Start.Line
	}
	s.result.Problems = append(s.result.Problems, problem)
}

// requirements lists the providers for the root of a batch, sorted.
func (s *subject) requirements(versions map[schema.Address]string) (requirements []tfcli.Requirement) {
	byText := func(a, b schema.Address) int { return cmp.Compare(a.String(), b.String()) }
	for _, address := range slices.SortedFunc(maps.Keys(s.constraints), byText) {
		name := address.Name
		for slices.ContainsFunc(requirements, func(r tfcli.Requirement) bool { return r.Name == name }) {
			name += "-other"
		}
		constraint := cmp.Or(versions[address], strings.Join(s.constraints[address], ", "))
		requirements = append(requirements, tfcli.Requirement{Name: name, Source: address.String(), Constraint: constraint})
	}
	return requirements
}
