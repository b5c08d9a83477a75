// Package bench measures `tfmodgen gen` against the time that Terraform takes to print the same schema.
package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tfmodgen/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// measure runs a fresh command in each round, and reports the median time and the highest peak of memory.
// It also reports the mean processor time outside the kernel, which the disk does not sway.
func measure(b *testing.B, command func() *exec.Cmd) time.Duration {
	var times []time.Duration
	var userTime time.Duration
	var peakKiB int64
	for b.Loop() {
		cmd := command()
		// Otherwise the disk is still busy with the round before.
		syscall.Sync()
		start := time.Now()
		require.NoError(b, cmd.Run())
		times = append(times, time.Since(start))
		userTime += cmd.ProcessState.UserTime()
		peakKiB = max(peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	slices.Sort(times)
	median := times[len(times)/2]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median.Seconds(), "s")
	b.ReportMetric(userTime.Seconds()/float64(len(times)), "user-s")
	b.ReportMetric(float64(peakKiB)/1024, "peak-MB")
	return median
}

func gen(b *testing.B, dump, out string, args ...string) *exec.Cmd {
	return rig.Command(out, nil, rig.Build(b, "./cmd/tfmodgen"), append([]string{"gen", "--schema", dump, "--provider-version", "1.0.0"}, args...)...)
}

func BenchmarkAWS(b *testing.B) {
	printSchema, dump := rig.SchemaPrinter(b, "aws", "6.46.0"), rig.Dump(b, "aws", "6.46.0")
	var baseline time.Duration
	b.Run("baseline", func(b *testing.B) { baseline = measure(b, printSchema) })
	compare := func(name string, command func() *exec.Cmd) {
		b.Run(name, func(b *testing.B) { b.ReportMetric(measure(b, command).Seconds()/baseline.Seconds(), "of-baseline") })
	}
	var library string
	compare("one", func() *exec.Cmd { return gen(b, dump, b.TempDir(), "--kind", "resource", "aws_db_instance") })
	compare("all", func() *exec.Cmd {
		library = b.TempDir()
		return gen(b, dump, library)
	})
	compare("unchanged", func() *exec.Cmd { return gen(b, dump, library) })
}

func BenchmarkTenTimesTheTypes(b *testing.B) {
	dump := rig.Dump(b, "azurerm", "4.74.0")
	var once time.Duration
	b.Run("once", func(b *testing.B) { once = measure(b, func() *exec.Cmd { return gen(b, dump, b.TempDir()) }) })
	larger := multiplyTypes(b, dump, 10)
	b.Run("tenfold", func(b *testing.B) {
		b.ReportMetric(measure(b, func() *exec.Cmd { return gen(b, larger, b.TempDir()) }).Seconds()/once.Seconds(), "times")
	})
}

func multiplyTypes(b *testing.B, dump string, factor int) string {
	text, err := os.ReadFile(dump)
	require.NoError(b, err)
	var schemas struct {
		FormatVersion string                                           `json:"format_version"`
		Providers     map[string]map[string]map[string]json.RawMessage `json:"provider_schemas"`
	}
	require.NoError(b, json.Unmarshal(text, &schemas))
	for _, provider := range schemas.Providers {
		for _, kind := range []string{"resource_schemas", "data_source_schemas", "ephemeral_resource_schemas"} {
			copies := map[string]json.RawMessage{}
			for name, schema := range provider[kind] {
				for i := range factor {
					copies[fmt.Sprintf("%s_%d", name, i)] = schema
				}
			}
			provider[kind] = copies
		}
	}
	text, err = json.Marshal(schemas)
	require.NoError(b, err)
	dir := b.TempDir()
	rig.Write(b, dir, map[string]string{"dump.json": string(text)})
	return filepath.Join(dir, "dump.json")
}
