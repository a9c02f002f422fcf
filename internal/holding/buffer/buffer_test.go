package buffer

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/assembly"
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
)

func TestFinishedRunWaitsOutItsGracePeriod(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.keep(1, call(11, 10), runSpan(10))
		assert.True(t, r.IsOpen(keyOf(1)))
		assert.Empty(t, r.after(grace-time.Millisecond))
		r.keep(1, call(12, 10))

		releases := r.after(time.Millisecond)
		require.Len(t, releases, 1)
		assert.Equal(t, Complete, releases[0].Reason)
		assert.Len(t, releases[0].Runs[0].Calls, 2)
		assert.False(t, r.IsOpen(keyOf(1)))
		assert.Zero(t, r.OpenTraces())
		assert.Zero(t, r.budget.Used())
	})
}

func TestEachSpanPutsOffTheIdleTimeout(t *testing.T) {
	withBuffer(t, func(r *rig) {
		for id := range uint64(3) {
			r.keep(1, call(11+id, 10))
			assert.Empty(t, r.after(idle-time.Second))
		}
		releases := r.after(time.Second)
		require.Len(t, releases, 1)
		assert.Equal(t, Timeout, releases[0].Reason)
		assert.Len(t, releases[0].Done, 3)
	})
}

func TestHugeTimeoutsDoNotOverflow(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.settings.IdleTimeout = math.MaxInt64
		r.settings.MaxTraceAge = math.MaxInt64
		time.Sleep(time.Second)
		r.keep(1, call(11, 10))
		assert.Empty(t, r.after(1000*time.Hour))
	})
}

func TestAgeLimitTakesWholeRunsAndLeavesYoungerOnes(t *testing.T) {
	withBuffer(t, func(r *rig) {
		for id := range uint64(12) {
			r.keep(1, call(100+id, 10))
			assert.Empty(t, r.after(maxAge/12-time.Second))
		}
		r.keep(1, call(21, 20))
		releases := r.after(time.Minute)
		require.Len(t, releases, 1)
		assert.Equal(t, Timeout, releases[0].Reason)
		assert.Len(t, releases[0].Done, 12)
		assert.True(t, r.IsOpen(keyOf(1)))
	})
}

func TestClockStandsStillForARequestUnderWay(t *testing.T) {
	withBuffer(t, func(r *rig) {
		slow := r.arrive(1, call(11, 10))
		r.keep(1, runSpan(10))
		assert.Empty(t, r.after(2*idle))
		require.True(t, slow.Keep())
		releases := r.after(0)
		require.Len(t, releases, 1)
		assert.Len(t, releases[0].Runs[0].Calls, 1)
	})
}

func TestWithdrawnRequestLeavesNoTrace(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.arrive(1, call(11, 10)).Withdraw()
		assert.Nil(t, r.find(keyOf(1)))
		assert.Zero(t, r.OpenTraces())
		assert.EqualValues(t, entrySize, r.budget.Used(), "the caller gives back what it reserved")
	})
}

func TestClosedBufferOnlyDrains(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.keep(1, call(11, 10))
		r.keep(2, call(11, 10), runSpan(10))
		late := r.arrive(3, call(11, 10))
		r.Close()
		assert.False(t, late.Keep())
		assert.Empty(t, r.after(2*idle))
		releases := r.collect(r.Drain)
		require.Len(t, releases, 2)
		assert.Equal(t, Shutdown, releases[0].Reason)
		assert.Zero(t, r.OpenTraces())
	})
}

func TestStragglerIsLateUntilItsRunIsForgotten(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.keep(1, runSpan(10))
		require.Len(t, r.after(grace), 1)
		r.keep(1, call(11, 10))
		releases := r.after(0)
		require.Len(t, releases, 1)
		assert.True(t, releases[0].Runs[0].Late)

		time.Sleep(idle)
		r.Forget()
		assert.Nil(t, r.find(keyOf(1)))
		assert.Zero(t, r.dormantBytes)
	})
}

func TestDormantTracesStayWithinTheirMemory(t *testing.T) {
	withBuffer(t, func(r *rig) {
		for trace := range uint64(500) {
			r.keep(trace, runSpan(10))
			r.after(grace / 10)
		}
		r.after(grace)
		assert.LessOrEqual(t, r.dormantBytes, r.settings.DormantBytes)
		assert.Nil(t, r.find(keyOf(0)))
		assert.NotNil(t, r.find(keyOf(499)))
	})
}

func TestMarkersOfOneTraceAreBounded(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.settings.DormantBytes = limit
		for n := range uint64(2 * maxMarkers) {
			run := 10 * (n + 1)
			r.keep(1, call(run+1, run), runSpan(run))
			releases := r.after(grace)
			require.Len(t, releases, 1)
			require.False(t, releases[0].Runs[0].Late)
		}
		assert.Len(t, r.find(keyOf(1)).entries.Unpack(), maxMarkers)
	})
}

