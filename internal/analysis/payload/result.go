package payload

import (
	"slices"
	"strings"
)

// State says what a result holds.
type State uint8

// The states of a result.
const (
	// Unreadable is a result that was not recorded, was hidden, or holds only media.
	Unreadable State = iota
	Empty
	Readable
)

// Result is a tool's result with its envelopes removed.
type Result struct {
	State State
	Text  string
	// Failed is set when an envelope, or the top level of the payload, reports a failure.
	Failed bool
	// Deferred is set when the text is a framework's notice that the call waits for approval, or was not allowed to run.
	Deferred bool
	// Partial is set when the model was given more than Text, in a form that only the provider can read.
	Partial bool
	// Tool and CallID are set when an envelope names them.
	Tool   string
	CallID string
}

// Unwrap removes the envelopes and encodings around a recorded result. Text may share memory with raw.
func Unwrap(raw string) Result {
	var r Result
	if raw != "" {
		r.open(raw, 0)
	}
	return r
}

func (r *Result) set(state State, text string) {
	r.State = state
	r.Text = text
}

func (r *Result) open(text string, depth int) {
	v := structured(text)
	switch {
	case depth > maxDepth:
		r.set(Readable, text)
	case v.isString() && isOneString(v):
		r.open(v.text(), depth+1)
	case strings.HasPrefix(string(v), untrustedOpening):
		r.openUntrusted(string(v), depth)
	case v.isObject():
		r.openObject(v, depth)
	case isBlocks(v):
		r.openBlocks(v, depth)
	case IsPlaceholder(string(v)) || isDataURL(string(v)):
		r.set(Unreadable, "")
	case holdsNothing(v, 0) || saysNothingFound(string(v)):
		r.set(Empty, string(v))
	default:
		r.set(Readable, text)
		r.readStock(v)
	}
}

// readStock notes what a framework's stock sentence says of the call.
func (r *Result) readStock(v value) {
	failed, stopped := stockReport(string(v))
	r.Failed = r.Failed || failed
	r.Deferred = r.Deferred || stopped
}

// isOneString tells a JSON string, whole or cut, from prose that opens with a quotation.
func isOneString(v value) bool {
	end, _ := StringEnd(string(v), 0)
	return end == len(v)
}

func isDataURL(text string) bool {
	return strings.HasPrefix(text, "data:") && strings.Contains(text[:min(len(text), 100)], ";base64,")
}

func (r *Result) openObject(v value, depth int) {
	var buf smallObject
	o, rest := v.members(&buf)
	if len(rest) > 1 {
		r.set(Readable, string(v))
		return
	}
	r.Failed = r.Failed || reportsFailure(o)
	r.Deferred = r.Deferred || reportsStop(o)
	r.Partial = r.Partial || o.has("encrypted_content")
	kind := o.get("type").text()
	inner := r.payload(o, kind)
	switch {
	case isHostedItem(kind):
		r.openHostedItem(o, depth)
	case isMedia(o):
		r.set(Unreadable, "")
	case inner != "":
		r.open(string(inner), depth+1)
	case isReplyType(kind) && o.onlyHas("type", "id", "name"):
		// With content off, Pydantic AI still records the envelope.
		r.set(Unreadable, "")
	case rest != "" && objectHoldsNothing(o, 0):
		r.set(Empty, string(v))
	default:
		r.set(Readable, string(v))
	}
}

func reportsFailure(o object) bool { return slices.ContainsFunc(o, isFailureMark) }

func isFailureMark(m member) bool {
	v := m.value
	switch m.key {
	case "isError", "is_error":
		return v.isTrue()
	case "success", "ok":
		return v == "false"
	case "status", "response_status":
		return strings.EqualFold(string(v), `"error"`)
	case "type":
		return v == `"error-text"` || v == `"error-json"` || strings.HasSuffix(string(v), `_tool_result_error"`)
	case "error":
		// A number is a measurement or a code of 0, not a report.
		canTell := v.isString() || v.isObject() || v.isArray()
		return v.isTrue() || canTell && !holdsNothing(v, 0)
	}
	return false
}

// reportsStop reports whether an envelope says that the call waits for approval, or was not allowed to run.
func reportsStop(o object) bool {
	// A status such as pending_approval is left out, since it is as often that of a record which the tool has read.
	switch o.get("status", "type") {
	case `"execution-denied"`, `"approval_required"`, `"requires_approval"`, `"confirmation_required"`, `"requires_confirmation"`:
		return true
	}
	reason := o.get("error").stringText()
	return reason != "" && IsStopError(reason)
}

// payload returns what an envelope wraps, or nothing when o is the payload itself.
// It notes the tool and the call that the envelope names.
func (r *Result) payload(o object, kind string) value {
	switch {
	case o.has("lc") && o.has("kwargs"):
		return o.get("kwargs")
	case isReplyType(kind) || o.has("tool_call_id", "toolUseId", "tool_use_id", "toolCallId"):
		r.Tool = o.get("name", "toolName").text()
		r.CallID = o.get(replyIDKeys...).text()
		return o.get("response", "result", "output", "content", "contents", "parts", "server_tool_call_response", "outputs")
	case o.has("response") && o.has("name") && o.onlyHas("id", "name", "response", "will_continue", "scheduling", "parts"):
		r.Tool = o.get("name").text()
		r.CallID = o.get("id").text()
		return o.get("response")
	case kind == "web_fetch_result":
		return o.get("content")
	case kind == "document" && o.get("source").get("type") == `"text"`:
		return o.get("source").get("data")
	case kind == "tool" && o.has("data"):
		return o.get("data")
	case o.has("lg_name", "goto") && o.has("update"):
		return last(o.get("update").get("messages"))
	case o.has("page_content", "pageContent"):
		return o.get("page_content", "pageContent")
	case o.has("raw_input", "blocks") && o.has("tool_name"):
		r.Tool = o.get("tool_name").text()
		return o.get("content", "blocks", "raw_output")
	case o.has("subAgentThreadId", "subAgentToolResults"):
		return o.get("text")
	case o.has("stdout") && o.has("interrupted"):
		return firstFilled(o.get("stdout"), o.get("stderr"))
	case o.has("isError", "is_error") && o.has("content", "result"), isBlocks(o.get("content")):
		return firstFilled(o.get("content", "result"), o.get("structuredContent", "structured_content"))
	case len(o) == 1 && o.has("message_content"):
		return o[0].value
	case isBlock(o):
		return o.get("text", "json", "value", "content", "resource")
	case o.onlyHas("output", "kwargs"), o.onlyHas("result"), o.onlyHas("$value"), o.onlyHas("content"), o.onlyHas("documents", "count"):
		return o.get("output", "result", "$value", "content", "documents")
	}
	return ""
}

func firstFilled(preferred, other value) value {
	if preferred.isBlank() && !other.isBlank() {
		return other
	}
	return preferred
}

func last(list value) (item value) {
	for next := range list.items() {
		item = next
	}
	return item
}
