package main

import (
	"fmt"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPairNamesExactPairs(t *testing.T) {
	_, pairs, err := (&versionFlags{exact: "1.30/2.12, 1.33/2.20.2,1.30/2.12.1"}).pairs(new(cobra.Command))
	require.NoError(t, err)
	assert.Equal(t, "[1.30/2.12.1 1.33/2.20.2]", fmt.Sprint(pairs))
	for _, flags := range []versionFlags{{exact: "1.30"}, {exact: "1.30/all"}, {exact: ","}, {exact: "1.30/2.12", keda: "2.12"}} {
		_, _, err := flags.pairs(new(cobra.Command))
		require.ErrorContains(t, err, "--pair")
	}
}
