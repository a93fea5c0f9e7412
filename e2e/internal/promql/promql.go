// Package promql reads the queries of Prometheus and its kin, and tells what their text alone shows of the answer.
package promql

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/VictoriaMetrics/metricsql"
	"github.com/samber/lo"
)

// ErrParserFailed says that nothing is known of a query, which may well be sound.
var ErrParserFailed = errors.New("the query parser failed")

// Parse takes MetricsQL, the widest dialect. It turns the panics with which the parser reports its own bugs into an error.
func Parse(query string) (expression metricsql.Expr, err error) {
	defer func() {
		if recover() != nil {
			err = ErrParserFailed
		}
	}()
	return metricsql.Parse(query)
}

var (
	// sharedLabels are those that all pods of a workload have in common, and so pick no single series.
	sharedLabels = regexp.MustCompile(`^(__name__|job|(kubernetes_|exported_)?namespace|(app_kubernetes_io_)?(app|name|component)_?|application|service|container|env(ironment)?|cluster|region|status|code|method)$`)
	// ofBacklog matches the names of gauges for waiting work. An average of one only merges the copies of several exporters.
	ofBacklog = regexp.MustCompile(`(?i)queue|lag|backlog|pending|waiting|depth|messages`)
	ofCounter = regexp.MustCompile(`_(total|count|sum|bucket)$`)
	ofTime    = regexp.MustCompile(`(?i)latency|duration|seconds|_ms\b|_age\b`)
)

// MayGiveSeveralSeries is false for a query that cannot be parsed, and for a selector that seems to name one thing.
func MayGiveSeveralSeries(query string) bool {
	expression, err := Parse(query)
	return err == nil && mayBeSeveral(expression)
}

func mayBeSeveral(expression metricsql.Expr) bool {
	switch e := expression.(type) {
	case *metricsql.MetricExpr:
		return !namesOneThing(e)
	case *metricsql.RollupExpr:
		return mayBeSeveral(e.Expr)
	case *metricsql.AggrFuncExpr:
		return keepsGroups(e)
	case *metricsql.FuncExpr:
		return !slices.Contains([]string{"scalar", "vector", "absent", "absent_over_time"}, e.Name) && !isOverBuckets(e) && slices.ContainsFunc(e.Args, mayBeSeveral)
	case *metricsql.BinaryOpExpr:
		// The right side of these only filters, or is matched to the left.
		if _, isNumber := e.Left.(*metricsql.NumberExpr); !isNumber && e.Op != "or" {
			return mayBeSeveral(e.Left)
		}
		return mayBeSeveral(e.Left) || mayBeSeveral(e.Right)
	}
	return false
}

// isOverBuckets holds for a quantile whose only group is le, which the function uses up.
func isOverBuckets(function *metricsql.FuncExpr) bool {
	sum, isAggregated := lo.LastOrEmpty(function.Args).(*metricsql.AggrFuncExpr)
	return strings.HasPrefix(function.Name, "histogram_") && isAggregated && sum.Modifier.Op == "by" && arePinned(sum, lo.Without(sum.Modifier.Args, "le", "vmrange"))
}

func keepsGroups(aggregation *metricsql.AggrFuncExpr) bool {
	keepsSeries := slices.ContainsFunc(aggregation.Args, mayBeSeveral)
	if aggregation.Name == "topk" || aggregation.Name == "bottomk" {
		if kept, isNumber := lo.FirstOrEmpty(aggregation.Args).(*metricsql.NumberExpr); !isNumber || kept.N > 1 {
			return keepsSeries
		}
	}
	// What `without` leaves depends on the user's labels, and whoever writes it has thought of them.
	return strings.EqualFold(aggregation.Modifier.Op, "by") && keepsSeries && !arePinned(aggregation, aggregation.Modifier.Args)
}

// arePinned reports whether a selector allows only one value of each label.
func arePinned(expression metricsql.Expr, labels []string) bool {
	var pinned []string
	metricsql.VisitAll(expression, func(part metricsql.Expr) {
		if selector, isSelector := part.(*metricsql.MetricExpr); isSelector {
			pinned = append(pinned, pinnedLabels(selector)...)
		}
	})
	return lo.Every(pinned, labels)
}

func pinnedLabels(selector *metricsql.MetricExpr) []string {
	return lo.FilterMap(slices.Concat(selector.LabelFilterss...), func(filter metricsql.LabelFilter, _ int) (string, bool) {
		return filter.Label, !filter.IsNegative && (!filter.IsRegexp || regexp.QuoteMeta(filter.Value) == filter.Value)
	})
}

// namesOneThing holds for a recording rule, which is aggregated already, and for a gauge with a
// label such as queue="orders". A counter has a series for each pod that counts.
func namesOneThing(selector *metricsql.MetricExpr) bool {
	name := nameOf(selector)
	pinned := pinnedLabels(selector)
	switch {
	case len(pinned) < len(slices.Concat(selector.LabelFilterss...)):
		return false
	case strings.Contains(name, ":"), lo.Some(pinned, []string{"pod", "instance"}):
		return true
	case ofCounter.MatchString(name) && !ofBacklog.MatchString(name):
		return false
	}
	return !lo.EveryBy(pinned, sharedLabels.MatchString)
}

func nameOf(selector *metricsql.MetricExpr) string {
	name, _ := lo.Find(slices.Concat(selector.LabelFilterss...), func(filter metricsql.LabelFilter) bool { return filter.Label == "__name__" })
	return name.Value
}

// KindOfMean returns "a mean", "a quantile" or "a ratio" for a query whose value does not grow with
// the amount of work. It is empty for any other.
func KindOfMean(query string) string {
	expression, _ := Parse(query) // After an error it is nil, which is none of these.
	return kindOfMean(expression)
}

func kindOfMean(expression metricsql.Expr) string {
	switch e := expression.(type) {
	case *metricsql.RollupExpr:
		return kindOfMean(e.Expr)
	case *metricsql.AggrFuncExpr:
		switch {
		case (e.Name == "avg" || e.Name == "median") && !isOfBacklog(e):
			return "a mean"
		case e.Name == "quantile":
			return "a quantile"
		case e.Name == "max" || e.Name == "min":
			return kindOfMean(lo.LastOrEmpty(e.Args))
		}
	case *metricsql.FuncExpr:
		if e.Name == "histogram_quantile" {
			return "a quantile"
		}
		return kindOfMean(lo.FirstOrEmpty(e.Args))
	case *metricsql.BinaryOpExpr:
		return kindOfOperation(e)
	}
	return ""
}

func kindOfOperation(operation *metricsql.BinaryOpExpr) string {
	switch {
	case !readsMetric(operation.Left):
		return kindOfMean(operation.Right)
	case !readsMetric(operation.Right), operation.Op == "or":
		return kindOfMean(operation.Left)
	// Waiting work divided by what one replica can take is the replicas that are needed, as AverageValue wants.
	case operation.Op == "/" && !isOfBacklog(operation.Left):
		return "a ratio"
	}
	return ""
}

func readsMetric(expression metricsql.Expr) bool { return len(namesIn(expression)) > 0 }

func isOfBacklog(expression metricsql.Expr) bool {
	return lo.EveryBy(namesIn(expression), func(name string) bool { return ofBacklog.MatchString(name) && !ofTime.MatchString(name) })
}

func namesIn(expression metricsql.Expr) (names []string) {
	metricsql.VisitAll(expression, func(part metricsql.Expr) {
		if selector, isSelector := part.(*metricsql.MetricExpr); isSelector {
			names = append(names, nameOf(selector))
		}
	})
	return names
}
