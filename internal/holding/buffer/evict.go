package buffer

import (
	"container/list"

	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/budget"
)

// largeShare makes a trace that takes over a quarter of the budget go ahead of older ones.
const largeShare = 4

// candidates is one tenant's open traces, in the orders in which they are evicted.
type candidates struct {
	// open has them all, from the one that has been silent longest.
	open list.List
	// ending has those with a check to come, and large those that crowd out the others.
	ending list.List
	large  list.List
}

func (b *Buffer) addCandidate(t *trace) {
	own := b.tenants[t.key.Tenant]
	if own == nil {
		own = &candidates{}
		b.tenants[t.key.Tenant] = own
	}
	t.byArrival = own.open.PushBack(t)
}

func (b *Buffer) rankCandidate(t *trace) {
	own := b.tenants[t.key.Tenant]
	t.byEnd = listIf(len(t.checks) > 0, &own.ending, t, t.byEnd)
	t.bySize = listIf(int64(t.size) > b.budget.Limit()/largeShare, &own.large, t, t.bySize)
}

func (b *Buffer) removeCandidate(t *trace) {
	own := b.tenants[t.key.Tenant]
	own.open.Remove(t.byArrival)
	t.byEnd = listIf(false, &own.ending, t, t.byEnd)
	t.bySize = listIf(false, &own.large, t, t.bySize)
	if own.open.Len() == 0 {
		delete(b.tenants, t.key.Tenant)
	}
}

// listIf adds a trace to a list or removes it, as wanted. It takes and returns the trace's place there, or nil.
func listIf(wanted bool, in *list.List, t *trace, place *list.Element) *list.Element {
	switch {
	case wanted && place == nil:
		return in.PushBack(t)
	case !wanted && place != nil:
		in.Remove(place)
		return nil
	}
	return place
}

// Evict releases the trace of a tenant that costs least to give up. It reports false once the eviction
// has reached its floor, or when the trace that should go is being assembled.
func (b *Buffer) Evict(eviction budget.Eviction) (Release, bool) {
	return b.release(b.takeVictim(eviction))
}

// takeVictim chooses a trace that crowds out the others, else runs that are only waiting
// out their grace period, else the trace that has been silent longest.
func (b *Buffer) takeVictim(eviction budget.Eviction) *job {
	b.mu.Lock()
	defer b.mu.Unlock()
	own := b.tenants[eviction.Tenant]
	if b.closed || own == nil || b.budget.Staying(eviction.Tenant) <= eviction.Floor {
		return nil
	}
	everything := goal{reason: Evicted, giveUpUntil: never}
	if own.large.Len() > 0 {
		return b.takeFirst(&own.large, everything)
	}
	oldest := first(&own.open, canGo)
	// A trace that holds no span has no verdict to lose.
	if oldest != nil && !oldest.hasItems {
		return b.take(oldest, everything)
	}
	ending := first(&own.ending, func(t *trace) bool { return canGo(t) && len(t.arriving) == 0 && t.pace.covers(t.weight) })
	if ending != nil {
		ending.checks = nil
		ending.pace.spend(ending.weight)
		return b.take(ending, goal{reason: Evicted, settledUntil: never})
	}
	return b.takeFirst(&own.open, everything)
}

func (b *Buffer) takeFirst(from *list.List, aim goal) *job {
	t := first(from, canGo)
	if t == nil {
		return nil
	}
	return b.take(t, aim)
}

func canGo(t *trace) bool { return !t.taken && t.first != never }

func first(traces *list.List, test func(*trace) bool) *trace {
	for place := traces.Front(); place != nil; place = place.Next() {
		t := place.Value.(*trace)
		if test(t) {
			return t
		}
	}
	return nil
}
