package load

import (
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/toolusageprocessor/toolusageprocessor/internal/structuredtest"
)

// PlainLogs returns a request with an application's log line for each span, in that span's trace.
func PlainLogs(traces ptrace.Traces) plog.Logs {
	logs, records := newLogs()
	for _, span := range spansOf(traces).All() {
		record := addRecord(records, span)
		record.SetSeverityNumber(plog.SeverityNumberInfo)
		record.Body().SetStr("finished " + span.Name())
		span.Attributes().CopyTo(record.Attributes())
	}
	return logs
}

var (
	messageKeys = []string{"gen_ai.system_instructions", "gen_ai.tool.definitions", "gen_ai.input.messages", "gen_ai.output.messages"}
	callKeys    = []string{"gen_ai.tool.call.arguments", "gen_ai.tool.call.result"}
)

// Form is how a log record holds messages.
type Form int

// The conventions ask for Structured, and some SDKs send JSONText.
const (
	Structured Form = iota + 1
	JSONText
)

// MoveContent takes all content off the spans of a Request, and returns that of the model requests as details events.
func MoveContent(traces ptrace.Traces, form Form) plog.Logs {
	logs, records := newLogs()
	for _, span := range spansOf(traces).All() {
		_, isModelRequest := span.Attributes().Get("gen_ai.request.model")
		if isModelRequest {
			addDetails(records, span, form)
		}
		for _, keys := range [][]string{messageKeys, callKeys} {
			for _, key := range keys {
				span.Attributes().Remove(key)
			}
		}
	}
	return logs
}

func addDetails(records plog.LogRecordSlice, span ptrace.Span, form Form) {
	record := addRecord(records, span)
	record.SetEventName("gen_ai.client.inference.operation.details")
	span.Attributes().CopyTo(record.Attributes())
	if form == JSONText {
		return
	}
	for _, key := range messageKeys {
		value, found := record.Attributes().Get(key)
		if found {
			structuredtest.Set(value, gjson.Parse(value.Str()))
		}
	}
}

func spansOf(request ptrace.Traces) ptrace.SpanSlice {
	return request.ResourceSpans().At(0).ScopeSpans().At(0).Spans()
}

func newLogs() (plog.Logs, plog.LogRecordSlice) {
	logs := plog.NewLogs()
	resource := logs.ResourceLogs().AppendEmpty()
	describeService(resource.Resource())
	scope := resource.ScopeLogs().AppendEmpty()
	scope.Scope().SetName("shop.instrumentation")
	return logs, scope.LogRecords()
}

func addRecord(records plog.LogRecordSlice, span ptrace.Span) plog.LogRecord {
	record := records.AppendEmpty()
	record.SetTraceID(span.TraceID())
	record.SetSpanID(span.SpanID())
	record.SetTimestamp(span.EndTimestamp())
	return record
}
