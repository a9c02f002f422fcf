package frameworks

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/payload"
)

// marks are what gateways, MCP clients and SDKs add to a tool's span. No convention
// names most of them, so they are known by the end of their key, whatever its prefix.
type marks struct {
	server string
	hints  payload.Hints
	// stopped is set when the call waits for approval, or a policy or a person did not let it run.
	stopped      bool
	argumentsCut bool
	resultCut    bool
}

func (s *span) marks() marks {
	var m marks
	for key, value := range s.Attributes().All() {
		dot := strings.LastIndexByte(key, '.')
		m.read(key[:max(dot, 0)], key[dot+1:], value)
	}
	return m
}

// read takes one attribute, whose key is subject.property.
func (m *marks) read(subject, property string, value pcommon.Value) {
	switch property {
	case "mcp_server", "mcp_server_name", "mcpServer", "server_label":
		m.server = value.Str()
	case "name":
		if strings.HasSuffix(subject, "mcp.server") || strings.HasSuffix(subject, "mcp_server") {
			m.server = value.Str()
		}
	case "server", "server_name", "serverName":
		if strings.Contains(subject, "mcp") {
			m.server = value.Str()
		}
	case "readOnlyHint", "read_only_hint":
		m.hints.ReadOnly = isTrue(value)
	case "destructiveHint", "destructive_hint":
		m.hints.Destructive = isTrue(value)
	case "annotations", "metadata":
		hints := payload.ReadHints(value.AsString())
		m.hints.ReadOnly = m.hints.ReadOnly || hints.ReadOnly
		m.hints.Destructive = m.hints.Destructive || hints.Destructive
	case "truncated", "output_truncated", "result_truncated", "input_truncated", "arguments_truncated":
		m.readCut(subject+property, value)
	case "blocked", "denied", "rejected", "deferred", "interrupted", "blocked_by_policy":
		m.stopped = m.stopped || isTrue(value) && !isContent(subject)
	case "allowed", "approved", "permitted":
		m.stopped = m.stopped || isFalse(value) && !isContent(subject)
	case "decision", "verdict", "effect", "action", "status", "outcome", "state", "result":
		m.stopped = m.stopped || isStopWord(value.Str()) && isControl(subject, property)
	}
}

func (m *marks) readCut(key string, value pcommon.Value) {
	if !isTrue(value) {
		return
	}
	if strings.Contains(key, "input") || strings.Contains(key, "arguments") {
		m.argumentsCut = true
	} else {
		m.resultCut = true
	}
}

// isContent reports whether a key is part of a call's flattened arguments or result, which are the tool's own data.
func isContent(subject string) bool {
	return payload.ContainsAny(subject, "argument", "args", "param", "input", "output", "result", "response")
}

// isControl reports whether a key tells what was decided about the call itself.
func isControl(subject, property string) bool {
	if isContent(subject) {
		return false
	}
	if payload.ContainsAny(subject, "policy", "permission", "approval", "guardrail", "authz", "authorization", "confirmation") {
		return true
	}
	aboutCall := strings.HasSuffix(subject, "tool") || strings.HasSuffix(subject, "call") || strings.HasSuffix(subject, "mcp")
	return aboutCall && property != "result" && property != "action"
}

func isStopWord(word string) bool {
	if len(word) > len("approval_requested") {
		return false
	}
	switch strings.ToLower(word) {
	case "deny", "denied", "block", "blocked", "reject", "rejected", "declined", "forbid", "forbidden",
		"pending", "pending_approval", "awaiting_approval", "approval_required", "approval_requested", "requires_approval",
		"interrupted", "suspended", "paused", "deferred":
		return true
	}
	return false
}

func isTrue(value pcommon.Value) bool {
	return value.Bool() || strings.EqualFold(value.Str(), "true")
}

func isFalse(value pcommon.Value) bool {
	return value.Type() == pcommon.ValueTypeBool && !value.Bool() || strings.EqualFold(value.Str(), "false")
}
