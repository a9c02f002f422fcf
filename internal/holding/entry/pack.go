package entry

import (
	"slices"
	"sync"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
)

// Packed is entries in the form in which they wait. Its zero value has none.
// Add leaves an earlier copy as it was, so that copy can be read with no lock.
//
// An entry with its span is dozens of objects, which every garbage collection would have to mark.
// The usual trace is two when packed, and one more for each long text. BenchmarkWaitingCalls compares the two forms.
type Packed struct {
	earlier []pack
	latest  pack
}

// pack is a few entries.
type pack struct {
	reader
	entries int
	// withFacts counts the entries that have facts of their own.
	withFacts int
}

const (
	// maxPackEntries lets the latest entries of a long trace be read by themselves.
	maxPackEntries = 64
	// maxJoinedBytes bounds what is copied when entries are added to a pack.
	maxJoinedBytes = 16 << 10
	// maxSpareBytes keeps a writer that has grown for one huge span from staying in memory.
	maxSpareBytes = 256 << 10
)

var spareWriters = sync.Pool{New: func() any { return &writer{} }}

// Pack packs entries, and leaves them as they are.
func Pack(entries []*Entry) Packed {
	w := spareWriters.Get().(*writer)
	var packed Packed
	for some := range slices.Chunk(entries, maxPackEntries) {
		packed.add(w.pack(some))
	}
	if cap(w.bytes) <= maxSpareBytes {
		spareWriters.Put(w)
	}
	return packed
}

func (w *writer) pack(entries []*Entry) pack {
	p := pack{entries: len(entries)}
	for _, e := range entries {
		w.entry(e)
		if e.Facts != note.NoFacts {
			p.withFacts++
		}
	}
	p.bytes = string(w.bytes)
	p.references = slices.Concat(w.references)
	w.reset()
	return p
}

// IsEmpty reports whether there are no entries.
func (p *Packed) IsEmpty() bool { return p.latest.entries == 0 }

// Add adds entries after those that p has.
func (p *Packed) Add(more Packed) {
	for _, next := range more.earlier {
		p.add(next)
	}
	p.add(more.latest)
}

func (p *Packed) add(next pack) {
	latest := &p.latest
	switch {
	case next.entries == 0:
	case latest.entries == 0:
		*latest = next
	case latest.entries+next.entries > maxPackEntries || len(latest.bytes)+len(next.bytes) > maxJoinedBytes:
		p.earlier = append(p.earlier, *latest)
		*latest = next
	default:
		latest.bytes += next.bytes
		latest.references = slices.Concat(latest.references, next.references)
		latest.entries += next.entries
		latest.withFacts += next.withFacts
	}
}

// Unpack returns copies of the entries. They share memory, so none should be kept for long.
func (p *Packed) Unpack() []*Entry { return unpack(append(slices.Clip(p.earlier), p.latest)) }

// UnpackLatest is Unpack for at most count entries from the end.
func (p *Packed) UnpackLatest(count int) []*Entry {
	first := len(p.earlier)
	found := p.latest.entries
	for found < count && first > 0 {
		first--
		found += p.earlier[first].entries
	}
	last := Packed{earlier: p.earlier[first:], latest: p.latest}
	entries := last.Unpack()
	return entries[max(0, len(entries)-count):]
}

func unpack(packs []pack) []*Entry {
	var count, withFacts int
	for _, p := range packs {
		count += p.entries
		withFacts += p.withFacts
	}
	entries := make([]Entry, count)
	spareFacts := make([]note.Facts, withFacts)
	list := make([]*Entry, 0, count)
	for _, p := range packs {
		for range p.entries {
			e := &entries[len(list)]
			p.entry(e, &spareFacts)
			list = append(list, e)
		}
	}
	return list
}

func (w *writer) entry(e *Entry) {
	w.word(e.ID)
	w.word(e.Parent)
	w.word(uint64(e.Start))
	w.word(uint64(e.End))
	w.word(uint64(e.Arrived))
	w.byte(uint8(e.Kind))
	w.flag(e.Entry)
	w.flag(e.Held)
	w.count(int64(e.Size))
	w.count(int64(e.Slot.Record))
	w.count(int64(e.Slot.Index))
	w.flag(e.Unreadable)
	w.flag(e.Facts != note.NoFacts)
	if e.Facts != note.NoFacts {
		w.section(func() { w.facts(e.Facts) })
	}
	if e.Held {
		w.item(&e.Item)
	}
}

// entry takes the first of spareFacts, if the entry has facts.
func (r *reader) entry(e *Entry, spareFacts *[]note.Facts) {
	e.ID = r.word()
	e.Parent = r.word()
	e.Start = int64(r.word())
	e.End = int64(r.word())
	e.Arrived = int64(r.word())
	e.Kind = note.Kind(r.byte())
	e.Entry = r.flag()
	e.Held = r.flag()
	e.Size = int(r.count())
	e.Slot.Record = uint32(r.count())
	e.Slot.Index = uint32(r.count())
	e.Unreadable = r.flag()
	e.Facts = note.NoFacts
	hasFacts := r.flag()
	if hasFacts {
		e.Facts = &(*spareFacts)[0]
		*spareFacts = (*spareFacts)[1:]
		section := r.section()
		own := section.detached()
		own.facts(e.Facts)
	}
	if e.Held {
		r.item(&e.Item)
	}
}
