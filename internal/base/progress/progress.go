// Package progress shows how far a command has come.
package progress

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	redrawInterval = 100 * time.Millisecond
	logInterval    = 10 * time.Second
)

// Line is one status line that is redrawn in place. Off a terminal it prints nothing.
// It is safe for concurrent use.
type Line struct {
	mu       sync.Mutex
	terminal io.Writer
	log      io.Writer // nil on a terminal
	drawn    time.Time
}

// New returns a line that is drawn on w.
func New(w io.Writer) *Line {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &Line{terminal: w}
	}
	return &Line{terminal: io.Discard, log: w}
}

// Logged is for work that takes minutes. Off a terminal, as in a CI log, it prints the status now and then.
func (l *Line) Logged() *Line {
	if l.log == nil {
		return l
	}
	return &Line{terminal: &statusLog{log: l.log, last: time.Now()}}
}

// Status names a step whose length is not known.
func (l *Line) Status(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draw(text)
}

// Step shows how far a counted step has come.
func (l *Line) Step(label string, done, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.drawn) >= redrawInterval {
		l.draw(fmt.Sprintf("%s %d/%d", label, done, total))
	}
}

// Clear removes the line, so that other output can follow.
func (l *Line) Clear() { l.Status("") }

func (l *Line) draw(text string) {
	l.drawn = time.Now()
	_, _ = fmt.Fprintf(l.terminal, "\r\x1b[K%s", text)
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
