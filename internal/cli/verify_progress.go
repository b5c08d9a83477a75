package cli

import (
	"bytes"
	"fmt"
	"io"
	"time"
)

const logInterval = 10 * time.Second

// newLoggedProgress is for work that takes minutes. Off a terminal, as in a CI log, it prints the status now and then.
func (a *app) newLoggedProgress() *progress {
	if isTerminal(a.stderr) {
		return a.newProgress()
	}
	return &progress{terminal: &statusLog{log: a.stderr, last: time.Now()}}
}

// statusLog turns the redrawn status line into occasional plain lines.
type statusLog struct {
	log  io.Writer
	last time.Time
}

func (s *statusLog) Write(drawn []byte) (int, error) {
	if text := bytes.TrimPrefix(drawn, []byte("\r\x1b[K")); len(text) > 0 && time.Since(s.last) >= logInterval {
		s.last = time.Now()
		_, _ = fmt.Fprintf(s.log, "%s\n", text)
	}
	return len(drawn), nil
}
