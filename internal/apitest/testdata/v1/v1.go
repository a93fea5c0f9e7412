// Package v1 uses every exported declaration of the first release, as an outside program could.
// It is frozen: if it stops compiling, mend the API and leave these files alone. What a later
// release adds goes in a directory of its own.
package v1

// is takes a pointer so that the type must be exactly T, and not merely assignable to it.
func is[T any](p *T) T { return *p }

// text accepts only a type that is a string underneath.
func text[T ~string]() {}

func use(...any) {}
