package vary_test

import (
	"fmt"
	"testing"
)

func TestZZ(t *testing.T) {
	var h uint64
	cs := batches(newGenerator(t, 7), 12)
	for _, c := range cs {
		h = h*31 + uint64(c.ID())
	}
	fmt.Println("HASH", len(cs), h)
}
