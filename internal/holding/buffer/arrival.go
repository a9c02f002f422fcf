package buffer

import (
	"slices"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
)

// Arrival is one request's entries on their way into the buffer. Until it is kept or withdrawn, the clocks
// of its traces stand still. So a slow backend or disk cannot make its spans miss their runs.
type Arrival struct {
	buffer  *Buffer
	batches []entry.Batch
	// traces has the trace of each batch.
	traces []*trace
	began  instant
}

// Arrive opens the traces of a request, and frees its notes of what those traces have already.
func (b *Buffer) Arrive(batches []entry.Batch) *Arrival {
	a := &Arrival{buffer: b, batches: batches, traces: make([]*trace, len(batches))}
	earlier := a.openTraces()
	for i, batch := range batches {
		detach(batch.Entries, &earlier[i])
	}
	return a
}

// openTraces returns what each batch's trace has so far.
func (a *Arrival) openTraces() []contents {
	b := a.buffer
	earlier := make([]contents, len(a.batches))
	b.mu.Lock()
	defer b.mu.Unlock()
	a.began = b.now()
	for i, batch := range a.batches {
		t := b.wake(batch.Key)
		t.arriving = append(t.arriving, a.began)
		for _, e := range batch.Entries {
			t.seen.Add(&e.Note)
		}
		a.traces[i] = t
		earlier[i] = t.contents
	}
	return earlier
}

// nearbyNotes is how far a reply is compared with the calls around it.
const nearbyNotes = 64

func hasReplies(e *entry.Entry) bool { return len(e.Replies) > 0 }

func detach(entries []*entry.Entry, before *contents) {
	var earlier []*entry.Entry
	if before.hasResults && slices.ContainsFunc(entries, hasReplies) {
		earlier = before.entries.UnpackLatest(nearbyNotes)
	}
	for i, e := range entries {
		if !hasReplies(e) {
			continue
		}
		around := entries[max(0, i-nearbyNotes):min(len(entries), i+nearbyNotes)]
		e.Detach(func(yield func(*note.Note) bool) {
			for _, others := range [...][]*entry.Entry{around, earlier} {
				for _, other := range slices.Backward(others) {
					if !yield(&other.Note) {
						return
					}
				}
			}
		})
	}
}

// Keep adds the entries, whose sizes must have been reserved. Once the buffer is closed it withdraws them, and reports false.
func (a *Arrival) Keep() bool {
	b := a.buffer
	// Rounding up to a tick makes a burst of requests cause one check.
	arrived := (b.now() + b.tick - 1).Truncate(b.tick)
	packed := make([]contents, len(a.batches))
	for i, batch := range a.batches {
		for _, e := range batch.Entries {
			e.Arrived = int64(arrived)
		}
		packed[i] = pack(batch.Entries)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		a.finish()
		return false
	}
	for i, t := range a.traces {
		t.add(packed[i])
		t.pace.earn(len(a.batches[i].Entries))
		b.setClocks(t, arrived)
	}
	a.finish()
	return true
}

func (b *Buffer) setClocks(t *trace, arrived instant) {
	t.last = max(t.last, arrived)
	if t.seen.MayBeLate() {
		t.checkAt(arrived)
	}
	if t.seen.MayClose() {
		t.checkAt(arrived + b.settings.GracePeriod)
	}
}

// Withdraw ends the arrival of a request that was refused.
func (a *Arrival) Withdraw() {
	a.buffer.mu.Lock()
	defer a.buffer.mu.Unlock()
	a.finish()
}

func (a *Arrival) finish() {
	for _, t := range a.traces {
		at := slices.Index(t.arriving, a.began)
		t.arriving = slices.Delete(t.arriving, at, at+1)
		a.buffer.settle(t)
	}
}

// wake returns the trace for a key, open and counted as its tenant's most recent.
func (b *Buffer) wake(key entry.Key) *trace {
	t := b.find(key)
	switch {
	case t == nil:
		t = &trace{key: key, contents: contents{first: never}, heapIndex: notScheduled}
		b.traces.Store(key, t)
	case t.open.Load():
		b.tenants[key.Tenant].open.MoveToBack(t.byArrival)
		return t
	default:
		b.removeDormant(t)
	}
	t.open.Store(true)
	b.openCount.Add(1)
	b.addCandidate(t)
	b.budget.Add(key.Tenant, t.overhead()+t.size)
	return t
}

// settle files a trace that has changed: where Due and Evict will find it, or among the dormant ones.
func (b *Buffer) settle(t *trace) {
	hasOnlyMarkers := t.first == never
	if hasOnlyMarkers && !t.taken && len(t.arriving) == 0 {
		b.sleep(t)
		return
	}
	b.rankCandidate(t)
	if !t.taken {
		b.schedule.noLaterThan(t, b.dueTime(t))
	}
}
