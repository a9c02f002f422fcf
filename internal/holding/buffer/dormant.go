package buffer

import (
	"hash/maphash"
	"slices"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
)

// cutShortShare gives a quarter of the dormant memory to the keys of traces that were cut short.
const cutShortShare = 4

// sleep ends a trace that has only markers left, and forgets the oldest such traces to make room for it.
func (b *Buffer) sleep(t *trace) {
	t.open.Store(false)
	b.openCount.Add(-1)
	b.schedule.remove(t)
	b.removeCandidate(t)
	b.budget.Add(t.key.Tenant, -t.overhead()-t.size)
	if t.entries.IsEmpty() {
		b.traces.Delete(t.key)
		return
	}
	t.checks = nil
	t.last = b.now()
	t.seen = note.Seen{}
	for _, marker := range t.entries.Unpack() {
		t.seen.Add(&marker.Note)
	}
	t.byArrival = b.dormant.PushBack(t)
	b.dormantBytes += t.overhead() + t.size
	b.forget(t.last)
}

// forget drops the dormant traces that are too old, or that there is no room for.
func (b *Buffer) forget(now instant) {
	limit := b.settings.DormantBytes - b.settings.DormantBytes/cutShortShare
	for b.dormant.Len() > 0 {
		t := b.dormant.Front().Value.(*trace)
		if b.dormantBytes <= limit && now-t.last < b.settings.IdleTimeout {
			return
		}
		b.removeDormant(t)
		b.traces.Delete(t.key)
		markers := t.entries.Unpack()
		b.forgotten = entry.AppendSlots(b.forgotten, markers)
		if slices.ContainsFunc(markers, isAbandoned) {
			b.cutShort.add(t.key)
		}
	}
}

// Forget drops the dormant traces that have had their time. It returns the stored markers of all that were dropped since its last call.
func (b *Buffer) Forget() []entry.Slot {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.forget(b.now())
	slots := b.forgotten
	b.forgotten = nil
	return slots
}

func (b *Buffer) removeDormant(t *trace) {
	b.dormant.Remove(t.byArrival)
	b.dormantBytes -= t.overhead() + t.size
}

// keySet remembers the latest keys that it was given, as hashes.
type keySet struct {
	seed maphash.Seed
	// When newer is full, it takes the place of older.
	newer    map[uint64]struct{}
	older    map[uint64]struct{}
	capacity int
}

// keyBytes is the memory of one key in each of a keySet's two maps.
const keyBytes = 2 * 20

func newKeySet(bytes int) keySet {
	return keySet{seed: maphash.MakeSeed(), newer: map[uint64]struct{}{}, capacity: bytes / keyBytes}
}

func (s *keySet) add(key entry.Key) {
	if len(s.newer) >= s.capacity {
		s.older = s.newer
		s.newer = map[uint64]struct{}{}
	}
	s.newer[maphash.Comparable(s.seed, key)] = struct{}{}
}

func (s *keySet) has(key entry.Key) bool {
	hash := maphash.Comparable(s.seed, key)
	_, inNewer := s.newer[hash]
	_, inOlder := s.older[hash]
	return inNewer || inOlder
}
