package load

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

func text(span ptrace.Span, key string) string {
	if value, ok := span.Attributes().Get(key); ok {
		return value.Str()
	}
	return ""
}

func TestRunsHaveTheDocumentedShape(t *testing.T) {
	const runs = 50
	source := NewGenerator(1).Runs(Shape{})
	var size, results, answers int
	for range runs {
		spans := source(time.Now())
		require.Len(t, spans, 17)
		size += (&ptrace.ProtoMarshaler{}).TracesSize(Request(spans...))
		root := spans[len(spans)-1]
		assert.Equal(t, 8*time.Second, root.EndTimestamp().AsTime().Sub(root.StartTimestamp().AsTime()))
		answers += len(text(root, "gen_ai.output.messages")) - len(list(message("assistant", textPart(""))))
		for _, span := range spans {
			result := text(span, "gen_ai.tool.call.result")
			results += len(result)
			for _, value := range []string{result, text(span, "gen_ai.input.messages"), text(span, "gen_ai.tool.definitions")} {
				if strings.IndexAny(value, "[{") == 0 {
					require.True(t, json.Valid([]byte(value)), value)
				}
			}
		}
	}
	assert.InEpsilon(t, 64<<10, size/runs, 0.05)
	assert.InEpsilon(t, 2<<10, results/runs/CallsPerRun, 0.05)
	assert.InEpsilon(t, 1200, answers/runs, 0.05)
}

func TestStructuredContentIsTheSameOnEveryRun(t *testing.T) {
	encode := func() []byte {
		spans := NewGenerator(1).Runs(Shape{})(time.Unix(1, 0))
		encoded, err := (&plog.ProtoMarshaler{}).MarshalLogs(MoveContent(Request(spans...), Structured))
		require.NoError(t, err)
		return encoded
	}
	first := encode()
	assert.Contains(t, string(first), "tool_call_response")
	assert.NotContains(t, string(first), `"role":`, "the messages are no longer JSON text")
	assert.Equal(t, first, encode())
}

func TestScheduleSendsEverySpanOnceInOrder(t *testing.T) {
	seen := make(map[pcommon.SpanID]bool)
	var last time.Duration
	var sent, largest int
	for at, request := range Schedule(NewGenerator(1).Plain, 500, 2*time.Second) {
		require.GreaterOrEqual(t, at, last)
		last = at
		sent += request.SpanCount()
		largest = max(largest, request.SpanCount())
		for _, span := range request.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
			seen[span.SpanID()] = true
		}
	}
	assert.Equal(t, 1000*SpansPerPlainTrace, sent)
	assert.Len(t, seen, sent)
	assert.Equal(t, UsualSenders.BatchSpans, largest)
}
