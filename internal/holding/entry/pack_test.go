package entry

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
	"github.com/toolusageprocessor/toolusageprocessor/internal/filltest"
	"github.com/toolusageprocessor/toolusageprocessor/internal/stamp"
)

func throughPack(e *Entry) *Entry {
	packed := Pack([]*Entry{e})
	return packed.Unpack()[0]
}

func TestEveryFieldIsPacked(t *testing.T) {
	for want := range filltest.Values[Entry]("Item") {
		if want.Held {
			want.Item = HoldRecord(plog.NewLogRecord(), nil)
		}
		require.Equal(t, want, throughPack(want), "add the field to pack.go or packfacts.go")
	}
}

func TestSharedFactsStayShared(t *testing.T) {
	assert.Same(t, note.NoFacts, throughPack(New(note.Note{Facts: note.NoFacts})).Facts)

	facts := &note.Facts{Offer: &payload.Offer{}, History: &payload.History{}}
	opened := throughPack(New(note.Note{Facts: facts}))
	assert.Same(t, facts.Offer, opened.Offer)
	assert.Same(t, facts.History, opened.History)
}

// numbered returns entries with the ids from first on, each with a long text that says its id.
func numbered(first, count int) []*Entry {
	var entries []*Entry
	for id := first; id < first+count; id++ {
		facts := &note.Facts{Output: strings.Repeat(" ", longText) + strconv.Itoa(id), Said: strings.Repeat("s", id%longText)}
		entries = append(entries, New(note.Note{ID: uint64(id), Facts: facts}))
	}
	return entries
}

func assertNumbered(t *testing.T, first, count int, got []*Entry) {
	t.Helper()
	require.Len(t, got, count)
	for i, e := range got {
		require.EqualValues(t, first+i, e.ID)
		require.Equal(t, strconv.Itoa(first+i), strings.TrimSpace(e.Output))
	}
}

func TestEntriesKeepTheirOrderHoweverTheyAreAdded(t *testing.T) {
	var packed Packed
	assert.True(t, packed.IsEmpty())
	total := 0
	for _, count := range []int{0, 1, 2, maxPackEntries - 3, 1, 0, 3 * maxPackEntries, 5, maxPackEntries + 1, 1} {
		before := packed
		packed.Add(Pack(numbered(total, count)))
		assertNumbered(t, 0, total, before.Unpack())
		total += count
		assertNumbered(t, 0, total, packed.Unpack())
		for _, wanted := range []int{1, maxPackEntries, 2*maxPackEntries + 1} {
			latest := min(wanted, total)
			assertNumbered(t, total-latest, latest, packed.UnpackLatest(wanted))
		}
	}
	assert.False(t, packed.IsEmpty())
}

// call returns a tool's entry with ten attributes and a result. No text is shared, as after decoding.
func call(resultBytes int) *Entry {
	span := ptrace.NewSpan()
	for attribute := range 10 {
		span.Attributes().PutStr("gen_ai.tool.attribute_"+strconv.Itoa(attribute), strings.Repeat("v", 12+attribute))
	}
	result := strings.Repeat("x", resultBytes)
	span.Attributes().PutStr("gen_ai.tool.call.result", result)
	e := New(note.Note{Kind: note.Tool, Held: true, Facts: &note.Facts{Name: strings.Clone("search"), Arguments: "from an event", Result: result}})
	e.Item = HoldSpan(span, nil, ptrace.NewSpanSlice())
	return e
}

func TestPackedCallKeepsItsResultOnce(t *testing.T) {
	const count, resultBytes = 1000, 8000
	var packed Packed
	before := liveHeap()
	for range count {
		packed.Add(Pack([]*Entry{call(resultBytes)}))
	}
	assert.InDelta(t, 1.1, (liveHeap()-before)/count/resultBytes, 0.2)
	for _, e := range packed.Unpack() {
		require.Equal(t, [2]string{strings.Repeat("x", resultBytes), "from an event"}, [2]string{e.Result, e.Arguments})
	}
}

func TestReleasedSpanKeepsNoOtherEntryInMemory(t *testing.T) {
	const count = 200
	var spans []ptrace.Span
	var names []string
	before := liveHeap()
	for range count {
		packed := Pack(append(numbered(200, 50), call(100)))
		released := packed.Unpack()[50]
		spans = append(spans, released.Item.Span())
		names = append(names, released.Name)
	}
	charged := spanSize(spans[0]) + stamp.Room*attributeOverhead
	assert.Less(t, (liveHeap()-before)/count, float64(charged))
	runtime.KeepAlive(spans)
	runtime.KeepAlive(names)
}

// BenchmarkWaitingCalls holds runs of five calls through as many garbage collections as a run of ten seconds sees under load.
func BenchmarkWaitingCalls(b *testing.B) {
	const runs, callsPerRun, collections = 2000, 5, 20
	// Each form takes a run's entries, and returns the way to get them back.
	forms := map[string]func([]*Entry) func() []*Entry{
		"packed":   func(entries []*Entry) func() []*Entry { return new(Pack(entries)).Unpack },
		"unpacked": func(entries []*Entry) func() []*Entry { return func() []*Entry { return entries } },
	}
	for name, keep := range forms {
		b.Run(name, func(b *testing.B) {
			var held float64
			for b.Loop() {
				before := liveHeap()
				var waiting []func() []*Entry
				for range runs {
					var entries []*Entry
					for range callsPerRun {
						entries = append(entries, call(2000))
					}
					waiting = append(waiting, keep(entries))
				}
				held = liveHeap() - before
				for range collections {
					runtime.GC()
				}
				for _, open := range waiting {
					for _, e := range open() {
						e.Item.Attributes().EnsureCapacity(e.Item.Attributes().Len() + stamp.Room)
					}
				}
			}
			b.ReportMetric(held/(runs*callsPerRun), "heap-bytes/call")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*runs*callsPerRun), "ns/call")
		})
	}
}
