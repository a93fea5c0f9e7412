package scalingtext_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// scaled reads counts such as "0=0 down=3" into the cell of a ScaledObject.
func scaled(t *testing.T, counts string) *matrix.Cell {
	t.Helper()
	cell := &matrix.Cell{Evidence: matrix.Evidence{HPA: []byte("{}")}}
	for count := range strings.FieldsSeq(counts) {
		load, number, _ := strings.Cut(count, "=")
		replicas, err := strconv.Atoi(number)
		require.NoError(t, err)
		cell.Scaling = append(cell.Scaling, matrix.LoadStep{Load: load, Replicas: replicas})
	}
	return cell
}

func TestLine(t *testing.T) {
	for cells, want := range map[string]string{
		"":                                  "",
		"0=0 1=1 100=20 down=3 cron-open=5": "load 0 → 0 replicas, 1 → 1, 100 → 20, server down → 3, cron open → 5",
		"0.5=1":                             "load 0.5 → 1 replica",
		"down=3 7=2":                        "server down → 3 replicas, load 7 → 2",
		"0=0 100=20 0=1":                    "load 0 → 0 replicas, 100 → 20, 0 → 1",
		"0=0 100=20 | 0=0 100=10":           "load 0 → 0 replicas",
		"1=1 cron-open=5 | 10=2 down=3 | ":  "",
		"0=0 100=20 down=3 | 0=0 100=20":    "load 0 → 0 replicas, 100 → 20",
		"100=20 0=0 | 100=20 10=2 0=0":      "load 100 → 20 replicas, 0 → 0",
	} {
		var all []*matrix.Cell
		for counts := range strings.SplitSeq(cells, "|") {
			all = append(all, scaled(t, counts))
		}
		assert.Equal(t, want, scalingtext.Line(all...), cells)
	}
}

func TestCountsWithoutAnHPAAreJobs(t *testing.T) {
	job := scaled(t, "1=1 10=5")
	job.Evidence.HPA = nil
	assert.Equal(t, "load 1 → 1 Job, 10 → 5", scalingtext.Line(job))
	assert.Equal(t, scalingtext.Replicas, scalingtext.UnitOf(job, scaled(t, "")))
	assert.Equal(t, scalingtext.Replicas, scalingtext.UnitOf(&matrix.Cell{}))
}

func TestCompareReplicas(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"0=0 100=20", "0=0 100=20", ""},
		{"0=0 100=20", "0=0 down=3", ""},
		{"0=0 100=20", "", ""},
		{"100=20 down=3", "100=10 down=0", "load 100 → 10 replicas instead of 20; server down → 0 replicas instead of 3"},
		{"0=0 9=2 0=1", "0=0 9=2 0=1", ""},
		{"0=0 9=2 0=1", "9=2 0=1", ""},
		{"0=0 9=2 0=0", "0=0 9=2 0=1", "load 0 → 1 replica instead of 0"},
	} {
		found := verdict.CompareScaling(*scaled(t, c.before), *scaled(t, c.after))
		assert.Equal(t, c.want, found.String(), c)
		assert.Equal(t, c.want != "", found.Any(), c)
	}
}

func TestCompareRequests(t *testing.T) {
	asking := func(requests ...string) (cell matrix.Cell) {
		for _, request := range requests {
			cell.Triggers = append(cell.Triggers, matrix.Trigger{Type: "redis", Request: request})
		}
		return cell
	}
	found := verdict.CompareScaling(asking("same", "LLEN a", "", "lost"), asking("same", "LLEN b", "new", "", "more"))
	assert.True(t, found.Any())
	assert.Equal(t, "trigger 2 (redis) asks `LLEN b` instead of `LLEN a`", found.String())
}

func TestPointsKeepTheOrderOfTheLoads(t *testing.T) {
	points := scalingtext.Points(scaled(t, "1=1 cron-open=5"), scaled(t, "10=2 down=3"))
	assert.Equal(t, "[load 1 load 10 server down cron open]", fmt.Sprint(points))
	points = scalingtext.Points(scaled(t, "100=20 0=0"), scaled(t, "100=20 10=2 0=0"))
	assert.Equal(t, "[load 100 load 10 load 0]", fmt.Sprint(points))
}

func TestMissingLoadsWithOneReasonShareAText(t *testing.T) {
	cell := &matrix.Cell{MissingLoads: []matrix.MissingLoad{{Load: "10", Why: "slow"}, {Load: "down", Why: "no fallback"}, {Load: "100", Why: "slow"}}}
	assert.Equal(t, []string{"load 10, 100: slow", "server down: no fallback"}, scalingtext.MissingLoads(cell))
}

func TestNotRead(t *testing.T) {
	cell := &matrix.Cell{Triggers: []matrix.Trigger{{Type: "cpu", Read: true}, {Type: "solr", Why: "no stand-in"}, {Type: "etcd"}}}
	assert.Equal(t, []string{"trigger 2 (solr): no stand-in", "trigger 3 (etcd)"}, scalingtext.NotRead(cell))
}
