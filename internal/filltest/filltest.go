// Package filltest makes values with every field set, to test that an encoding leaves none out.
package filltest

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
)

// Values yields a T for each flag in it, with only that flag set. Every other exported field
// has a content of its own that is not zero, unless its name is one of leftOut.
func Values[T any](leftOut ...string) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for flag := 0; ; flag++ {
			value := new(T)
			f := filler{leftOut: leftOut, flag: flag}
			f.fill(reflect.ValueOf(value).Elem())
			if !yield(value) || flag+1 >= f.flags {
				return
			}
		}
	}
}

type filler struct {
	leftOut []string
	// flag is the number of the flag to set.
	flag int
	// values and flags count those that have been filled.
	values int
	flags  int
}

func (f *filler) fill(value reflect.Value) {
	f.values++
	switch {
	case value.Kind() == reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() && !slices.Contains(f.leftOut, field.Name) {
				f.fill(inner)
			}
		}
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		f.fill(value.Elem())
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		f.fill(value.Index(0))
	case value.Kind() == reflect.Bool:
		value.SetBool(f.flags == f.flag)
		f.flags++
	case value.CanInt():
		value.SetInt(int64(f.values))
	case value.CanUint():
		value.SetUint(uint64(f.values))
	case value.CanFloat():
		value.SetFloat(float64(f.values))
	default:
		value.SetString(fmt.Sprintf("text %d, not UTF-8: \xff", f.values))
	}
}
