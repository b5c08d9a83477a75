package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectLessOften suits the garbage collector to a short run. Writing modules makes much short-lived garbage, and
// each collection scans all that is live. So the heap may grow further between two, up to a limit.
func collectLessOften() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		limitMemory(540 << 20)
	}
}

// limitMemory raises the usual limit after each collection if the live data needs it.
func limitMemory(usual int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(usual, 3*int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*int), limitMemory, usual)
}
