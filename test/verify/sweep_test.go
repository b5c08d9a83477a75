//go:build sweep

package verify

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestLearnedShare learns whole providers from nothing, and counts the examples that verify then plans.
func TestLearnedShare(t *testing.T) {
	for _, target := range []struct {
		name, version string
		percent       float64
	}{{"kubernetes", "3.1.0", 100}, {"google", "7.33.0", 99}, {"aws", "6.46.0", 95}, {"azurerm", "4.74.0", 90}, {"github", "5.45.0", 95}} {
		t.Run(target.name, func(t *testing.T) {
			p, start := newProject(t), time.Now()
			p.Tfmodgen("gen", "--learn", "--provider", "hashicorp/"+target.name+"@"+target.version).OK(t)
			t.Logf("learned in %s; the hints are %d kB", time.Since(start).Round(time.Second), len(p.Read("modules/"+target.name+"/tfmodgen-hints.json"))/1000)
			planned, total := map[string]int{}, map[string]int{}
			for _, example := range p.verify().Examples {
				kind := strings.Split(example.Module, "/")[1]
				if total[kind]++; example.Status == "planned" {
					planned[kind]++
				} else if example.Status == "failed" {
					t.Logf("%s: %.160s", example.Module, example.Problems[0].Message)
				}
			}
			share := func(kind string) float64 { return 100 * float64(planned[kind]) / float64(total[kind]) }
			t.Logf("resources %d/%d (%.1f%%), data sources %d/%d (%.1f%%)", planned["r"], total["r"], share("r"), planned["d"], total["d"], share("d"))
			assert.GreaterOrEqual(t, share("r"), target.percent)
		})
	}
}

// BenchmarkVerifyAWS compares verify on all aws resources with verify on one. The examples
// are not learned, so many fail, which costs no less than to pass.
func BenchmarkVerifyAWS(b *testing.B) {
	p := newProject(b)
	p.Tfmodgen("gen", "--provider", "hashicorp/aws@6.46.0", "--kind", "resource").OK(b)
	timed := func(dir string) float64 {
		start := time.Now()
		require.Positive(b, p.verify(dir, "--no-cache").Planned)
		return time.Since(start).Seconds()
	}
	var one, all float64
	for b.Loop() {
		one += timed("modules/aws/r/aws_s3_bucket")
		all += timed("modules")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one/float64(b.N), "one-s")
	b.ReportMetric(all/float64(b.N), "all-s")
	b.ReportMetric(all/one, "ratio")
}

// BenchmarkVerifyAfterOneChange compares verify on a library of all aws modules that pass, after
// one has changed, with verify on that one alone. Those that fail would run every time.
func BenchmarkVerifyAfterOneChange(b *testing.B) {
	const changed = "modules/aws/r/aws_s3_bucket"
	p := newProject(b)
	p.Tfmodgen("gen", "--provider", "hashicorp/aws@6.46.0").OK(b)
	first := p.verify()
	for _, example := range first.Examples {
		if example.Status == "failed" {
			require.NoError(b, os.RemoveAll(filepath.Join(p.Dir, "modules", example.Module)))
		}
	}
	passing := first.Planned + first.Validated
	var one, all time.Duration
	for b.Loop() {
		p.WriteAll(map[string]string{changed + "/main.tf": p.Read(changed+"/main.tf") + "# changed\n"})
		start := time.Now()
		require.Equal(b, 1, p.verify(changed, "--no-cache").Planned)
		one, start = one+time.Since(start), time.Now()
		require.Equal(b, passing-1, p.verify().Cached)
		all += time.Since(start)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(passing), "modules")
	b.ReportMetric(one.Seconds()/float64(b.N), "one-s")
	b.ReportMetric(all.Seconds()/float64(b.N), "all-s")
	b.ReportMetric(all.Seconds()/one.Seconds(), "ratio")
}
