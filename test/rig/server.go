package rig

import (
	"bytes"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// freePorts returns count different ports of loopback on which nothing listens.
func freePorts(t testing.TB, count int) []string {
	t.Helper()
	ports := make([]string, count)
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// startServer runs a pinned program until the test ends, and returns once ready reports true.
func startServer(t testing.TB, dir string, ready func() bool, program string, args ...string) {
	t.Helper()
	var log bytes.Buffer
	server := Command(dir, nil, Tool(t, program), args...)
	server.Stdout, server.Stderr = &log, &log
	require.NoError(t, server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = server.Process.Kill()
		<-exited
	})
	deadline := time.After(3 * time.Minute)
	for !ready() {
		select {
		case <-exited:
			t.Fatalf("%s stopped before it was ready:\n%s", program, &log)
		case <-deadline:
			t.Fatalf("%s was not ready in three minutes", program)
		case <-time.After(200 * time.Millisecond):
		}
	}
}