func TestOnlyMarkersThatARestartWouldMissAreStored(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.keep(1, call(11, 10), runSpan(10))
		r.after(grace)
		assert.Empty(t, r.stored)

		r.keep(2, call(11, 10))
		r.after(idle)
		require.Len(t, r.stored, 1)
		assert.Equal(t, note.Abandoned, r.stored[0].Kind)
		time.Sleep(idle)
		assert.Equal(t, []entry.Slot{r.stored[0].Slot}, r.Forget())
	})
}

func TestOrderOfEviction(t *testing.T) {
	withBuffer(t, func(r *rig) {
		const silentLongest, recent, finished, large = 1, 2, 3, 4
		r.keep(recent, call(11, 10))
		r.keep(silentLongest, call(11, 10))
		r.keep(recent, call(12, 10))
		r.keep(finished, call(11, 10), runSpan(10))
		bulk := call(11, 10)
		bulk.Size = limit / 3
		r.keep(large, bulk)
		for _, want := range []uint64{large, finished, silentLongest, recent} {
			released := r.evictOne()
			assert.Equal(t, keyOf(want), released.Key)
			assert.Equal(t, Evicted, released.Reason)
		}
		assert.Zero(t, r.budget.Used())
	})
}

func TestRunIsPartialAfterItsMarkerIsForgotten(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.keep(1, call(11, 10))
		r.evictOne()
		time.Sleep(idle)
		r.Forget()
		r.keep(1, runSpan(10))
		r.keep(2, runSpan(10))
		for _, released := range r.after(grace) {
			assert.Equal(t, released.Key == keyOf(1), released.Runs[0].Partial)
		}
	})
}

func TestBufferIsFreeWhileATraceIsAssembled(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.assemble = func(notes []*note.Note, aim goal) assembly.Closing {
			r.assemble = assemble
			// These would wait for ever if the lock were held.
			r.keep(1, call(21, 20))
			r.keep(2, call(11, 10))
			return assemble(notes, aim)
		}
		r.keep(1, call(11, 10), runSpan(10))
		require.Len(t, r.after(grace), 1)
		r.keep(1, runSpan(20))
		releases := r.after(grace)
		require.Len(t, releases, 1)
		assert.Len(t, releases[0].Runs[0].Calls, 1, "what came meanwhile was kept")
	})
}

func TestPanicInAssemblyReleasesEverything(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.assemble = func([]*note.Note, goal) assembly.Closing { panic("broken") }
		r.keep(1, call(11, 10), runSpan(10), call(21, 20))
		releases := r.after(grace)
		require.Len(t, releases, 1)
		assert.True(t, releases[0].Unreadable)
		assert.Len(t, releases[0].Done, 3)
		assert.Equal(t, 1, r.panics)
		assert.Zero(t, r.budget.Used())
	})
}

// notesRead returns how many notes assembly reads for each call of an open run, beside a finished one.
func notesRead(t *testing.T, calls uint64, pause time.Duration) float64 {
	read := 0
	withBuffer(t, func(r *rig) {
		r.settings.MaxTraceAge = math.MaxInt64
		r.assemble = func(notes []*note.Note, aim goal) assembly.Closing {
			read += len(notes)
			return assemble(notes, aim)
		}
		r.keep(1, runSpan(10))
		for n := range calls {
			r.keep(1, call(100+n, 20))
			r.after(pause)
		}
	})
	return float64(read) / float64(calls)
}

func TestAssemblyOfALongTraceIsLinear(t *testing.T) {
	for _, pause := range []time.Duration{time.Second, 3 * grace} {
		assert.Less(t, notesRead(t, 10_000, pause), 1.5*notesRead(t, 1000, pause), "%v apart", pause)
	}
}

func TestKeySetKeepsTheLatest(t *testing.T) {
	keys := newKeySet(10 * keyBytes)
	for n := range uint64(100) {
		keys.add(keyOf(n))
	}
	assert.False(t, keys.has(keyOf(79)))
	for n := uint64(90); n < 100; n++ {
		assert.True(t, keys.has(keyOf(n)))
	}
}

func TestBranchesSurviveACycle(t *testing.T) {
	entries := []*entry.Entry{call(1, 2), call(2, 3), call(3, 1), call(4, 5)}
	found := newBranches(entries)
	assert.Equal(t, found.of(entries[0]), found.of(entries[2]))
	assert.NotEqual(t, found.of(entries[0]), found.of(entries[3]))
}

func TestReplyIsKeptOnlyIfNoEarlierRequestBroughtTheResult(t *testing.T) {
	withBuffer(t, func(r *rig) {
		r.keep(1, held(note.Tool, 11, 10, 10, note.Facts{CallID: "with", Result: "NF-883120"}))
		r.keep(1, held(note.Tool, 12, 10, 10, note.Facts{CallID: "without"}))
		request := held(note.Model, 13, 10, 10, note.Facts{Replies: []payload.Reply{{ID: "with", Raw: "NF-883120"}, {ID: "without", Raw: "sold out"}}})

		r.keep(1, request)

		assert.Equal(t, []payload.Reply{{ID: "with"}, {ID: "without", Raw: "sold out"}}, request.Replies)
	})
}
