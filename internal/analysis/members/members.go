// Package members measures the members of a JSON result: their paths, their sizes, and which of them were used.
// Its time is linear in the text and its memory is bounded, however many distinct names the text has.
package members

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolusageprocessor/toolusageprocessor/internal/stamp"
)

const (
	// anyName stands for the names that are data, and for those past the limits.
	anyName = "*"
	// items is the name of the node that holds the items of a list.
	items = "[]"
	// An object with more distinct names than maxNames is taken for a map.
	maxNames = 96
	maxNodes = 384
	// What lies deeper than maxDepth counts as one value.
	maxDepth = 8
	// An object is also taken for a map when so many of its members, and all of them, are records of one shape.
	minMapRecords = 3
)

// A node is all the values that have one path. Nodes refer to each other by index, and 0 is both the root and none.
type node struct {
	name                    string
	firstChild, nextSibling int32
	children                int32

	// values counts the values with this path. The other fields describe those that are no filled list or object.
	values  int
	bytes   int
	used    bool
	numbers int
	sum     float64
}

// A Shape is the members of one result.
type Shape struct {
	nodes []node
	// These are scratch memory for Fields.
	paths  []byte
	leaves []leaf
}

var shapes = sync.Pool{New: func() any { return new(Shape) }}

// Read returns the shape of a JSON object or list, or nil for any other text. The caller must release it.
// reached is as in citation.Signs.
func Read(text string, reached []uint32) *Shape {
	return read(walker{text: text, reached: reached, hasEscapes: strings.Contains(text, `\`)})
}

// ReadNumbers is Read for a caller of Totals.
func ReadNumbers(text string) *Shape { return read(walker{text: text, addsNumbers: true}) }

func read(w walker) *Shape {
	first := w.peek()
	if first != '{' && first != '[' {
		return nil
	}
	w.Shape = shapes.Get().(*Shape)
	w.nodes = append(w.nodes[:0], node{})
	if !w.value(0, w.at, 0) || w.peek() != 0 {
		w.Release()
		return nil
	}
	return w.Shape
}

// Release frees the shape's memory for another result.
func (s *Shape) Release() {
	// The names are parts of the result, which must not stay in memory.
	clear(s.nodes)
	shapes.Put(s)
}

// HasListOf reports whether the lists or the map at some path have that many items.
func (s *Shape) HasListOf(count int) bool {
	return slices.ContainsFunc(s.nodes, func(n node) bool { return n.values == count && (n.name == items || n.name == anyName) })
}

// HasRows reports whether the result is a list of several records, perhaps with a count and a cursor beside it.
func (s *Shape) HasRows() bool {
	const maxMembers = 3
	if s.nodes[0].children > maxMembers {
		return false
	}
	return slices.ContainsFunc(s.nodes, func(n node) bool { return n.name == items && n.values > 1 && n.children > 1 })
}

// Totals yields the sum and the mean of the numbers at each path that has several.
func (s *Shape) Totals(yield func(float64) bool) {
	for i := range s.nodes {
		n := &s.nodes[i]
		if n.numbers > 1 && (!yield(n.sum) || !yield(n.sum/float64(n.numbers))) {
			return
		}
	}
}

// A leaf is a stamp.Field whose path is still a part of Shape.paths.
type leaf struct {
	from, to int
	bytes    int
	used     bool
}

// Fields returns the members that hold values, by path. Those past stamp.MaxFields are joined under "*".
func (s *Shape) Fields() []stamp.Field {
	s.paths = s.paths[:0]
	s.leaves = s.leaves[:0]
	var room [128]byte
	s.addLeaves(0, room[:0])
	paths := string(s.paths)
	fields := make([]stamp.Field, len(s.leaves))
	for i, l := range s.leaves {
		fields[i] = stamp.Field{Path: paths[l.from:l.to], Bytes: int64(l.bytes), Used: l.used}
	}
	return fields
}

func (s *Shape) addLeaves(at int32, path []byte) {
	n := &s.nodes[at]
	if n.bytes > 0 && len(path) > 0 {
		s.addLeaf(path, n)
	}
	isMap := s.isMap(n)
	for child := n.firstChild; child != 0; child = s.nodes[child].nextSibling {
		name := s.nodes[child].name
		if isMap && name != items {
			name = anyName
		}
		longer := path
		if name != items && len(path) > 0 {
			longer = append(longer, '.')
		}
		s.addLeaves(child, append(longer, name...))
	}
}

func (s *Shape) addLeaf(path []byte, n *node) {
	hasPath := func(l leaf) bool { return string(s.paths[l.from:l.to]) == string(path) }
	at := slices.IndexFunc(s.leaves, hasPath)
	if at < 0 && len(s.leaves) >= stamp.MaxFields-1 {
		path = []byte(anyName)
		at = slices.IndexFunc(s.leaves, hasPath)
	}
	if at < 0 {
		at = len(s.leaves)
		s.leaves = append(s.leaves, leaf{from: len(s.paths), to: len(s.paths) + len(path)})
		s.paths = append(s.paths, path...)
	}
	s.leaves[at].bytes += n.bytes
	s.leaves[at].used = s.leaves[at].used || n.used
}

// isMap reports an object whose names look like a schema's one by one, but are data, such as the names of users.
func (s *Shape) isMap(n *node) bool {
	if n.children < minMapRecords || n.children > maxNames {
		return n.children > maxNames
	}
	var opening string
	for child := n.firstChild; child != 0; child = s.nodes[child].nextSibling {
		first := s.nodes[child].firstChild
		if first == 0 || s.nodes[first].name == items || opening != "" && s.nodes[first].name != opening {
			return false
		}
		opening = s.nodes[first].name
	}
	return true
}

// isSchemaName reports a name such as unit_price or line2. An address, id, date or phrase is data.
func isSchemaName(name string) bool {
	const maxBytes, maxDigits = 48, 3
	digits := 0
	for _, c := range []byte(strings.TrimLeft(name, "@$")) {
		switch {
		case c >= '0' && c <= '9':
			digits++
		case c < 0x80 && c != '_' && c != '-' && (c|0x20 < 'a' || c|0x20 > 'z'):
			return false
		}
	}
	// Digits may only end a name that is in lower case, as in sha256.
	stem := strings.TrimRight(name, "0123456789")
	endsWell := digits == 0 || digits == len(name)-len(stem) && stem != "" && stem[len(stem)-1] >= 'a'
	return name != "" && len(name) <= maxBytes && digits <= maxDigits && endsWell
}
