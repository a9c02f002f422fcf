package entry

import (
	"math"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/xpdata"

	"github.com/toolusageprocessor/toolusageprocessor/internal/stamp"
)

func (w *writer) item(it *Item) {
	isPacked := it.isPacked() || !it.IsRecord() && isSimple(it.span)
	w.flag(isPacked)
	if !isPacked {
		w.refer(reference{item: new(*it)})
		return
	}
	w.refer(reference{origin: it.origin})
	w.section(func() {
		if it.isPacked() {
			w.rest(it.packed)
		} else {
			w.span(it.span)
		}
	})
}

// item leaves the span packed, since most assemblies of a long trace release few of its spans.
func (r *reader) item(it *Item) {
	isPacked := r.flag()
	if !isPacked {
		*it = *r.reference().item
		return
	}
	it.origin = r.reference().origin
	it.packed = r.section()
}

// isSimple reports a span that has no event, link or structured value. Any other waits as it is.
func isSimple(span ptrace.Span) bool {
	for key, value := range span.Attributes().All() {
		switch value.Type() {
		case pcommon.ValueTypeStr, pcommon.ValueTypeInt, pcommon.ValueTypeDouble, pcommon.ValueTypeBool:
		default:
			return false
		}
		// OTLP can give a key as an index into a table, which pdata forwards but does not show.
		if key == "" {
			return false
		}
	}
	return span.Events().Len() == 0 && span.Links().Len() == 0
}

// TestEverySpanFieldIsPacked fails when pdata's span has a field that is missing here.
func (w *writer) span(span ptrace.Span) {
	trace := span.TraceID()
	id := span.SpanID()
	parent := span.ParentSpanID()
	w.bytes = append(w.bytes, trace[:]...)
	w.bytes = append(w.bytes, id[:]...)
	w.bytes = append(w.bytes, parent[:]...)
	w.word(uint64(span.StartTimestamp()))
	w.word(uint64(span.EndTimestamp()))
	w.text(span.Name())
	w.text(span.TraceState().AsRaw())
	w.text(span.Status().Message())
	w.count(int64(span.Status().Code()))
	w.count(int64(span.Kind()))
	w.count(int64(span.Flags()))
	w.count(int64(span.DroppedAttributesCount()))
	w.count(int64(span.DroppedEventsCount()))
	w.count(int64(span.DroppedLinksCount()))
	w.count(int64(span.Attributes().Len()))
	for key, value := range span.Attributes().All() {
		w.text(key)
		w.value(value)
	}
}

// span leaves room for the stamps.
func (r *reader) span() ptrace.Span {
	span := ptrace.NewSpan()
	span.SetTraceID(pcommon.TraceID([]byte(r.take(len(pcommon.TraceID{})))))
	span.SetSpanID(pcommon.SpanID([]byte(r.take(len(pcommon.SpanID{})))))
	span.SetParentSpanID(pcommon.SpanID([]byte(r.take(len(pcommon.SpanID{})))))
	span.SetStartTimestamp(pcommon.Timestamp(r.word()))
	span.SetEndTimestamp(pcommon.Timestamp(r.word()))
	span.SetName(r.text())
	span.TraceState().FromRaw(r.text())
	span.Status().SetMessage(r.text())
	span.Status().SetCode(ptrace.StatusCode(r.count()))
	span.SetKind(ptrace.SpanKind(r.count()))
	span.SetFlags(uint32(r.count()))
	span.SetDroppedAttributesCount(uint32(r.count()))
	span.SetDroppedEventsCount(uint32(r.count()))
	span.SetDroppedLinksCount(uint32(r.count()))
	count := int(r.count())
	var attrs xpdata.MapBuilder
	attrs.EnsureCapacity(count + stamp.Room)
	for range count {
		r.value(attrs.AppendEmpty(r.text()))
	}
	attrs.UnsafeIntoMap(span.Attributes())
	return span
}

func (w *writer) value(value pcommon.Value) {
	kind := value.Type()
	w.byte(uint8(kind))
	switch kind {
	case pcommon.ValueTypeStr:
		w.text(value.Str())
	case pcommon.ValueTypeInt:
		w.count(value.Int())
	case pcommon.ValueTypeDouble:
		w.word(math.Float64bits(value.Double()))
	default:
		w.flag(value.Bool())
	}
}

func (r *reader) value(into pcommon.Value) {
	kind := pcommon.ValueType(r.byte())
	switch kind {
	case pcommon.ValueTypeStr:
		into.SetStr(r.text())
	case pcommon.ValueTypeInt:
		into.SetInt(r.count())
	case pcommon.ValueTypeDouble:
		into.SetDouble(math.Float64frombits(r.word()))
	default:
		into.SetBool(r.flag())
	}
}
