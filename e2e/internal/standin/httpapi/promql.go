package httpapi

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/VictoriaMetrics/metricsql"

	"github.com/keda-compat/keda-compat/e2e/internal/promql"
)

// prometheusOnly matches the syntax that some Prometheus accepts and MetricsQL lacks.
var prometheusOnly = regexp.MustCompile(strings.Join([]string{
	`(?i)\b(anchored|smoothed|limit_ratio)\b`,
	// These operators trim a histogram.
	`[<>]/`,
	// These two match arithmetic on a range, and on an offset.
	`\[[^\]"']*[-+*/%^(][^\]"']*\]`,
	`\boffset[\s+-]*(\(|\w+\()`,
}, "|"))

// textOrComment matches the parts of a query that are no syntax, such as a label's regexp.
var textOrComment = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`|#.*")

// checkPromQL returns an error only for a query that no server of Prometheus's family can parse.
// MetricsQL is the widest of their dialects.
func checkPromQL(query string) error {
	expression, err := promql.Parse(query)
	if err == nil {
		return checkRegexps(expression)
	}
	if errors.Is(err, promql.ErrParserFailed) || prometheusOnly.MatchString(textOrComment.ReplaceAllString(query, `""`)) {
		return nil
	}
	// Each server has functions of its own, such as Thanos's xrate.
	if strings.HasPrefix(err.Error(), "unsupported function") {
		return nil
	}
	return err
}

// checkRegexps compiles those of the labels, as every server of the family does with Go's library.
func checkRegexps(expression metricsql.Expr) (err error) {
	metricsql.VisitAll(expression, func(part metricsql.Expr) {
		selector, isSelector := part.(*metricsql.MetricExpr)
		if !isSelector {
			return
		}
		for _, filter := range slices.Concat(selector.LabelFilterss...) {
			if filter.IsRegexp && err == nil {
				_, err = regexp.Compile(filter.Value)
			}
		}
	})
	return err
}

// resultType is the type of a query's result.
type resultType string

const (
	vector resultType = "vector"
	matrix resultType = "matrix"
	scalar resultType = "scalar"
)

// typeOf takes a query that only some servers can parse for a vector. VictoriaMetrics has no scalars.
func typeOf(query string, isVictoriaMetrics bool) resultType {
	expression, _ := promql.Parse(query)
	if rollup, isRollup := expression.(*metricsql.RollupExpr); isRollup && rollup.Window != nil {
		return matrix
	}
	if isScalar(expression) && !isVictoriaMetrics {
		return scalar
	}
	return vector
}

// isScalar is false for an expression that only MetricsQL allows, such as scalar(x) default 0.
func isScalar(expression metricsql.Expr) bool {
	switch expression := expression.(type) {
	case *metricsql.NumberExpr:
		return true
	case *metricsql.FuncExpr:
		return slices.Contains([]string{"scalar", "time", "pi"}, expression.Name)
	case *metricsql.BinaryOpExpr:
		isArithmetic := slices.Contains([]string{"+", "-", "*", "/", "%", "^", "atan2"}, expression.Op)
		return (isArithmetic || expression.Bool) && isScalar(expression.Left) && isScalar(expression.Right)
	}
	return false
}
