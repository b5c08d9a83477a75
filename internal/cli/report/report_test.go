package report

import (
	"encoding/xml"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tfmodgen/internal/check/verify"
	"tfmodgen/internal/refactor"
	"tfmodgen/internal/refactor/prove"
)

func capture(run func(Printer)) (stdout, stderr string) {
	var out, messages strings.Builder
	run(Printer{Stdout: &out, Stderr: &messages})
	return out.String(), messages.String()
}

func TestLastLineClaimsOnlyWhatWasChecked(t *testing.T) {
	const next = " Next, run terraform init and terraform plan."
	for name, test := range map[string]struct {
		proof prove.Outcome
		want  string
	}{
		"planned": {prove.Outcome{Method: prove.Plan}, "Proved: the plans before and after differ only in moves."},
		"with imports": {
			prove.Outcome{Method: prove.Plan, Imports: 2},
			"Proved: the plans before and after differ only in moves and 2 imports.",
		},
		"in one workspace of two": {
			prove.Outcome{Method: prove.Plan, NotPlanned: []string{"the workspace prod"}},
			"Proved: the plans before and after differ only in moves. Not planned: the workspace prod.",
		},
		"with allowed changes": {
			prove.Outcome{Method: prove.Plan, Allowed: []string{"update a.b"}},
			"The plans before and after differ only in these allowed changes:\n  update a.b\n" +
				"None of them destroys or replaces anything.",
		},
		"with plans that never agree": {
			prove.Outcome{Method: prove.Plan, Remaining: []string{"output now"}},
			"Nothing was changed, because two plans differ even with everything put back:\n  output now",
		},
		"validated": {prove.Outcome{Method: prove.Validate}, "The code is valid, but no plan was run." + next},
		"not initialised": {
			prove.Outcome{Method: prove.None, Unchecked: []string{"live is not initialised"}},
			"Not validated, and no plan was run: live is not initialised." + next,
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, said := capture(func(p Printer) { p.sayProof(test.proof) })
			assert.Equal(t, test.want+"\n", said)
		})
	}
}

func TestRewriteReport(t *testing.T) {
	const (
		stays = "main.tf:3: a.b stays (plan): it would be replaced\n"
		left  = "Left 1: 1 plan.\n"
	)
	for name, test := range map[string]struct {
		write          bool
		done           int
		stdout, stderr string
	}{
		"a preview shows the diff": {
			done: 2, stdout: "the diff\n", stderr: stays + "Would adopt 2 of 3 resources: --write writes 1 file.\n" + left,
		},
		"a write ends with its proof": {
			write: true, done: 2, stderr: stays + "Adopted 2 of 3 resources: wrote 1 file.\n" + left + "No plan was run.\n",
		},
		"nothing written needs no proof": {write: true, stderr: stays + "Nothing to adopt.\n" + left},
	} {
		t.Run(name, func(t *testing.T) {
			shared, err := newRewriteReport(refactor.Options{Write: test.write}, refactor.Outcome{}, nil)
			require.NoError(t, err)
			shared.Files, shared.Diff = []string{"main.tf"}, "the diff\n"
			place := hcl.Range{Filename: "main.tf", Start: hcl.Pos{Line: 3}}
			shared.leave("a.b", refactor.Refusal{Reason: "plan", Place: place, Detail: "it would be replaced"})
			words := tally{verb: "adopt", past: "Adopted", noun: "resource", done: test.done}
			stdout, stderr := capture(func(p Printer) { require.NoError(t, printRewrite(p, shared, shared, words, false)) })
			assert.Equal(t, test.stdout, stdout)
			assert.Equal(t, test.stderr, stderr)
		})
	}
}

func TestReasonsComeLargestFirst(t *testing.T) {
	assert.Equal(t, "3 plan, 1 cycle, 1 file", byReason(map[refactor.Reason]int{"file": 1, "plan": 3, "cycle": 1}))
}

func TestExcerpt(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for name, test := range map[string]struct {
		line   string
		column int
		want   string
	}{
		"short, from Windows": {"a = 1\r", 1, "a = 1"},
		"long":                {x(500) + "here" + x(500), 500, "…" + x(200) + "here" + x(196) + "…"},
		"column past the end": {x(500), 900, "…" + x(200) + "…"},
		"cut inside a letter": {x(199) + "é" + x(500), 0, "…" + x(199) + "…"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, excerpt(test.line, test.column)) })
	}
}

func TestAnnotationStaysOneCommand(t *testing.T) {
	workspace := t.TempDir()
	t.Setenv("GITHUB_WORKSPACE", workspace)
	finding := lintFinding{
		Severity: "error", File: filepath.Join(workspace, "live", "a,b.tf"), Line: 1, EndLine: 2, Column: 3, EndColumn: 4,
		Summary: "Key: unknown", Detail: "100%\n::stop-commands::x",
	}
	assert.Equal(t, "::error file=live/a%2Cb.tf,line=1,endLine=2,col=3,endColumn=4,title=Key%3A unknown::"+
		"100%25%0A::stop-commands::x", finding.annotation())
}

func TestJUnit(t *testing.T) {
	example := verify.Example{Module: "app", Name: "basic"}
	for name, test := range map[string]struct {
		result   verify.Result
		failures int
		want     junitCase
	}{
		"planned": {result: verify.Result{Status: verify.Planned}},
		"validated before": {
			result: verify.Result{Status: verify.Validated, Reason: "it is ephemeral", Cached: true},
			want: junitCase{
				Output: "Cached: it passed before, and was not run again. Validated, not planned: it is ephemeral.",
			},
		},
		"failed": {
			result: verify.Result{
				Status: verify.Failed, Problems: []verify.Problem{{Input: "name", Message: "<empty>"}, {Message: "a & b"}},
			},
			failures: 1,
			want:     junitCase{Failure: &junitFailure{Message: "name: <empty>", Text: "name: <empty>\na & b"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.result.Example = example
			text, err := JUnit([]verify.Result{test.result})
			require.NoError(t, err)
			var read junitSuites
			require.NoError(t, xml.Unmarshal(text, &read))
			test.want.Module, test.want.Name = "app", "app/examples/basic"
			assert.Equal(t, []junitCase{test.want}, read.Suite.Cases)
			assert.Equal(t, test.failures, read.Failures)
		})
	}
}
