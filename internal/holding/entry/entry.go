// Package entry defines what is kept of a span or a log record while its run is open, and what that costs in memory.
package entry

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/tenant"
)

// Key identifies a trace. Two tenants never share one, even with the same id.
type Key struct {
	Trace  pcommon.TraceID
	Tenant tenant.ID
}

// Batch is the entries that one request has for one trace.
type Batch struct {
	Key     Key
	Entries []*Entry
}

// Slot is where an entry is stored. It is zero for an entry that is not.
type Slot struct {
	Record uint32
	Index  uint32
}

// Entry is what is kept of one span or log record: its note and, if the note says Held, the item itself.
type Entry struct {
	note.Note
	Item Item
	// Size is the memory that the entry is charged for.
	Size int
	Slot Slot
	// Unreadable is set when reading the span panicked, so that the note has only its ids and times.
	Unreadable bool
}

// New returns an entry with its own copy of the note's facts.
func New(n note.Note) *Entry {
	if n.Facts == note.NoFacts {
		return &Entry{Note: n}
	}
	// One allocation is less work than two.
	both := &struct {
		entry Entry
		facts note.Facts
	}{Entry{Note: n}, *n.Facts}
	both.entry.Facts = &both.facts
	return &both.entry
}

// AppendSlots adds the slots of those entries that are stored.
func AppendSlots(slots []Slot, entries []*Entry) []Slot {
	for _, e := range entries {
		if e.Slot != (Slot{}) {
			slots = append(slots, e.Slot)
		}
	}
	return slots
}

// SizeOf returns the memory that entries are charged for.
func SizeOf(entries []*Entry) int {
	size := 0
	for _, e := range entries {
		size += e.Size
	}
	return size
}

// CountHeld returns how many of the entries have an item.
func CountHeld(entries []*Entry) int {
	count := 0
	for _, e := range entries {
		if e.Held {
			count++
		}
	}
	return count
}
