package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// ownFailure returns the words of a trigger's failure that neither a server nor a missing
// credential explains. The adapter's own answer counts only if KEDA gave no cause.
func (f facts) ownFailure(reading trace.Reading) string {
	if len(reading.Failures) == 0 && !unreachable(reading.Unserved) {
		return reading.Unserved
	}
	for _, words := range reading.Failures {
		if !unreachable(words) && !lacksCredential(words, f.missing) && !cutShort.MatchString(withoutValues(words)) {
			return words
		}
	}
	return ""
}

// cutShort is a read that KEDA itself ended, by rebuilding the scaler for another read or an edit.
var cutShort = regexp.MustCompile(`scaler with id \d+ not found|context canceled|scalers cache is closed`)

// wasCutShort reports that a reading says nothing about the triggers.
func wasCutShort(reading trace.Reading) bool {
	return len(reading.Failures) > 0 && lo.EveryBy(reading.Failures, func(words string) bool {
		return cutShort.MatchString(withoutValues(words)) && !unreachable(words)
	})
}

// lastingFailure returns the words with which a trigger failed in each of enough readings.
func (f facts) lastingFailure() string {
	if len(f.readings) < lastingReadings {
		return ""
	}
	words := ""
	for _, reading := range f.readings[len(f.readings)-lastingReadings:] {
		words = f.ownFailure(reading)
		if words == "" {
			return ""
		}
	}
	return words
}

// lastFailures are the failures of the last reading.
func (f facts) lastFailures() []string {
	return lo.LastOrEmpty(f.readings).Failures
}

// absentServer returns KEDA's words for a server that did not answer, if any.
func (f facts) absentServer() string {
	texts := slices.Concat(f.log.Errors, f.lastFailures())
	for _, reading := range f.readings {
		texts = append(texts, reading.Unserved)
	}
	return AbsentServer(texts)
}

// lacksExternalMetrics recognises an HPA that KEDA built although an external scaler, which names
// its own metrics, was out of reach. What becomes of such an HPA says nothing about the versions.
func (f facts) lacksExternalMetrics() bool {
	if f.hpa() == nil {
		return false
	}
	hasExternalScaler := slices.ContainsFunc(f.state.Triggers, func(trigger string) bool { return strings.HasPrefix(trigger, "external") })
	return hasExternalScaler && f.state.ExternalMetrics < lo.CountBy(f.state.Triggers, keda.IsReadByKEDA)
}
