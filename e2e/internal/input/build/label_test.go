package build

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNamesDifferAndOnlyCollisionsGetASuffix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		labels, counts := make([]Label, 1+random.IntN(8)), map[string]int{}
		for i := range labels {
			labels[i].Name = fmt.Sprint("shop/app-", random.IntN(4))
			counts[labels[i].Name]++
			for detail := range labels[i].details {
				labels[i].details[detail] = []string{"", "a", "b"}[random.IntN(3)]
			}
		}
		names := UniqueNames(labels)
		require.Len(t, slices.Compact(slices.Sorted(slices.Values(names))), len(labels), names)
		for i, l := range labels {
			if counts[l.Name] == 1 {
				require.Equal(t, l.Name, names[i])
			}
		}
	}
}
