// Package advice finds what works, and yet is seldom what an object's author meant. No run can show
// it, since it depends on the user's own data or on the day of the week.
package advice

import (
	"fmt"

	"github.com/keda-compat/keda-compat/e2e/internal/promql"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

// Advice is the grounds for a warning: one sentence with the fix.
type Advice struct {
	Warning matrix.Warning
	Text    string
}

// On returns the advice on an object's triggers. It quotes no query, which may hold a secret.
func On(object keda.Scalable) (all []Advice) {
	for i, trigger := range object.Spec.Triggers {
		add := func(warning matrix.Warning, format string, args ...any) {
			all = append(all, Advice{warning, scalingtext.TriggerName(i, trigger.Type) + " " + fmt.Sprintf(format, args...)})
		}
		switch trigger.Type {
		case "prometheus":
			query := trigger.Metadata["query"]
			if promql.MayGiveSeveralSeries(query) {
				add(matrix.SeveralSeries, "has a query that can return several series, and KEDA then fails each read; put sum(…) or max(…) around it")
			}
			if kind := promql.KindOfMean(query); kind != "" && dividesByReplicas(object, trigger) {
				add(matrix.MeanDivided, "reads %s, which the HPA divides by the replicas, so that it scales far too little; set metricType: Value", kind)
			}
		case keda.Cron:
			if NeverComes(trigger.Metadata["start"]) || NeverComes(trigger.Metadata["end"]) {
				add(matrix.CronWindow, "has a date that never comes, so that its window is never open, or always; correct the day or the month")
			}
			if long := staysOpen(trigger); long != "" {
				add(matrix.CronWindow, "stays open from %s, since its end also comes on days without a start; give start and end the same days", long)
			}
		}
	}
	return all
}

// dividesByReplicas is false for a trigger in a formula, whose own metricType does not count.
func dividesByReplicas(object keda.Scalable, trigger keda.Trigger) bool {
	isAveraged := trigger.MetricType == "" || trigger.MetricType == keda.AverageValue
	return isAveraged && object.Kind == keda.ScaledObject && object.Spec.Advanced.ScalingModifiers.Formula == ""
}
