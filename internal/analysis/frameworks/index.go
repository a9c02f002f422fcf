package frameworks

import (
	"cmp"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
)

// index finds a span's kind and frameworks in one pass over its attributes,
// at a cost that does not grow with the number of frameworks.
type index struct {
	keys map[string][]keyRule
	// keyLengths has, for each value of endsOf, a bit for each length of key, and so rules out most keys without hashing.
	keyLengths [256]uint64
	// names has the rules for span names by their first byte, the longest first.
	names [256][]nameRule
	rules int
}

// frameworkSet has a bit for each framework of an index.
type frameworkSet uint64

// rule is one claim on a span. Of two claims, the one of lower rank wins.
type rule struct {
	rank      int
	framework frameworkSet
}

type keyRule struct {
	rule
	marker
	sign bool
}

type nameRule struct {
	rule
	name   string
	prefix bool
	kind   note.Kind
}

// newIndex takes frameworks in order of precedence, of which the first is the user's mapping.
func newIndex(frameworks []*framework) *index {
	x := &index{keys: map[string][]keyRule{}}
	for i, f := range frameworks {
		x.add(f, 1<<i)
	}
	for _, rules := range x.names {
		slices.SortFunc(rules, func(a, b nameRule) int {
			return cmp.Or(cmp.Compare(len(b.name), len(a.name)), cmp.Compare(a.rank, b.rank))
		})
	}
	return x
}

func (x *index) add(f *framework, bit frameworkSet) {
	for _, m := range f.markers {
		x.addKey(keyRule{rule: x.nextRule(bit), marker: m})
	}
	for _, key := range f.signs {
		x.addKey(keyRule{rule: x.nextRule(bit), marker: marker{key: key}, sign: true})
	}
	byName := x.nextRule(bit)
	for pattern, kind := range f.spanNames {
		name, prefix := strings.CutSuffix(pattern, "*")
		x.names[name[0]] = append(x.names[name[0]], nameRule{rule: byName, name: name, prefix: prefix, kind: kind})
	}
}

func (x *index) nextRule(framework frameworkSet) rule {
	x.rules++
	return rule{rank: x.rules, framework: framework}
}

func (x *index) addKey(r keyRule) {
	x.keys[r.key] = append(x.keys[r.key], r)
	x.keyLengths[endsOf(r.key)] |= 1 << (len(r.key) % 64)
}

// endsOf mixes a key's first and last byte. The first alone would let common keys through, such as server.address.
func endsOf(key string) byte { return key[0] ^ key[len(key)-1]<<3 }

// claims gathers the rules that match one span.
type claims struct {
	kind    note.Kind
	rank    int
	present frameworkSet
}

// mappingBit is the user's mapping in a frameworkSet.
const mappingBit frameworkSet = 1

// tierSize is more than the rank of any rule, so that a claim's tier counts before its rule's rank.
const tierSize = 1 << 10

// tier puts the mapping's claims first. Of the others a tool's come first and a step's last, because wrappers
// call tools and model requests mere steps, and ADK gives its tool spans a model span's keys.
func (r rule) tier(kind note.Kind) int {
	switch {
	case r.framework == mappingBit:
		return 0
	case kind == tool:
		return 1
	case kind == step:
		return 3
	}
	return 2
}

func (c *claims) add(r rule, kind note.Kind) {
	c.present |= r.framework
	rank := r.tier(kind)*tierSize + r.rank
	if c.rank == 0 || rank < c.rank {
		c.kind = kind
		c.rank = rank
	}
}

func (x *index) classify(s ptrace.Span) (note.Kind, frameworkSet) {
	var c claims
	for key, value := range s.Attributes().All() {
		if key != "" && x.keyLengths[endsOf(key)]&(1<<(len(key)%64)) != 0 {
			x.matchKey(&c, s, key, value)
		}
	}
	if s.Name() != "" {
		x.matchName(&c, s.Name())
	}
	return c.kind, c.present
}

func (x *index) matchName(c *claims, name string) {
	rules := x.names[name[0]]
	for i := range rules {
		r := &rules[i]
		if name == r.name || r.prefix && strings.HasPrefix(name, r.name) {
			c.add(r.rule, r.kind)
		}
	}
}

func (x *index) matchKey(c *claims, s ptrace.Span, key string, value pcommon.Value) {
	rules := x.keys[key]
	for i := range rules {
		r := &rules[i]
		kind, listed := r.values[value.Str()]
		if len(r.values) > 0 && value.Type() != pcommon.ValueTypeStr {
			kind, listed = r.values[value.AsString()]
		}
		switch {
		case r.sign:
			c.present |= r.framework
		case listed:
			c.add(r.rule, kind)
		case r.otherwise != none && (r.with == "" || has(s, r.with)):
			c.add(r.rule, r.otherwise)
		}
	}
}

func has(s ptrace.Span, key string) bool {
	_, ok := s.Attributes().Get(key)
	return ok
}
