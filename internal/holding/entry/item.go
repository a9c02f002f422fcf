package entry

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Item is a held span or a held log record.
type Item struct {
	origin *Origin
	span   ptrace.Span
	record plog.LogRecord
	// packed takes the place of span until that is first asked for.
	packed reader
}

// HoldSpan moves a span out of its request. The spans of one request share a list, which need not be kept.
func HoldSpan(span ptrace.Span, origin *Origin, list ptrace.SpanSlice) Item {
	it := Item{origin: origin, span: list.AppendEmpty()}
	span.MoveTo(it.span)
	return it
}

// HoldRecord moves a log record out of its request.
func HoldRecord(record plog.LogRecord, origin *Origin) Item {
	it := Item{origin: origin, record: plog.NewLogRecord()}
	record.MoveTo(it.record)
	return it
}

// IsRecord reports whether the item is a log record.
func (it *Item) IsRecord() bool { return it.record != plog.LogRecord{} }

// Origin returns the item's resource and scope.
func (it *Item) Origin() *Origin { return it.origin }

// Span returns a held span as it arrived, with any changes made since.
func (it *Item) Span() ptrace.Span {
	if it.isPacked() {
		own := it.packed.detached()
		it.span = own.span()
		it.packed = reader{}
	}
	return it.span
}

func (it *Item) isPacked() bool { return it.packed.bytes != "" }

// Record returns a held log record.
func (it *Item) Record() plog.LogRecord { return it.record }

// Attributes returns the attributes of either kind of item.
func (it *Item) Attributes() pcommon.Map {
	if it.IsRecord() {
		return it.record.Attributes()
	}
	return it.Span().Attributes()
}

// framingBytes is the most that protobuf puts before a nested message: a tag and a length.
const framingBytes = 6

// EncodedSize returns the most that the item adds to an OTLP request that has its origin already.
func (it *Item) EncodedSize() int {
	if it.IsRecord() {
		return framingBytes + (&plog.ProtoMarshaler{}).LogRecordSize(it.record)
	}
	return framingBytes + (&ptrace.ProtoMarshaler{}).SpanSize(it.Span())
}

// EncodedSize returns the most that the origin adds to an OTLP request, in which its lengths are longer.
func (o *Origin) EncodedSize() int { return 2*framingBytes + len(o.encoded) }
