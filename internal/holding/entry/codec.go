package entry

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
)

// longText takes the place of the length of a text that is too long for one byte to give it. Such a text is never copied.
const longText = math.MaxUint8

// reference is what packed bytes cannot hold: a long text, or something that others share.
type reference struct {
	text    string
	origin  *Origin
	offer   *payload.Offer
	history *payload.History
	item    *Item
}

// writer packs values. The form never leaves the process, so it is free to change.
type writer struct {
	bytes      []byte
	references []reference
}

func (w *writer) reset() {
	clear(w.references)
	w.references = w.references[:0]
	w.bytes = w.bytes[:0]
}

func (w *writer) byte(value uint8) { w.bytes = append(w.bytes, value) }

func (w *writer) word(value uint64) { w.bytes = binary.LittleEndian.AppendUint64(w.bytes, value) }

// count writes a number that is usually small.
func (w *writer) count(value int64) { w.bytes = binary.AppendUvarint(w.bytes, uint64(value)) }

func (w *writer) flag(set bool) {
	if set {
		w.byte(1)
	} else {
		w.byte(0)
	}
}

func (w *writer) text(text string) {
	if len(text) >= longText {
		w.byte(longText)
		w.refer(reference{text: text})
		return
	}
	w.byte(uint8(len(text)))
	w.bytes = append(w.bytes, text...)
}

func (w *writer) refer(to reference) { w.references = append(w.references, to) }

// reader takes values in the order in which a writer was given them. Its short texts are parts of bytes.
type reader struct {
	bytes      string
	references []reference
}

func (r *reader) take(length int) string {
	taken := r.bytes[:length]
	r.bytes = r.bytes[length:]
	return taken
}

func (r *reader) byte() uint8 { return r.take(1)[0] }

func (r *reader) word() uint64 { return binary.LittleEndian.Uint64([]byte(r.take(8))) }

func (r *reader) count() int64 {
	value, length := binary.Uvarint([]byte(r.bytes))
	r.take(length)
	return int64(value)
}

func (r *reader) flag() bool { return r.byte() != 0 }

func (r *reader) text() string {
	length := r.byte()
	if length == longText {
		return r.reference().text
	}
	return r.take(int(length))
}

func (r *reader) reference() *reference {
	next := &r.references[0]
	r.references = r.references[1:]
	return next
}

// section writes values that can be passed over, or copied, without being read.
// They follow a word that has the number of their references in its high half, and of their bytes in its low half.
func (w *writer) section(write func()) {
	header := len(w.bytes)
	w.word(0)
	bytesBefore := len(w.bytes)
	referencesBefore := len(w.references)
	write()
	bytes := uint64(len(w.bytes) - bytesBefore)
	references := uint64(len(w.references) - referencesBefore)
	binary.LittleEndian.PutUint64(w.bytes[header:], references<<32|bytes)
}

// rest copies what a reader has left.
func (w *writer) rest(of reader) {
	w.bytes = append(w.bytes, of.bytes...)
	w.references = append(w.references, of.references...)
}

func (r *reader) section() reader {
	header := r.word()
	bytes := int(uint32(header))
	references := header >> 32
	inner := reader{bytes: r.take(bytes), references: r.references[:references]}
	r.references = r.references[references:]
	return inner
}

// detached returns a reader with its own copy of the bytes, so that a text from it keeps no other section in memory.
func (r *reader) detached() reader {
	return reader{bytes: strings.Clone(r.bytes), references: r.references}
}
