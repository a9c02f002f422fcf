package members

import (
	"strconv"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/citation"
	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
)

// A walker reads a text once, and adds each value to the node of its path. It takes Python's literals too.
type walker struct {
	*Shape
	text string
	at   int
	// reached holds offsets in the text with its escapes resolved, which so far is shorter by shrunk bytes.
	reached []uint32
	shrunk  int
	// hasEscapes is unset for a text with no backslash, in which shrunk stays 0.
	hasEscapes bool
	// nameReached is set when the name of the member being read was reached.
	nameReached bool
	addsNumbers bool
}

// peek skips white space and separators, and returns the next byte, or 0 at the end.
func (w *walker) peek() byte {
	for ; w.at < len(w.text); w.at++ {
		c := w.text[w.at]
		if c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
	return 0
}

// passReached drops the offsets that have been read past, and reports whether there were any.
func (w *walker) passReached() (found bool) {
	for len(w.reached) > 0 && int(w.reached[0]) < w.at-w.shrunk {
		w.reached = w.reached[1:]
		found = true
	}
	return found
}

// value reads the value of a member or item that starts at from, and reports whether it is whole.
func (w *walker) value(at int32, from, depth int) bool {
	first := w.peek()
	start := w.at
	w.nodes[at].values++
	if depth < maxDepth && (first == '{' || first == '[') {
		w.at++
		if next := w.peek(); next != '}' && next != ']' {
			return w.contents(at, first == '{', depth+1)
		}
		w.at = start
	}
	if !w.skip() {
		return false
	}
	n := &w.nodes[at]
	// The byte that is added is the comma.
	n.bytes += w.at - from + 1
	valueReached := w.passReached()
	n.used = n.used || valueReached || w.nameReached && (n.name == anyName || isFlag(w.text[start:w.at]))
	if w.addsNumbers && (first == '-' || first >= '0' && first <= '9') {
		number, _ := strconv.ParseFloat(w.text[start:w.at], 64)
		n.sum += number
		n.numbers++
	}
	return true
}

// isFlag reports a value that an answer can use only by giving the member's name.
func isFlag(value string) bool {
	switch value {
	case "true", "false", "null", "True", "False", "None", "[]", `"yes"`, `"no"`:
		return true
	}
	return false
}

// contents reads the members of an object, or the items of a list, up to its end.
func (w *walker) contents(parent int32, isObject bool, depth int) bool {
	var child int32
	for {
		next := w.peek()
		if next == '}' || next == ']' {
			w.at++
			return true
		}
		from := w.at
		name := items
		if isObject {
			if next != '"' && next != '\'' || !w.skipString() {
				return false
			}
			name = w.text[from+1 : w.at-1]
		}
		w.nameReached = w.passReached()
		child = w.childOf(parent, child, name, isObject)
		if !w.value(child, from, depth) {
			return false
		}
	}
}

// childOf returns the node for a name. Rows repeat their names in order, so it tries the one after the previous first.
func (w *walker) childOf(parent, previous int32, name string, isMember bool) int32 {
	guess := w.nodes[parent].firstChild
	if previous != 0 && isMember {
		guess = w.nodes[previous].nextSibling
	}
	if guess != 0 && w.nodes[guess].name == name {
		return guess
	}
	if isMember && (w.nodes[parent].children > maxNames || !isSchemaName(name)) {
		name = anyName
	}
	if previous != 0 && w.nodes[previous].name == name {
		return previous
	}
	var last int32
	for child := w.nodes[parent].firstChild; child != 0; child = w.nodes[child].nextSibling {
		if w.nodes[child].name == name {
			return child
		}
		last = child
	}
	if len(w.nodes) >= maxNodes && name != anyName && name != items {
		return w.childOf(parent, 0, anyName, false)
	}
	return w.addChild(parent, last, name)
}

func (w *walker) addChild(parent, last int32, name string) int32 {
	child := int32(len(w.nodes))
	w.nodes = append(w.nodes, node{name: name})
	w.nodes[parent].children++
	if last == 0 {
		w.nodes[parent].firstChild = child
	} else {
		w.nodes[last].nextSibling = child
	}
	return child
}

// skip steps over a value of any kind, and reports whether it is whole.
func (w *walker) skip() bool {
	open := 0
	for {
		switch w.peek() {
		case 0:
			return false
		case '"', '\'':
			if !w.skipString() {
				return false
			}
		case '{', '[':
			open++
			w.at++
		case '}', ']':
			open--
			w.at++
		default:
			for w.at < len(w.text) && !endsWord(w.text[w.at]) {
				w.at++
			}
		}
		if open <= 0 {
			return open == 0
		}
	}
}

func endsWord(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// skipString steps over a quoted string, and reports whether it is closed.
func (w *walker) skipString() bool {
	start := w.at
	end, closed := payload.StringEnd(w.text, start)
	w.at = end
	if w.hasEscapes && len(w.reached) > 0 {
		w.shrunk += end - start - citation.UnescapedLen(w.text[start:end])
	}
	return closed
}
