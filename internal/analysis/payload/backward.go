package payload

import "strings"

// cutLastObject takes the last item off a JSON list that lacks its closing bracket.
// It returns no item when that is not an object, or when the list is not the outermost one.
func cutLastObject(open string) (before string, item value) {
	open = strings.TrimRight(open, ", \t\r\n")
	if !strings.HasSuffix(open, "}") {
		return "", ""
	}
	start := objectStart(open)
	if start < 0 {
		return "", ""
	}
	before = open[:start]
	previous := strings.TrimSpace(before)
	if previous != "[" && !strings.HasSuffix(previous, ",") {
		return "", ""
	}
	return before, value(open[start:])
}

// objectStart returns the index at which the object that s ends with opens, or -1.
func objectStart(s string) int {
	depth := 0
	for i := len(s) - 1; i >= 0; i-- {
		switch s[i] {
		case '"':
			// A quote that is escaped shows that s ends inside a string.
			if isEscaped(s, i) {
				return -1
			}
			i = openingQuote(s[:i])
		case '}', ']':
			depth++
		case '{', '[':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}
