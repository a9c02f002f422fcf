package buffer

import (
	"slices"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/assembly"
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/guard"
)

// assembler closes the runs among some notes.
type assembler func(notes []*note.Note, aim goal) assembly.Closing

func assemble(notes []*note.Note, aim goal) assembly.Closing {
	if aim.giveUpUntil != 0 {
		return assembly.CloseAll(notes)
	}
	return assembly.Close(notes, int64(aim.settledUntil))
}

// close assembles a job. It returns what leaves, the entries that stay, and the new ones that stand for those that left.
func (b *Buffer) close(j *job) (out Release, kept, markers []*entry.Entry) {
	out = Release{Key: j.trace.key, Reason: j.reason, Entries: j.entries.Unpack(), Unreadable: j.unreadable}
	if j.giveUpUntil != 0 && j.giveUpUntil != never {
		out.Entries, kept = splitByAge(out.Entries, j.giveUpUntil)
	}
	notes := make([]*note.Note, len(out.Entries))
	for i, e := range out.Entries {
		notes[i] = &e.Note
	}
	var closing assembly.Closing
	caught := guard.Run(func() { closing = b.assemble(notes, j.goal) })
	if caught != nil {
		b.settings.Panicked(caught)
		closing = assembly.Closing{Done: slices.Repeat([]bool{true}, len(notes))}
		out.Unreadable = true
		b.MarkCutShort(out.Key)
	}

	out.Runs = closing.Runs
	for i := range out.Runs {
		out.Runs[i].Partial = out.Runs[i].Partial || j.partial
	}
	out.Done = make([]*entry.Entry, 0, len(out.Entries)+len(closing.Markers))
	for i, e := range out.Entries {
		if closing.Done[i] {
			out.Done = append(out.Done, e)
		} else {
			kept = append(kept, e)
		}
	}
	for _, made := range closing.Markers {
		marker := entry.New(made)
		marker.Size = entry.NoteSize(marker)
		markers = append(markers, marker)
	}
	return out, kept, markers
}

// MarkCutShort says that a trace may have lost calls, so that its runs report no skill as unused.
func (b *Buffer) MarkCutShort(key entry.Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cutShort.add(key)
}
