package entry

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/toolusageprocessor/toolusageprocessor/internal/analysis/note"
)

func encoded(t *testing.T, span ptrace.Span) []byte {
	td := ptrace.NewTraces()
	span.CopyTo(td.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty())
	data, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(td)
	require.NoError(t, err)
	return data
}

// putTwice gives attrs one key twice, which only a decoder does.
func putTwice(t *testing.T, attrs pcommon.Map) {
	td, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces([]byte(`{"resourceSpans":[{"resource":{"attributes":[
		{"key":"k","value":{"stringValue":"first"}},{"key":"k","value":{"stringValue":"second"}}]}}]}`))
	require.NoError(t, err)
	td.ResourceSpans().At(0).Resource().Attributes().CopyTo(attrs)
	require.Equal(t, 2, attrs.Len())
}

func spanWithEveryField() ptrace.Span {
	span := ptrace.NewSpan()
	span.SetTraceID(pcommon.TraceID{0: 1, 15: 2})
	span.SetSpanID(pcommon.SpanID{0: 3, 7: 4})
	span.SetParentSpanID(pcommon.SpanID{0: 5, 7: 6})
	span.TraceState().FromRaw("ot=th:8")
	span.SetFlags(math.MaxUint32)
	span.SetName("execute_tool search")
	span.SetKind(-7)
	span.SetStartTimestamp(math.MaxUint64 - 1)
	span.SetEndTimestamp(math.MaxUint64)
	span.SetDroppedAttributesCount(8)
	span.SetDroppedEventsCount(9)
	span.SetDroppedLinksCount(10)
	span.Status().SetCode(ptrace.StatusCodeError)
	span.Status().SetMessage(strings.Repeat("failed ", 100))
	return span
}

func holding(item Item) *Entry {
	return &Entry{Note: note.Note{Held: true, Facts: note.NoFacts}, Item: item}
}

func TestSpanOpensAsItArrived(t *testing.T) {
	attributes := func(fill func(pcommon.Map)) func(ptrace.Span) {
		return func(span ptrace.Span) { fill(span.Attributes()) }
	}
	for name, tc := range map[string]struct {
		fill   func(ptrace.Span)
		packed bool
	}{
		"no attributes": {func(ptrace.Span) {}, true},
		"scalars": {attributes(func(m pcommon.Map) {
			m.PutStr("empty", "")
			m.PutStr("invalid \xff", "\x00\xc3 é")
			m.PutInt("int", math.MinInt64)
			m.PutDouble("nan", math.NaN())
			m.PutDouble("zero", math.Copysign(0, -1))
			m.PutBool("yes", true)
			m.PutBool("no", false)
		}), true},
		"keys and texts of every length": {attributes(func(m pcommon.Map) {
			for length := 1; length < 2*longText; length++ {
				m.PutStr(strings.Repeat("k", length), strings.Repeat("v", length))
			}
		}), true},
		"large texts": {attributes(func(m pcommon.Map) {
			m.PutStr("input", strings.Repeat("x", 1<<16+5))
			m.PutStr("output", strings.Repeat("y", 1<<16+5))
		}), true},
		"repeated key":     {attributes(func(m pcommon.Map) { putTwice(t, m) }), true},
		"empty key":        {attributes(func(m pcommon.Map) { m.PutStr("", "text") }), false},
		"no value":         {attributes(func(m pcommon.Map) { m.PutEmpty("none") }), false},
		"bytes":            {attributes(func(m pcommon.Map) { m.PutEmptyBytes("bytes").Append(1) }), false},
		"structured value": {attributes(func(m pcommon.Map) { m.PutEmptyMap("map").PutEmptySlice("list").AppendEmpty().SetInt(1) }), false},
		"event":            {func(s ptrace.Span) { s.Events().AppendEmpty().Attributes().PutStr("message", "kept") }, false},
		"link":             {func(s ptrace.Span) { s.Links().AppendEmpty().SetSpanID(pcommon.SpanID{9}) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			span := spanWithEveryField()
			tc.fill(span)
			before := encoded(t, span)
			origin := &Origin{}
			held := holding(HoldSpan(span, origin, ptrace.NewSpanSlice()))

			// A span is packed again each time that its trace is assembled.
			opened := throughPack(throughPack(held))

			assert.Equal(t, tc.packed, opened.Item.isPacked())
			assert.Equal(t, before, encoded(t, opened.Item.Span()))
			assert.Equal(t, before, encoded(t, opened.Item.Span()), "opened again")
			assert.Equal(t, before, encoded(t, held.Item.Span()), "a request that is not kept after all needs its spans back")
			assert.Same(t, origin, opened.Item.Origin())
		})
	}
}

// A field that pdata adds to its span would be lost by packing, so it must stop an upgrade here.
func TestEverySpanFieldIsPacked(t *testing.T) {
	var fields []string
	orig, _ := reflect.TypeFor[ptrace.Span]().FieldByName("orig")
	for field := range orig.Type.Elem().Fields() {
		fields = append(fields, field.Name)
	}
	assert.ElementsMatch(t, []string{
		"TraceId", "SpanId", "ParentSpanId", "TraceState", "Flags", "Name", "Kind", "StartTimeUnixNano", "EndTimeUnixNano",
		"Attributes", "DroppedAttributesCount", "Events", "DroppedEventsCount", "Links", "DroppedLinksCount", "Status",
	}, fields)
	orig, _ = reflect.TypeFor[ptrace.Status]().FieldByName("orig")
	assert.Equal(t, 2, orig.Type.Elem().NumField(), "a status has a code and a message")
}

func TestRecordWaitsAsItIs(t *testing.T) {
	record := plog.NewLogRecord()
	record.Body().SetStr("done")
	origin := &Origin{}

	opened := throughPack(holding(HoldRecord(record, origin)))

	assert.Equal(t, "done", opened.Item.Record().Body().Str())
	assert.Same(t, origin, opened.Item.Origin())
}
