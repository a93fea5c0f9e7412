package promql

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichQueriesMayGiveSeveralSeries(t *testing.T) {
	for _, query := range []string{
		`sum by (pod) (rate(requests_total[1m]))`, `rate(requests_total{app="web"}[2m])`, `jobs_waiting`, `up{job="web"} * 5`,
		`depth{queue=~"orders-.*"}`, `topk(3, jobs)`, `sum(jobs) by (queue) or vector(0)`, `histogram_quantile(0.9, rate(wait_bucket[5m]))`,
		`histogram_quantile(0.9, sum by (le, pod) (rate(wait_bucket[5m])))`,
	} {
		assert.True(t, MayGiveSeveralSeries(query), query)
	}
	for _, query := range []string{
		`sum(rate(requests_total[1m]))`, `sum by (queue) (depth{queue="orders"})`, `max(sum by (pod) (jobs))`, `depth{queue="orders"}`,
		`job:requests:rate5m{job="web"}`, `topk(1, jobs)`, `vector(3)`, `sum(jobs) or vector(0)`, `sum(a) / sum(b)`, `sum without (pod) (jobs)`,
		`histogram_quantile(0.9, sum by (le) (rate(wait_bucket[5m])))`, `avg_over_time(sum(jobs)[5m:])`, `sum(jobs`, `absent(up)`,
		`sum(jobs) and on() up`, `ceil(sum(jobs) / 10)`,
	} {
		assert.False(t, MayGiveSeveralSeries(query), query)
	}
}

func TestWhichQueriesAreMeans(t *testing.T) {
	for query, want := range map[string]string{
		`avg(latency_ms)`: "a mean", `100 * avg(busy)`: "a mean", `avg(queue_wait_seconds) or vector(0)`: "a mean",
		`histogram_quantile(0.9, sum by (le) (rate(wait_bucket[5m])))`:      "a quantile",
		`sum(rate(errors_total[1m])) / sum(rate(requests_total[1m])) * 100`: "a ratio",
		`sum(rate(requests_total[1m])) / 60`:                                "", `avg_over_time(sum(jobs)[5m:])`: "", `avg(queue_messages{queue="orders"})`: "",
		`sum(avg by (queue) (jobs))`: "", `sum(backlog) / avg(capacity)`: "", `max(jobs)`: "", `avg(`: "",
	} {
		assert.Equal(t, want, KindOfMean(query), query)
	}
}
