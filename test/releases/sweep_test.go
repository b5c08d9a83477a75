//go:build sweep

package releases

import "testing"

func TestSweepRandomEdits(t *testing.T) { runBatches(t, 25, 20) }
