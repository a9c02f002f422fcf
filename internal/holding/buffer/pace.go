package buffer

import "github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"

const (
	// freeWeight is the weight up to which a trace is assembled at every check.
	freeWeight = 256
	// creditPerEntry is how much assembly each new entry pays for.
	creditPerEntry = 8
	// settledWeight is above what a trace's markers usually weigh when nothing else is left.
	settledWeight = 1024
	// membersPerEntry is how many members of a marker take as long to assemble as one entry.
	membersPerEntry = 8
	// maxDoublings keeps the wait for silence from overflowing.
	maxDoublings = 20
)

// pace keeps the cost of assembly linear over a trace's life. Assembly reads the whole trace, so a long
// trace is not assembled at every check: only when new entries have paid for it, or when it has gone silent.
// Each silence that proves not to be the end doubles the next one to wait for, so there are few of those.
type pace struct {
	credit    int
	doublings int
}

// weightOf returns what an entry adds to the cost of assembling its trace once.
func weightOf(e *entry.Entry) int { return 1 + len(e.Members)/membersPerEntry }

func (p *pace) earn(entries int) { p.credit += entries * creditPerEntry }

func (p *pace) covers(weight int) bool { return weight <= freeWeight || weight <= p.credit }

// silence returns how long a trace that is not paid for must be silent.
func (p *pace) silence(shortest, longest instant) instant {
	if shortest > longest>>p.doublings {
		return longest
	}
	return shortest << p.doublings
}

// spend pays for one assembly.
func (p *pace) spend(weight int) {
	switch {
	case weight <= p.credit:
		p.credit -= weight
	case weight > freeWeight:
		p.doublings = min(p.doublings+1, maxDoublings)
	}
}

// review ends the doubling if an assembly has left little of the weight that the trace had before.
func (p *pace) review(before, after int) {
	if after <= max(before/2, settledWeight) {
		p.doublings = 0
	}
	// Credit that is saved for long would pay for a burst of assemblies.
	p.credit = min(p.credit, 2*after+freeWeight)
}
