package journal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
	"github.com/toolusageprocessor/toolusageprocessor/internal/filltest"
	"github.com/toolusageprocessor/toolusageprocessor/internal/holding/entry"
	"github.com/toolusageprocessor/toolusageprocessor/internal/storagetest"
)

func TestEveryFieldIsStored(t *testing.T) {
	// These fields mean something only in one process.
	for want := range filltest.Values[note.Note]("Arrived", "Borrowed", "Held") {
		disk := storagetest.NewDisk()
		j, _ := open(t, disk)
		require.NoError(t, j.Write(t.Context(), []entry.Batch{{Entries: []*entry.Entry{entry.New(*want)}}}))
		_, found := open(t, disk)

		require.Len(t, found.Batches, 1)
		if !assert.Equal(t, *want, found.Batches[0].Entries[0].Note, "add the field to stored.go and convert.go") {
			return
		}
	}
}

func open(t *testing.T, disk *storagetest.Disk) (*Journal, Recovered) {
	t.Helper()
	j, found, err := Open(t.Context(), disk)
	require.NoError(t, err)
	return j, found
}
