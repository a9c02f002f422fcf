package payload

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// plainStringEnd is StringEnd a byte at a time.
func plainStringEnd(s string, start int) (int, bool) {
	for at := start + 1; at < len(s); at++ {
		switch s[at] {
		case '\\':
			at++
		case s[start]:
			return at + 1, true
		}
	}
	return len(s), false
}

func TestStringEndsAtItsFirstQuoteThatIsNotEscaped(t *testing.T) {
	pieces := []string{`\"`, `\'`, `\\`, `\`, `"`, `'`, "a", "é", "\xa2", "words of prose", strings.Repeat("x", nearBytes), `\"key\": `}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		text.WriteString([]string{`{"`, `{'`}[random.IntN(2)])
		for range random.IntN(16) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}

		end, closed := StringEnd(text.String(), 1)

		wantEnd, wantClosed := plainStringEnd(text.String(), 1)
		require.Equal(t, wantEnd, end, text.String())
		require.Equal(t, wantClosed, closed, text.String())
	}
}
