package buffer

import "github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"

// contents is packed entries, with what the buffer must know of them without unpacking them.
type contents struct {
	entries entry.Packed
	// size and weight are the sums over the entries.
	size   int
	weight int
	// first is when the oldest entry that is no marker arrived, or never.
	first instant
	// hasItems is set when an entry holds a span or a log record.
	hasItems bool
	// hasResults is set when an entry has a result, which a model request may repeat.
	hasResults bool
	// unreadable is set once a span could not be read, so that no verdict of the trace can be trusted.
	unreadable bool
}

// pack takes entries that have their times of arrival.
func pack(entries []*entry.Entry) contents {
	c := contents{entries: entry.Pack(entries), first: never}
	for _, e := range entries {
		c.size += e.Size
		c.weight += weightOf(e)
		c.hasItems = c.hasItems || e.Held
		c.hasResults = c.hasResults || e.Result != ""
		c.unreadable = c.unreadable || e.Unreadable
		if !e.IsMarker() {
			c.first = min(c.first, instant(e.Arrived))
		}
	}
	return c
}

// add adds entries after those that c has.
func (c *contents) add(more contents) {
	c.entries.Add(more.entries)
	c.size += more.size
	c.weight += more.weight
	c.first = min(c.first, more.first)
	c.hasItems = c.hasItems || more.hasItems
	c.hasResults = c.hasResults || more.hasResults
	c.unreadable = c.unreadable || more.unreadable
}
