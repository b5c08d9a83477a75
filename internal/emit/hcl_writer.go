package emit

import (
	"bytes"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// hclWriter gathers a file line by line, and writes it as hclwrite tokens that already have
// the spacing of `terraform fmt`. hclwrite's formatter would give the same, and the tests hold
// every file to that, but it allocates 4 KB for each token that it aligns, which more than
// doubles the time for a large provider. The parts of a value must come with their own spaces.
type hclWriter struct {
	lines []hclLine
	text  []byte
	batch hclwrite.Tokens // filled and written over and over
	depth int
	// pendingKey starts the line that the next value ends.
	pendingKey span
	// gapWanted holds back a blank line until it is known that the block goes on.
	gapWanted bool
	atStart   bool
}

// span is a piece of the writer's text.
type span struct{ start, end int32 }

func (s span) isEmpty() bool { return s.start == s.end }

type hclLine struct {
	key, value, remark span
	indent             int32
	// aligned lines that follow each other have their = in one column.
	aligned bool
	// The spaces before the = and before the remark.
	keyPadding, remarkPadding int32
}

const tokensPerBatch = 256

var (
	equals, newline = []byte("="), []byte("\n")

	writers = sync.Pool{New: func() any {
		w := &hclWriter{}
		for range tokensPerBatch {
			w.batch = append(w.batch, &hclwrite.Token{})
		}
		return w
	}}
)

func writeHCL(write func(*hclWriter)) []byte {
	var out bytes.Buffer
	appendHCL(&out, write)
	return out.Bytes()
}

func appendHCL(out *bytes.Buffer, write func(*hclWriter)) {
	w := writers.Get().(*hclWriter)
	defer writers.Put(w)
	*w = hclWriter{lines: w.lines[:0], text: w.text[:0], batch: w.batch, atStart: true}
	write(w)
	w.layOut()
	w.writeTo(out)
}

func (w *hclWriter) store(parts ...string) span {
	start := len(w.text)
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
	return span{int32(start), int32(len(w.text))}
}

func (w *hclWriter) add(value span, balanced bool) {
	if w.gapWanted && !w.atStart {
		w.lines = append(w.lines, hclLine{})
	}
	w.lines = append(w.lines, hclLine{key: w.pendingKey, value: value, indent: int32(2 * w.depth), aligned: balanced && !w.pendingKey.isEmpty()})
	w.pendingKey, w.gapWanted, w.atStart = span{}, false, false
}

// key starts a line with `name =`.
func (w *hclWriter) key(name string) *hclWriter {
	w.pendingKey = w.store(name)
	return w
}

// line ends a line with text whose brackets balance.
func (w *hclWriter) line(parts ...string) { w.add(w.store(parts...), true) }

// open ends a line with text that opens brackets.
func (w *hclWriter) open(parts ...string) {
	w.add(w.store(parts...), false)
	w.depth++
	w.atStart = true
}

// close writes the line that closes all brackets of the matching open.
func (w *hclWriter) close(parts ...string) {
	w.depth--
	w.gapWanted = false
	w.add(w.store(parts...), false)
}

// gap puts one blank line between what came before and what follows, if both are in the same block.
func (w *hclWriter) gap() { w.gapWanted = true }

func (w *hclWriter) comment(text string) { w.line("# ", oneLine(text)) }

// remark puts a comment, unless it is empty, at the end of the line that was just written.
func (w *hclWriter) remark(text string) {
	if text != "" {
		w.lines[len(w.lines)-1].remark = w.store("# ", oneLine(text))
	}
}

func (w *hclWriter) bytes(s span) []byte { return w.text[s.start:s.end] }

func (w *hclWriter) columns(s span) int32 {
	for _, c := range w.bytes(s) {
		if c >= utf8.RuneSelf {
			return int32(hclwrite.Tokens{{Bytes: w.bytes(s)}}.Columns())
		}
	}
	return s.end - s.start
}

func (w *hclWriter) layOut() {
	align(w.lines, func(line *hclLine) (*int32, int32) {
		if !line.aligned {
			line.keyPadding = 1
			return nil, 0
		}
		return &line.keyPadding, w.columns(line.key)
	})
	align(w.lines, func(line *hclLine) (*int32, int32) {
		if line.remark.isEmpty() {
			return nil, 0
		}
		width := line.indent + w.columns(line.value)
		if !line.key.isEmpty() {
			width += w.columns(line.key) + line.keyPadding + int32(len("= "))
		}
		return &line.remarkPadding, width
	})
}

// align pads each run of lines to the widest of them. cell returns a line's padding and its width so far, or nil to end a run.
func align(lines []hclLine, cell func(*hclLine) (padding *int32, width int32)) {
	var widest int32
	run := make([]*int32, 0, 64)
	endRun := func() {
		for _, padding := range run {
			*padding += widest + 1
		}
		run, widest = run[:0], 0
	}
	for i := range lines {
		padding, width := cell(&lines[i])
		if padding == nil {
			endRun()
			continue
		}
		*padding, widest, run = -width, max(widest, width), append(run, padding)
	}
	endRun()
}

func (w *hclWriter) writeTo(out *bytes.Buffer) {
	size := len(w.text)
	for i := range w.lines {
		size += int(w.lines[i].indent+w.lines[i].keyPadding+w.lines[i].remarkPadding) + len("= \n")
	}
	out.Grow(size)

	batch, used := w.batch, 0
	put := func(spaces int32, text []byte) {
		batch[used].SpacesBefore, batch[used].Bytes = int(spaces), text
		if used++; used == len(batch) {
			_, _ = batch.WriteTo(out) // a bytes.Buffer does not fail
			used = 0
		}
	}
	for i := range w.lines {
		line := &w.lines[i]
		if line.key.isEmpty() {
			put(line.indent, w.bytes(line.value))
		} else {
			put(line.indent, w.bytes(line.key))
			put(line.keyPadding, equals)
			put(1, w.bytes(line.value))
		}
		if !line.remark.isEmpty() {
			put(line.remarkPadding, w.bytes(line.remark))
		}
		put(0, newline)
	}
	_, _ = batch[:used].WriteTo(out)
}
