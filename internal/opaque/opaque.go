// Package opaque lets a public type hold an internal value, which the module's other
// packages can reach and which neither its users nor its documentation can see.
//
//	type Set struct{ box }
//	type box = opaque.Box[setting.Set]
package opaque

// A Box holds a value. It has no exported method, so a type that embeds it gains none.
type Box[T any] struct{ value T }

// Of returns a box that holds the value.
func Of[T any](value T) Box[T] { return Box[T]{value: value} }

// Within returns the address of the value in a box.
func Within[T any](b *Box[T]) *T { return &b.value }

func (b Box[T]) get() T       { return b.value }
func (b *Box[T]) set(value T) { b.value = value }

// Open returns the value in another package's public type.
func Open[Public interface{ get() T }, T any](p Public) T { return p.get() }

// As returns another package's public type with the value in it.
func As[Public, T any, Pointer interface {
	*Public
	set(T)
}](value T) Public {
	var p Public
	Pointer(&p).set(value)
	return p
}
