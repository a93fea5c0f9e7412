package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	yamlv3 "go.yaml.in/yaml/v3"
)

func TestNoTextHasMoreValuesThanItsBound(t *testing.T) {
	pieces := []string{"a", ":", ": ", ",", "[", "]", "{", "}", "- ", "-", "? ", "?", "\n", "\n ", "\r", "\t", `"a"`, "---\n", "...\n", "&a ", "!a ", "\u0085"}
	random, parsed := rand.New(rand.NewPCG(7, 8)), 0
	for range 20_000 {
		var unit string
		for range 1 + random.IntN(4) {
			unit += pieces[random.IntN(len(pieces))]
		}
		text := []byte(fmt.Sprintf([]string{"%s", "[%s]", "{%s}"}[random.IntN(3)], strings.Repeat(unit, 20)))
		got := 0
		err := new(Budget).Parse(text, func(root *yamlv3.Node) error {
			got += sizeOf(root).values
			return nil
		})
		if err == nil {
			parsed++
			require.LessOrEqual(t, got, mostValuesIn(text)+3, "%q", text)
		}
	}
	require.Greater(t, parsed, 1000)
}
