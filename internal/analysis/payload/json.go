// Package payload reads the payloads that agent frameworks put in attributes:
// tool results, arguments, chat messages and tool lists. It goes by shape, not
// by framework, and never fails: what it cannot parse is taken as text.
package payload

import (
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth is how many envelopes or encodings are opened around one value. What lies deeper is taken as text.
const maxDepth = 12

// value is the text of one JSON value, possibly cut short.
//
// gjson unescapes every string it passes while iterating, which for a chat
// history is nearly all of it. These methods only find where values end, and
// decode the few strings that are needed.
type value string

func parse(text string) value { return value(strings.TrimSpace(text)) }

func (v value) startsWith(c byte) bool { return len(v) > 0 && v[0] == c }
func (v value) isObject() bool         { return v.startsWith('{') }
func (v value) isArray() bool          { return v.startsWith('[') }
func (v value) isString() bool         { return v.startsWith('"') }
func (v value) isTrue() bool           { return v == "true" }

// isBlank reports whether v is absent, null, or an empty string, list or object.
func (v value) isBlank() bool {
	if v.isObject() || v.isArray() {
		rest := strings.TrimSpace(string(v[1:]))
		return rest == "}" || rest == "]"
	}
	return v == "" || v == "null" || v == `""`
}

// text returns a string's contents, nothing for null, and any other value as written.
func (v value) text() string {
	switch {
	case v == "null":
		return ""
	case !v.isString():
		return string(v)
	case strings.IndexByte(string(v), '\\') < 0:
		return strings.TrimSuffix(string(v[1:]), `"`)
	default:
		return v.unescaped()
	}
}

// shortEscapes maps the character after a backslash to the one that it stands for.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescaped copies the text between escapes whole, which is several times faster than gjson. It leaves any other escape to gjson.
func (v value) unescaped() string {
	var out strings.Builder
	out.Grow(len(v))
	rest := string(v[1:])
	for {
		at := strings.IndexByte(rest, '\\')
		if at < 0 {
			out.WriteString(strings.TrimSuffix(rest, `"`))
			return out.String()
		}
		out.WriteString(rest[:at])
		rest = rest[at:]
		if len(rest) < 2 || shortEscapes[rest[1]] == 0 {
			out.WriteString(gjson.Parse(`"` + rest).Str)
			return out.String()
		}
		out.WriteByte(shortEscapes[rest[1]])
		rest = rest[2:]
	}
}

// stringText returns a string's contents, and nothing for any other value.
func (v value) stringText() string {
	if !v.isString() {
		return ""
	}
	return v.text()
}

// decoded returns the JSON or repr inside a string, or v itself when it is not a string.
func (v value) decoded() value {
	if v.isString() {
		return structured(v.text())
	}
	return v
}

// valueEnd returns the index after the value that starts at s[start], and whether it was closed.
func valueEnd(s string, start int) (int, bool) {
	switch s[start] {
	case '"':
		return StringEnd(s, start)
	case '{', '[':
	default:
		i := start + 1
		for i < len(s) && s[i] > ' ' && s[i] != ',' && s[i] != ']' && s[i] != '}' {
			i++
		}
		return i, true
	}
	depth := 0
	for i := start; i < len(s); i++ {
		switch s[i] {
		case '"':
			end, _ := StringEnd(s, i)
			i = end - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(s), false
}

// cursor steps through the values of a list, or the keys and values of an object.
type cursor struct {
	text string
	at   int
}

func (c *cursor) next() (value, bool) {
	for c.at < len(c.text) && (c.text[c.at] <= ' ' || c.text[c.at] == ',' || c.text[c.at] == ':') {
		c.at++
	}
	if c.at >= len(c.text) || c.text[c.at] == ']' || c.text[c.at] == '}' {
		return "", false
	}
	start := c.at
	c.at, _ = valueEnd(c.text, start)
	return value(c.text[start:c.at]), true
}

// items yields the elements of a list. Lists glued end to end read as one.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		for rest := v; rest.isArray(); {
			c := cursor{text: string(rest), at: 1}
			for item, ok := c.next(); ok; item, ok = c.next() {
				if !yield(item) {
					return
				}
			}
			rest = parse(c.text[min(c.at+1, len(c.text)):])
		}
	}
}

type member struct {
	key   string
	value value
}

// object is the members of a JSON object, in order.
type object []member

// smallObject is room for the members of any envelope, so that reading one allocates nothing.
type smallObject [12]member

// members appends the members of an object to buf. rest is what follows the last one:
// "}" for a whole object, nothing for one that was cut, and more when something is glued on.
func (v value) members(buf *smallObject) (members object, rest string) {
	members = buf[:0]
	if !v.isObject() {
		return members, string(v)
	}
	c := cursor{text: string(v), at: 1}
	for {
		before := c.at
		key, ok := c.next()
		if !ok {
			return members, c.text[c.at:]
		}
		if !key.isString() {
			return members, c.text[before:]
		}
		item, _ := c.next()
		members = append(members, member{key.text(), item})
	}
}

// get returns the value of the first of keys that the object has.
func (o object) get(keys ...string) value {
	for _, key := range keys {
		for i := range o {
			if o[i].key == key {
				return o[i].value
			}
		}
	}
	return ""
}

func (o object) has(keys ...string) bool { return o.get(keys...) != "" }

// onlyHas reports whether every key of the object is one of keys.
func (o object) onlyHas(keys ...string) bool {
	for i := range o {
		if !slices.Contains(keys, o[i].key) {
			return false
		}
	}
	return true
}

// get returns the value of the first of keys that the object v has.
func (v value) get(keys ...string) value {
	var buf smallObject
	members, _ := v.members(&buf)
	return members.get(keys...)
}

// strings returns the contents of the strings in v, at any depth, apart from keys.
func (v value) strings() []string {
	var found []string
	for rest := string(v); ; {
		start := strings.IndexByte(rest, '"')
		if start < 0 {
			return found
		}
		end, _ := StringEnd(rest, start)
		if !strings.HasPrefix(rest[end:], ":") {
			found = append(found, value(rest[start:end]).text())
		}
		rest = rest[end:]
	}
}

// isWhole reports whether v is exactly one value that is not cut short.
func (v value) isWhole() bool {
	if v == "" {
		return false
	}
	end, closed := valueEnd(string(v), 0)
	return closed && end == len(v)
}

// Field returns the text of a member of a JSON object, or nothing. It does not scan what follows that member.
func Field(text, key string) string {
	v := parse(text)
	if !v.isObject() {
		return ""
	}
	c := cursor{text: string(v), at: 1}
	for name, _ := c.next(); name.isString(); name, _ = c.next() {
		item, _ := c.next()
		if name.text() == key {
			return item.text()
		}
	}
	return ""
}

// Unquote returns the contents of a JSON string, and any other text as it is.
func Unquote(text string) string {
	if v := parse(text); v.isString() && v.isWhole() {
		return v.text()
	}
	return text
}
