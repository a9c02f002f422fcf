package toolusageprocessor

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/toolusageprocessor/toolusageprocessor/internal/structuredtest"
)

// mover takes content off a span and puts it in a record. It reports whether there was any.
type mover func(ptrace.Span, plog.LogRecord) bool

func toDetails(structured bool) mover {
	return func(span ptrace.Span, record plog.LogRecord) bool {
		operation, _ := span.Attributes().Get("gen_ai.operation.name")
		if operation == (pcommon.Value{}) || operation.Str() != "chat" && operation.Str() != "generate_content" {
			return false
		}
		record.SetEventName("gen_ai.client.inference.operation.details")
		for _, key := range []string{"gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.system_instructions"} {
			value, ok := span.Attributes().Get(key)
			if !ok {
				continue
			}
			moved := record.Attributes().PutEmpty(key)
			value.CopyTo(moved)
			if structured && gjson.Valid(value.Str()) {
				structuredtest.Set(moved, gjson.Parse(value.Str()))
			}
			span.Attributes().Remove(key)
		}
		return record.Attributes().Len() > 0
	}
}

var (
	adotRoles = map[string]string{
		"input.value": "user", "output.value": "assistant", "traceloop.entity.input": "user", "traceloop.entity.output": "assistant",
		"gen_ai.input.messages": "user", "gen_ai.output.messages": "assistant", "gen_ai.system_instructions": "system", "system_prompt": "system",
	}
	adotEventRoles = map[string]string{
		"gen_ai.system.message": "system", "gen_ai.user.message": "user", "gen_ai.assistant.message": "assistant",
		"gen_ai.tool.message": "tool", "gen_ai.choice": "assistant",
	}
	adotIndexed = regexp.MustCompile(`^(llm\.(?:in|out)put_messages\.\d+\.message|gen_ai\.(?:prompt|completion)\.\d+)\.content$`)
)

// toADOT does what the exporter of the AWS Distro for OpenTelemetry does.
func toADOT(span ptrace.Span, record plog.LogRecord) bool {
	sides := map[string][]any{}
	add := func(role string, content any) {
		side := "input"
		if role == "assistant" {
			side = "output"
		}
		sides[side] = append(sides[side], map[string]any{"role": role, "content": content})
	}
	all := span.Attributes().AsRaw()
	take := func(key string, value pcommon.Value) bool {
		role := adotRoles[key]
		if indexed := adotIndexed.FindStringSubmatch(key); indexed != nil {
			role, _ = all[indexed[1]+".role"].(string)
		}
		if role != "" {
			add(role, value.AsRaw())
		}
		return role != ""
	}
	span.Attributes().RemoveIf(take)
	span.Events().RemoveIf(func(event ptrace.SpanEvent) bool {
		role := adotEventRoles[event.Name()]
		if role != "" {
			add(role, event.Attributes().AsRaw())
		}
		event.Attributes().RemoveIf(take)
		return role != ""
	})
	body := map[string]any{}
	for side, messages := range sides {
		body[side] = map[string]any{"messages": messages}
	}
	return record.Body().FromRaw(body) == nil && len(body) > 0
}

// moveContent returns a copy of the traces that lacks their content, and the records that have it.
func moveContent(requests []ptrace.Traces, move mover) (traces []export, logs export) {
	logs = export{isLogs: true, logs: plog.NewLogs()}
	records := logs.logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, td := range requests {
		bare := ptrace.NewTraces()
		td.CopyTo(bare)
		traces = append(traces, export{traces: bare})
		scopes := singleSpans([]ptrace.Traces{bare})
		for i, span := range spansIn(bare) {
			record := plog.NewLogRecord()
			record.SetEventName(scopes[i].ResourceSpans().At(0).ScopeSpans().At(0).Scope().Name())
			record.SetTraceID(span.TraceID())
			record.SetSpanID(span.SpanID())
			record.SetTimestamp(span.EndTimestamp())
			if move(span, record) {
				record.MoveTo(records.AppendEmpty())
			}
		}
	}
	return traces, logs
}

// stampsOf returns the stamps that keep passes, of each span and of its events.
func stampsOf(t *testing.T, keep func(key string) bool, exports ...export) map[string][]map[string]any {
	found := map[string][]map[string]any{}
	synctest.Test(t, func(t *testing.T) {
		r := newLogsRig(t)
		r.sendAll(exports...)
		r.waitOutGrace()
		add := func(span ptrace.Span, attrs pcommon.Map) {
			attrs.RemoveIf(func(key string, _ pcommon.Value) bool { return !strings.HasPrefix(key, "tool_usage.") || !keep(key) })
			if attrs.Len() > 0 {
				name := span.Name() + " " + span.SpanID().String()
				found[name] = append(found[name], attrs.AsRaw())
			}
		}
		for _, span := range r.sink.spans() {
			add(span, span.Attributes())
			for _, event := range span.Events().All() {
				add(span, event.Attributes())
			}
		}
	})
	return found
}

func TestContentInLogsGivesTheStampsOfContentOnSpans(t *testing.T) {
	everything := func(string) bool { return true }
	// Structured values lose the spacing of their JSON, and ADOT's records the order of a history.
	butSizes := func(key string) bool {
		return !strings.Contains(key, "bytes") && !strings.Contains(key, "tokens") && key != "tool_usage.citation.score"
	}
	for _, c := range []struct {
		name  string
		files []string
		move  mover
		keep  func(string) bool
	}{
		{"details as text", []string{"py-pydantic*", "py-agent-framework*", "py-adk2*", "py-openai-*"}, toDetails(false), everything},
		{"structured details", []string{"py-pydantic*", "py-agent-framework*", "py-adk2*", "py-openai-*"}, toDetails(true), butSizes},
		{"ADOT", []string{"py-strands*", "py-langgraph-open*", "py-crewai*", "py-openai-agents*", "py-pydantic*"}, toADOT, butSizes},
	} {
		compared := 0
		for _, file := range recordingsLike(t, c.files) {
			requests, _ := readRecording(t, file)
			traces, logs := moveContent(requests, c.move)
			if logs.logs.LogRecordCount() == 0 {
				continue
			}
			compared++
			t.Run(c.name+"/"+filepath.Base(file), func(t *testing.T) {
				onSpans := stampsOf(t, c.keep, readExports(t, file)...)
				assert.Equal(t, onSpans, stampsOf(t, c.keep, append(slices.Clip(traces), logs)...), "spans first")
				assert.Equal(t, onSpans, stampsOf(t, c.keep, append([]export{logs}, traces...)...), "logs first")
			})
		}
		assert.Greater(t, compared, 10, c.name)
	}
}

func recordingsLike(t *testing.T, patterns []string) []string {
	var files []string
	for _, pattern := range patterns {
		found, err := filepath.Glob("testdata/traces/" + pattern + ".jsonl")
		require.NoError(t, err)
		require.NotEmpty(t, found, pattern)
		files = append(files, found...)
	}
	return files
}
