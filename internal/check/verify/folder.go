package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/addrs"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// folderSummary is what verify must know of one module's folder before it runs it. The cache stores it.
type folderSummary struct {
	// Providers holds the constraints on each provider, by address.
	Providers map[string][]string `json:"providers"`
	Calls     []localCall         `json:"calls,omitempty"`
	// Optional holds the addresses of the managed resources and calls that can have no instance.
	Optional []string `json:"optional,omitempty"`
	// Manages is set if it has a managed resource.
	Manages     bool     `json:"manages,omitempty"`
	OpenOutputs []string `json:"open_outputs,omitempty"`
	HasVarFiles bool     `json:"has_var_files,omitempty"`
	// Reason says why it cannot be planned with mocks.
	Reason string `json:"reason,omitempty"`
	// ReadsOutside is set if its plan may depend on other files than its configuration, or on the time.
	ReadsOutside bool `json:"reads_outside,omitempty"`
	// Mocks holds the mock_resource and mock_data blocks of its *.tfmock.hcl files.
	Mocks     string `json:"mocks,omitempty"`
	Resources int    `json:"resources"`
	Bytes     int    `json:"bytes"`
	problems  []Problem
}

type localCall struct {
	// Block is module.NAME.
	Block  string `json:"block"`
	Source string `json:"source"`
}

// readFolder must find every provider. A mock attaches only to one that the root names, and any other would be
// configured for real.
func readFolder(path string) *folderSummary {
	f := &folderSummary{Providers: map[string][]string{}}
	dir, diags := load.Read(path)
	f.Resources = len(dir.Resources)
	f.OpenOutputs = openOutputs(dir)
	f.HasVarFiles = len(dir.AutoVarFiles()) > 0
	diags = append(diags, f.readMocks(dir)...)
	f.problems = append(f.problems, problemsIn(diags)...)
	for _, file := range dir.Files {
		f.Bytes, f.ReadsOutside = f.Bytes+len(file.Bytes), f.ReadsOutside || readsOutside(file)
	}
	if len(dir.BlocksOf("provider", "name")) > 0 {
		f.Reason = "a mock cannot stand in for its provider block"
	}
	for _, provider := range dir.Providers {
		f.require(provider.Source, provider.Version, provider.Range)
	}
	for _, resource := range dir.Resources {
		f.require(dir.ProviderSource(resource.ProviderName()), "", resource.DefRange)
		if resource.Kind == string(schema.Ephemeral) {
			f.Reason = "an ephemeral resource cannot be mocked"
		}
		if resource.Kind == string(schema.Resource) {
			f.Manages = true
			f.noteOptional(&resource.Block, resource.Address())
		}
	}
	for _, call := range dir.Calls {
		switch source := dir.Source(call); {
		case call.File.Override:
		case source.ReadsVariable:
			// The summary is cached by the folder's own text, which does not decide a variable.
			f.Reason = fmt.Sprintf("a variable decides the source of module %q", call.Name)
		case source.Dir != "":
			f.Calls = append(f.Calls, localCall{addrs.CallBlock(call.Name), source.Text})
			f.noteOptional(call, addrs.CallBlock(call.Name))
		default:
			f.fail(
				&call.DefRange,
				fmt.Sprintf("module %q has no local source, and verify downloads no modules", call.Name),
			)
		}
	}
	return f
}

// noteOptional passes over a block that only one of the two programs reads.
func (f *folderSummary) noteOptional(block *load.Block, address string) {
	if block.Repetition() != nil && !block.File.IsTofu() && !block.File.Shadowed &&
		!slices.Contains(f.Optional, address) {
		f.Optional = append(f.Optional, address)
	}
}

func isMockFile(name string) bool { return strings.HasSuffix(name, ".tfmock.hcl") }

func (f *folderSummary) readMocks(dir *load.Dir) (all hcl.Diagnostics) {
	for _, name := range dir.Names {
		if !isMockFile(name) {
			continue
		}
		file, diags := dir.ReadFile(name)
		if all = append(all, diags...); file == nil {
			continue
		}
		for _, block := range file.Syntax.Blocks {
			if block.Type == "mock_resource" || block.Type == "mock_data" {
				f.Mocks += tfexpr.Text(file.Bytes, block.Range()) + "\n"
			} else {
				f.fail(&block.TypeRange, "verify takes only mock_resource and mock_data blocks from this file")
			}
		}
	}
	return all
}

func problemsIn(diags hcl.Diagnostics) (problems []Problem) {
	for _, diag := range diags {
		if diag.Severity == hcl.DiagError {
			problems = append(problems, problemAt(diag.Subject, diag.Summary+": "+diag.Detail))
		}
	}
	return problems
}

func (f *folderSummary) require(source, constraint string, place hcl.Range) {
	address, err := addrs.ParseProvider(source)
	if err != nil {
		f.fail(&place, err.Error())
		return
	}
	f.Providers[address.String()] = append(f.Providers[address.String()], constraint)
}

func (f *folderSummary) fail(place *hcl.Range, message string) {
	f.problems = append(f.problems, problemAt(place, message))
}

func problemAt(place *hcl.Range, message string) Problem {
	problem := Problem{Message: message}
	if place != nil {
		problem.File, problem.Line = place.Filename, place.Start.Line
	}
	return problem
}

// outsideCall matches file, templatefile, filebase64 and their like, and plantimestamp.
var outsideCall = regexp.MustCompile(`(?:file\w*|plantimestamp)\s*\(`)

func readsOutside(file *load.File) bool {
	if file.Syntax == nil {
		return outsideCall.Match(file.Bytes) // in JSON, calls are inside strings
	}
	return tfexpr.CallsFunction(file.Syntax, tfexpr.ReadsFile|tfexpr.ReadsClock)
}
