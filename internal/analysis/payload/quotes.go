package payload

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// nearBytes is how far the next quote is looked for eight bytes at a time. Most strings of JSON end sooner,
// and JSON inside a string has an escaped quote in every few bytes. Beyond it, strings.IndexByte is worth its call.
const nearBytes = 24

// StringEnd returns the index after the string that opens with the quote at s[start], and whether it was closed.
func StringEnd(s string, start int) (int, bool) {
	quote := s[start]
	at := start + 1
	for {
		for near := at + nearBytes; at < near && at+wordBytes <= len(s); at += wordBytes {
			for quotes := bytesEqual(wordAt(s, at), quote); quotes != 0; quotes &= quotes - 1 {
				end := at + bits.TrailingZeros64(quotes)/8
				if !isEscaped(s, end) {
					return end + 1, true
				}
				near = end + nearBytes
			}
		}
		next := strings.IndexByte(s[at:], quote)
		if next < 0 {
			return len(s), false
		}
		at += next + 1
		if !isEscaped(s, at-1) {
			return at, true
		}
	}
}

// isEscaped reports whether an odd number of backslashes comes before s[at].
func isEscaped(s string, at int) bool {
	escaped := false
	for ; at > 0 && s[at-1] == '\\'; at-- {
		escaped = !escaped
	}
	return escaped
}

// openingQuote returns the index of the last quote that does not follow a backslash, or -1.
// It tests eight bytes at a time, since a result that is JSON has an escaped quote in every few.
func openingQuote(s string) int {
	end := len(s)
	for ; end > wordBytes; end -= wordBytes {
		start := end - wordBytes
		quotes := bytesEqual(wordAt(s, start), '"') &^ bytesEqual(wordAt(s, start-1), '\\')
		if quotes != 0 {
			return end - 1 - bits.LeadingZeros64(quotes)/8
		}
	}
	for i := end - 1; i >= 0; i-- {
		if s[i] == '"' && (i == 0 || s[i-1] != '\\') {
			return i
		}
	}
	return -1
}

const wordBytes = 8

func wordAt(s string, start int) uint64 {
	return binary.LittleEndian.Uint64([]byte(s[start : start+wordBytes]))
}

// bytesEqual returns a word that has the top bit set in each byte where word has char.
func bytesEqual(word uint64, char byte) uint64 {
	const eachByte = 0x0101010101010101
	const lowBits = 0x7f * eachByte
	difference := word ^ uint64(char)*eachByte
	return ^((difference&lowBits + lowBits) | difference | lowBits)
}
