package scenarios

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelect(t *testing.T) {
	all := []*Scenario{{Name: "cpu"}, {Name: "cpu-twice"}, {Name: "cron"}}
	for patterns, want := range map[string]string{
		"":             "cpu cpu-twice cron",
		"all":          "cpu cpu-twice cron",
		"cron,all":     "cpu cpu-twice cron",
		"cpu":          "cpu",
		"cpu*":         "cpu cpu-twice",
		" cron , cpu,": "cpu cron",
		"cpu,c?u":      "cpu",
	} {
		selected, err := Select(all, patterns)
		require.NoError(t, err, patterns)
		assert.Equal(t, want, strings.Join(namesOf(selected), " "), patterns)
	}
	for patterns, want := range map[string]string{
		"cpu,corn": `no scenario matches "corn"; the choices are cpu, cpu-twice, cron`,
		"cpu[":     `"cpu[" is not a scenario's name or a glob`,
	} {
		_, err := Select(all, patterns)
		assert.ErrorContains(t, err, want)
	}
}
