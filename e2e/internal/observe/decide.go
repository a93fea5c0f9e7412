package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/outside"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// StatusChanges is how many changes of an HPA's status must each bring a write, for a loop.
	StatusChanges = 3
	// needlessWrites after an extra label: the first write might be meant to remove that label.
	needlessWrites = 2

	admitted = "the API server admitted it and KEDA read it, but "
)

// Decide applies the table in docs/outcomes.md: the first row that holds is the outcome.
func Decide(e Evidence) Finding {
	outcome, message, quote := decide(e)
	finding := Finding{Outcome: outcome, Message: message, Warnings: []matrix.Warning{}}
	if quote.Text != "" {
		finding.Evidence.Quotes = append(finding.Evidence.Quotes, quote)
	}
	if e.Fault != "" {
		return finding
	}
	finding.Evidence.HPA, finding.Evidence.Writes = e.HPA, e.Writes
	for _, ground := range warnings(e, outcome) {
		finding.Evidence.Quotes = append(finding.Evidence.Quotes, ground)
		if !slices.Contains(finding.Warnings, ground.Warning) {
			finding.Warnings = append(finding.Warnings, ground.Warning)
		}
	}
	if outcome == matrix.Loop || slices.Contains(finding.Warnings, matrix.RedundantUpdate) {
		finding.Evidence.Differences = e.Differences
	}
	return finding
}

func decide(e Evidence) (matrix.Outcome, string, matrix.Quote) {
	operator := func(text string) matrix.Quote { return matrix.Quote{From: "operator", Text: text} }
	var none matrix.Quote
	switch {
	case e.Fault != "":
		return matrix.Inconclusive, e.Fault, none
	case e.Incompatibility != "":
		return matrix.Incompatible, e.Incompatibility, matrix.Quote{From: cmp.Or(e.IncompatibleComponent, "operator"), Text: e.Incompatibility}
	case e.Crash != nil:
		return matrix.Crash, crashMessage(e), matrix.Quote{From: string(e.Crash.Component), Text: e.Crash.Words}
	case e.Refusal != "":
		return matrix.Rejected, refusedBy(e.Refusal) + ": " + e.Refusal, matrix.Quote{From: "api-server", Text: e.Refusal}
	case e.FailedOpen != "":
		return matrix.Inconclusive, "the webhook " + e.FailedOpen + " did not answer, so the object was admitted unchecked", none
	case e.Failure != "" && outside.Unreachable(e.Failure):
		return matrix.Inconclusive, admitted + "a server that it needs is out of reach, so the HPA could not be tried: " + e.Failure, operator(e.Failure)
	case e.Failure != "" && outside.LacksCredential(e.Failure, e.MissingCredentials):
		return matrix.Inconclusive, admitted + "the input lacks " + strings.Join(e.MissingCredentials, "; ") + ", so the HPA could not be tried: " + e.Failure, operator(e.Failure)
	case e.Failure != "":
		return matrix.Error, e.Failure, operator(e.Failure)
	case e.Unanswered:
		return matrix.Inconclusive, admitted + "its external scaler did not name its metrics, so the HPA could not be tried", none
	case loops(e.Writes):
		return matrix.Loop, "the operator keeps rewriting the HPA: " + describe(e.Differences), none
	case e.Undecided != "":
		return matrix.Inconclusive, e.Undecided, none
	case e.Unmet != "":
		return matrix.Wrong, e.Unmet, none
	case e.Subject == Released:
		return matrix.Deleted, "KEDA let go of the object", none
	case e.Subject == Held:
		return matrix.Inconclusive, "the deleted object keeps KEDA's finalizer, but the operator reports no error", none
	case e.Subject == JobReady:
		return matrix.Created, "KEDA reports the ScaledJob ready", none
	case e.Subject == NeverStored:
		return matrix.NoHPA, "the dry run was admitted, and nothing was stored", none
	case e.Subject == Unknown:
		return matrix.Inconclusive, "nothing shows that KEDA dealt with the object", none
	case e.HPAName != "":
		return matrix.Created, "KEDA made the HPA " + e.HPAName, none
	case e.Subject == Paused:
		return matrix.NoHPA, "KEDA reports the object paused, and there is no HPA", none
	}
	return matrix.NoHPA, "KEDA reconciled the object without an error, and there is no HPA", none
}

func loops(writes *matrix.Writes) bool {
	return writes != nil && (writes.Unprovoked > 0 ||
		len(writes.AfterStatusChanges) >= StatusChanges && !slices.Contains(writes.AfterStatusChanges, 0))
}

func crashMessage(e Evidence) string {
	if e.Crash.Exit != "" {
		return fmt.Sprintf("%s exited (%s): %s", e.Crash.Component, e.Crash.Exit, e.Crash.Words)
	}
	return fmt.Sprintf("%s panicked and recovered: %s", e.Crash.Component, e.Crash.Words)
}

func refusedBy(refusal string) string {
	if strings.HasPrefix(refusal, "admission webhook ") {
		return "webhook"
	}
	return "schema"
}

func warnings(e Evidence, outcome matrix.Outcome) []matrix.Quote {
	var grounds []matrix.Quote
	add := func(warning matrix.Warning, from string, texts ...string) {
		for _, text := range texts {
			grounds = append(grounds, matrix.Quote{From: from, Text: text, Warning: warning})
		}
	}
	if e.Writes != nil && e.Writes.AfterExtraLabel >= needlessWrites && !loops(e.Writes) {
		add(matrix.RedundantUpdate, "audit-log", "the operator rewrites the HPA on each reconcile: "+describe(e.Differences))
	}
	add(matrix.DroppedField, "api-server", e.Dropped...)
	if outcome != matrix.Rejected {
		add(matrix.IgnoredValidation, "webhooks", e.Ignored...)
	}
	if i := slices.IndexFunc(e.OperatorErrors, outside.Unreachable); i >= 0 || e.Unanswered {
		text := "an external scaler did not answer"
		if i >= 0 {
			text = cmp.Or(e.OperatorErrors[i], text)
		}
		add(matrix.BackendUnreachable, "operator", text)
	}
	if len(e.OtherHPAs) > 0 {
		add(matrix.SecondHPA, "api-server", "the target is also scaled by the HPA "+strings.Join(e.OtherHPAs, ", "))
	}
	return grounds
}

// LacksOnlyOutside reports whether a cell is inconclusive just for want of a server or a credential.
func LacksOnlyOutside(cell matrix.Cell) bool {
	return cell.Outcome == matrix.Inconclusive && strings.HasPrefix(cell.Message, admitted)
}

// WasAdmitted reports whether a cell shows that the API server and the webhook took the object.
func WasAdmitted(cell matrix.Cell) bool {
	return LacksOnlyOutside(cell) || slices.Contains([]matrix.Outcome{matrix.Error, matrix.Loop, matrix.Wrong, matrix.NoHPA, matrix.Created}, cell.Outcome)
}
