package buffer

// Due releases from one trace whose grace period, idle timeout or age limit is over. It reports false when there is none.
func (b *Buffer) Due() (Release, bool) { return b.release(b.takeDue()) }

func (b *Buffer) takeDue() *job {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.now()
	for !b.closed && len(b.schedule) > 0 && b.schedule[0].due <= now {
		t := b.schedule[0].trace
		due := b.dueTime(t)
		if due <= now {
			return b.takeAt(t, min(now, t.horizon()))
		}
		b.schedule.move(t, due)
	}
	return nil
}

// takeAt takes a trace that is due at a time.
func (b *Buffer) takeAt(t *trace, now instant) *job {
	switch {
	case b.idleTime(t) <= now:
		return b.take(t, goal{reason: Timeout, giveUpUntil: never})
	case b.checkTime(t) <= now:
		t.dropChecks(now)
		t.pace.spend(t.weight)
		return b.take(t, goal{reason: Complete, settledUntil: now - b.settings.GracePeriod})
	default:
		age := b.settings.MaxTraceAge
		return b.take(t, goal{reason: Timeout, giveUpUntil: now - age + age/ageSlackShare})
	}
}

// ageSlackShare lets the runs within a 64th of the age limit go with one that has reached it.
// Otherwise a long trace could be assembled at every tick.
const ageSlackShare = 64

// dueTime returns when a trace must next be assembled. That is never while a request from before that time is under way.
func (b *Buffer) dueTime(t *trace) instant {
	if t.first == never {
		return never
	}
	due := min(b.idleTime(t), b.checkTime(t), later(t.first, b.settings.MaxTraceAge))
	if due > t.horizon() {
		return never
	}
	return due
}

func (b *Buffer) idleTime(t *trace) instant { return later(t.last, b.settings.IdleTimeout) }

func (b *Buffer) checkTime(t *trace) instant {
	switch {
	case len(t.checks) == 0:
		return never
	case t.pace.covers(t.weight):
		return t.checks[0]
	}
	silence := t.pace.silence(max(b.settings.GracePeriod, b.tick), b.settings.IdleTimeout)
	return max(t.checks[0], later(t.last, silence))
}

// later adds without overflow, since a user may give a huge timeout to mean none.
func later(from, wait instant) instant { return from + min(wait, never-from) }

// Drain releases any one trace, for shutdown. It reports false when none is left.
func (b *Buffer) Drain() (Release, bool) { return b.release(b.takeAny()) }

func (b *Buffer) takeAny() *job {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.schedule) > 0 {
		t := b.schedule[0].trace
		if t.first != never {
			return b.take(t, goal{reason: Shutdown, giveUpUntil: never})
		}
		b.schedule.remove(t)
	}
	return nil
}
