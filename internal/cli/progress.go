package cli

import (
	"fmt"
	"io"
	"sync"
	"time"
)

const redrawInterval = 100 * time.Millisecond

// progress is one status line that is redrawn in place. Off a terminal it prints nothing.
// It is safe for concurrent use.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer
	drawn    time.Time
}

func (a *app) newProgress() *progress {
	if !isTerminal(a.stderr) {
		return &progress{terminal: io.Discard}
	}
	return &progress{terminal: a.stderr}
}

// status names a step whose length is not known.
func (p *progress) status(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draw(text)
}

// step shows how far a counted step has come.
func (p *progress) step(label string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.drawn) >= redrawInterval {
		p.draw(fmt.Sprintf("%s %d/%d", label, done, total))
	}
}

// clear removes the line, so that other output can follow.
func (p *progress) clear() { p.status("") }

func (p *progress) draw(text string) {
	p.drawn = time.Now()
	_, _ = fmt.Fprintf(p.terminal, "\r\x1b[K%s", text)
}
