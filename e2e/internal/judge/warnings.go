package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/fields"
	"github.com/keda-compat/keda-compat/matrix"
)

// needlessWrites is how many writes after an extra label show a needless one. The first write may be
// meant to remove that label.
const needlessWrites = 2

// warnings returns the grounds for each warning.
func (f facts) warnings(outcome matrix.Outcome) []matrix.Quote {
	var grounds []matrix.Quote
	add := func(warning matrix.Warning, from string, texts ...string) {
		for _, text := range texts {
			grounds = append(grounds, matrix.Quote{From: from, Text: text, Warning: warning})
		}
	}
	if f.writes != nil && f.writes.AfterExtraLabel >= needlessWrites && !f.loops() {
		add(matrix.RedundantUpdate, "audit-log", "the operator rewrites the HPA on each reconcile: "+describe(lastWrite(f.state)))
	}
	for _, admission := range f.admissions {
		add(matrix.DroppedField, fromAPIServer, droppedFields(admission.Kind, admission.Dropped)...)
	}
	if hpa := f.hpa(); hpa != nil && f.reconcileError() == "" {
		wanted := []byte(`{"behavior": ` + string(f.state.Behavior) + `}`)
		add(matrix.DroppedField, fromAPIServer, droppedFields("HorizontalPodAutoscaler", fields.Missing("spec", wanted, hpa.Spec))...)
	}
	for _, admission := range f.admissions {
		if outcome != matrix.Rejected {
			add(matrix.IgnoredValidation, "webhooks", admission.Complaints...)
		}
	}
	if words := f.absentServer(); words != "" {
		add(matrix.BackendUnreachable, fromOperator, words)
	} else if f.lacksExternalMetrics() {
		add(matrix.BackendUnreachable, fromOperator, "an external scaler did not answer")
	}
	if f.jobs.Deleted > 0 {
		add(matrix.JobsDeleted, fromAPIServer, fmt.Sprintf("%d of %d running Jobs were deleted", f.jobs.Deleted, f.jobs.Running))
	}
	if f.hpa() != nil && len(f.state.OtherHPAs) > 0 {
		add(matrix.SecondHPA, fromAPIServer, "the target is also scaled by the HPA "+strings.Join(f.state.OtherHPAs, ", "))
	}
	return grounds
}

func droppedFields(kind string, paths []string) []string {
	return lo.Map(paths, func(path string, _ int) string { return fmt.Sprintf("the stored %s has no %s", kind, path) })
}

// warn adds those of the quotes that are grounds for a warning, each once.
func (j *Judgement) warn(quotes []matrix.Quote) {
	for _, quote := range quotes {
		if quote.Warning == "" || slices.Contains(j.Evidence.Quotes, quote) {
			continue
		}
		j.Evidence.Quotes = append(j.Evidence.Quotes, quote)
		if !slices.Contains(j.Warnings, quote.Warning) {
			j.Warnings = append(j.Warnings, quote.Warning)
		}
	}
}
