package citation

import (
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
)

// maxDepth is how deep in the arguments the order of members is ignored.
const maxDepth = 32

// A container is the running hash of an object or list that is being read.
type container struct {
	// members is the sum of an object's finished members, which no order changes.
	members uint64
	current uint64
	object  bool
}

func chainHash(h, next uint64) uint64 { return key(bits.RotateLeft64(h, 23) ^ next + 1).mix() }

// hashArguments hashes JSON or a Python literal so that the order of members,
// escapes and the space between values make no difference. It needs no valid
// document. Other text is hashed word by word.
func hashArguments(text string) uint64 {
	text = strings.TrimSpace(text)
	var stack [maxDepth]container
	top := &stack[0]
	if text == "" || !strings.ContainsRune(`{["`, rune(text[0])) {
		for field := range strings.FieldsSeq(text) {
			top.current = chainHash(top.current, xxhash.Sum64String(field))
		}
		return top.current
	}
	depth := 0
	excess := 0
	for i := 0; i < len(text); {
		c := text[i]
		end := i + 1
		opens := c == '{' || c == '['
		closes := c == '}' || c == ']'
		switch {
		case c <= ' ':
		case c == '"' || c == '\'':
			end, _ = payload.StringEnd(text, i)
			top.current = chainHash(top.current, ^hashString(text[i:end]))
		case opens && depth+1 < maxDepth:
			depth++
			top = &stack[depth]
			*top = container{object: c == '{'}
		case closes && depth > 0 && excess == 0:
			h := chainHash(top.members+chainHash(top.current, 0), uint64(c))
			depth--
			top = &stack[depth] //nolint:gosec // depth was above zero.
			top.current = chainHash(top.current, h)
		case c == ',' && top.object && excess == 0:
			top.members += chainHash(top.current, 0)
			top.current = 0
		default:
			excess = max(0, excess+btoi(opens)-btoi(closes))
			for isAlnum(c) && end < len(text) && isAlnum(text[end]) {
				end++
			}
			top.current = chainHash(top.current, xxhash.Sum64String(text[i:end]))
		}
		i = end
	}
	var h uint64
	for _, open := range stack[:depth+1] {
		h = chainHash(chainHash(h, open.members), open.current)
	}
	return h
}

// hashString hashes the content of a quoted string, which may lack its closing quote.
func hashString(quoted string) uint64 {
	if quoted[0] == '"' && strings.Contains(quoted, `\`) {
		if content := gjson.Parse(quoted).Str; content != "" {
			return xxhash.Sum64String(content)
		}
	}
	return xxhash.Sum64String(strings.TrimSuffix(quoted[1:], quoted[:1]))
}
