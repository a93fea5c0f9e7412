package httpapi

import (
	"errors"
	"regexp"
	"strings"

	"github.com/VictoriaMetrics/metricsql"
)

var errParserFailed = errors.New("the query parser failed")

// prometheusOnly matches the syntax that some Prometheus accepts and MetricsQL lacks.
var prometheusOnly = regexp.MustCompile(strings.Join([]string{
	`(?i)\b(anchored|smoothed|limit_ratio)\b`,
	// These operators trim a histogram.
	`[<>]/`,
	// These two match arithmetic on a range, and on an offset.
	`\[[^\]"']*[-+*/%^(][^\]"']*\]`,
	`\boffset[\s+-]*(\(|\w+\()`,
}, "|"))

// checkPromQL returns an error only for a query that no server of Prometheus's family can parse.
// MetricsQL is the widest of their dialects.
func checkPromQL(query string) error {
	_, err := parseMetricsQL(query)
	if err == nil || errors.Is(err, errParserFailed) || prometheusOnly.MatchString(query) {
		return nil
	}
	// Each server has functions of its own, such as Thanos's xrate.
	if strings.HasPrefix(err.Error(), "unsupported function") {
		return nil
	}
	return err
}

// parseMetricsQL turns the panics with which the parser reports its own bugs into an error.
func parseMetricsQL(query string) (expression metricsql.Expr, err error) {
	defer func() {
		if recover() != nil {
			err = errParserFailed
		}
	}()
	return metricsql.Parse(query)
}
