package httpapi

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/VictoriaMetrics/metricsql"

	"github.com/keda-compat/keda-compat/e2e/internal/promql"
)

var (
	metricName   = regexp.MustCompile(`^[a-zA-Z_:][\w:]*$`)
	labelName    = regexp.MustCompile(`^[a-zA-Z_]\w*$`)
	labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
)

// exposition is a page in Prometheus's text format, with a series for each selector.
func exposition(selectors []string, loadOf loads) (reply, bool) {
	var lines []string
	for _, selector := range selectors {
		series, ok := seriesFor(selector)
		if !ok {
			return reply{}, false
		}
		lines = append(lines, fmt.Sprintf("%s %d\n", series, loadOf(selector)))
	}
	slices.Sort(lines)
	body := strings.Join(slices.Compact(lines), "")
	return reply{status: http.StatusOK, contentType: "text/plain; version=0.0.4", body: []byte(body)}, true
}

// seriesFor returns false unless the selector spells out one series.
func seriesFor(selector string) (string, bool) {
	labels, ok := exactLabels(selector)
	name := labels["__name__"]
	if !ok || !metricName.MatchString(name) {
		return "", false
	}
	delete(labels, "__name__")
	if len(labels) == 0 {
		return name, true
	}
	var pairs []string
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, label+`="`+labelEscaper.Replace(labels[label])+`"`)
	}
	return name + "{" + strings.Join(pairs, ",") + "}", true
}

func exactLabels(selector string) (map[string]string, bool) {
	expression, err := promql.Parse(selector)
	metric, ok := expression.(*metricsql.MetricExpr)
	if err != nil || !ok || len(metric.LabelFilterss) != 1 {
		return nil, false
	}
	labels := map[string]string{}
	for _, filter := range metric.LabelFilterss[0] {
		_, repeated := labels[filter.Label]
		if repeated || filter.IsNegative || filter.IsRegexp || !labelName.MatchString(filter.Label) {
			return nil, false
		}
		labels[filter.Label] = filter.Value
	}
	return labels, true
}
