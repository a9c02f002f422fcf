// Package structuredtest turns JSON into the structured values that SDKs send, for tests and loads.
package structuredtest

import (
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Set keeps the order of members, as an SDK does. A Go map would shuffle them on each run.
func Set(to pcommon.Value, from gjson.Result) {
	switch {
	case from.IsObject():
		members := to.SetEmptyMap()
		for name, member := range from.ForEach {
			Set(members.PutEmpty(name.Str), member)
		}
	case from.IsArray():
		items := to.SetEmptySlice()
		for _, item := range from.Array() {
			Set(items.AppendEmpty(), item)
		}
	default:
		_ = to.FromRaw(from.Value()) // Every JSON scalar is supported.
	}
}
