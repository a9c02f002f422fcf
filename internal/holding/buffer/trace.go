package buffer

import (
	"container/list"
	"slices"
	"sync/atomic"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
)

// traceOverhead is the memory of a trace's struct, with its places in the buffer's maps and lists.
const traceOverhead = 640

// trace is the entries of one trace. It is open while any is pending or on its way in, and
// afterwards dormant: only the markers of its runs are left, by which stragglers are recognised.
// The buffer's lock guards every field but key and open.
type trace struct {
	key  entry.Key
	open atomic.Bool

	contents
	seen note.Seen
	// arriving holds, in order, when each request began that has entries for the trace and is still under way.
	arriving []instant
	// last is when the newest entry arrived.
	last instant
	// checks holds, in order, the times at which a run may have become ready to close.
	checks []instant
	pace   pace
	// taken is set while the entries are out for assembly.
	taken bool

	// heapIndex is the trace's place in the schedule, or notScheduled.
	heapIndex int
	// byArrival is its place among its tenant's open traces, or among the dormant ones.
	byArrival *list.Element
	// byEnd and bySize are its places among its tenant's ending and large traces, or nil.
	byEnd  *list.Element
	bySize *list.Element
}

func (t *trace) overhead() int { return traceOverhead + len(t.key.Tenant) }

// empty removes the entries and returns them.
func (t *trace) empty() contents {
	removed := t.contents
	t.contents = contents{first: never, unreadable: t.unreadable}
	return removed
}

func (t *trace) checkAt(due instant) {
	at, found := slices.BinarySearch(t.checks, due)
	if !found {
		t.checks = slices.Insert(t.checks, at, due)
	}
}

// dropChecks removes the checks up to and including a time.
func (t *trace) dropChecks(until instant) {
	at, found := slices.BinarySearch(t.checks, until)
	if found {
		at++
	}
	t.checks = t.checks[at:]
}

// horizon is the time up to which the trace has all that was sent for it: when the oldest request under way began.
func (t *trace) horizon() instant {
	if len(t.arriving) == 0 {
		return never
	}
	return t.arriving[0]
}

func isPending(e *entry.Entry) bool { return e.IsPending() }
