package rig

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// KillWhen starts cmd, and kills it as soon as isReached. If it ends first, it must end well.
func KillWhen(t *testing.T, cmd *exec.Cmd, isReached func() bool) {
	t.Helper()
	require.NoError(t, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for !isReached() {
		select {
		case err := <-ended:
			require.NoError(t, err)
			return
		case <-time.After(50 * time.Microsecond):
		}
	}
	_ = cmd.Process.Kill() // it may just have ended
	<-ended
}
