package buffer

import (
	"slices"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/assembly"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
)

// Reason is why entries were released.
type Reason string

// The reasons.
const (
	Complete Reason = "complete"
	Timeout  Reason = "timeout"
	Evicted  Reason = "evicted"
	Shutdown Reason = "shutdown"
)

// Release is what has left one trace.
type Release struct {
	Key    entry.Key
	Reason Reason
	Runs   []assembly.Run
	// Entries is what the runs' Span indexes refer to.
	Entries []*entry.Entry
	// Done is the entries that have left. Their sizes count as leaving in the budget, until the caller gives them back.
	Done []*entry.Entry
	// Slots is the stored entries that have no use once the release is delivered.
	Slots []entry.Slot
	// Unreadable is set when reading or assembling the trace panicked, so that its runs must not be judged.
	Unreadable bool
}

// goal is what an assembly is to release.
type goal struct {
	reason Reason
	// settledUntil closes the runs whose end had arrived by then. It applies to an assembly that gives nothing up.
	settledUntil instant
	// giveUpUntil, unless it is zero, closes the runs that had begun by then, finished or not.
	giveUpUntil instant
}

// job is a trace's entries, out for assembly. The trace may get more meanwhile.
type job struct {
	goal
	contents
	trace *trace
	// partial is set when calls of the trace are known to be elsewhere, and no marker says so.
	partial bool
}

// take takes a trace's entries. They count as leaving from now on, so that nobody evicts others in their place.
func (b *Buffer) take(t *trace, aim goal) *job {
	j := &job{goal: aim, trace: t, contents: t.empty()}
	j.partial = b.cutShort.has(t.key) || aim.reason != Complete && len(t.arriving) > 0
	t.taken = true
	b.schedule.remove(t)
	b.rankCandidate(t)
	b.budget.Leave(t.key.Tenant, j.size)
	return j
}

// release does a job, if there is one. It holds the lock only to put the trace back.
func (b *Buffer) release(j *job) (Release, bool) {
	if j == nil {
		return Release{}, false
	}
	out, kept, markers := b.close(j)
	staysOpen := slices.ContainsFunc(kept, isPending)
	b.store(out.Key, markers, staysOpen)
	kept = append(kept, markers...)
	if !staysOpen {
		kept = keepOnlyMarkers(kept, &out)
	}
	kept = dropOldMarkers(kept, &out)
	out.Slots = entry.AppendSlots(out.Slots, out.Done)
	b.putBack(j, kept, markers, entry.SizeOf(out.Done))
	return out, true
}

// putBack returns to a trace the entries that it keeps, ahead of any that came meanwhile.
func (b *Buffer) putBack(j *job, kept, markers []*entry.Entry, leaving int) {
	// Packing comes before the lock is taken, since a long trace has many entries.
	rebuilt := pack(kept)

	b.mu.Lock()
	defer b.mu.Unlock()
	t := j.trace
	b.budget.Return(t.key.Tenant, j.size-leaving, rebuilt.size)
	newer := t.empty()
	t.add(rebuilt)
	t.add(newer)
	t.pace.review(j.weight, t.weight)
	t.taken = false
	for _, marker := range markers {
		t.seen.Add(&marker.Note)
	}
	b.settle(t)
}
