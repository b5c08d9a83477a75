package engine

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

// collectLessOften suits the garbage collector to writing modules. hclwrite makes gigabytes of short-lived garbage, and each
// collection scans the whole model. So the heap may grow further between two, up to a limit that a larger model raises.
func collectLessOften() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const usualLimit = 540 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(max(usualLimit, 3*int64(live[0].Value.Uint64())))
}
