package verdict

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func cellWith(reason Reason, message string, changes ...func(*matrix.Cell)) matrix.Cell {
	cell := matrix.Cell{Scenario: "shop/app", Kubernetes: "1.30.3", KEDA: "2.17.3", Outcome: reason.Outcome(), Reason: string(reason), Message: message}
	if reason.IsBroken() {
		cell.Signature = Signature(reason, message)
	}
	for _, change := range changes {
		change(&cell)
	}
	return cell
}

func onKEDA(version matrix.Version) func(*matrix.Cell) {
	return func(cell *matrix.Cell) { cell.KEDA = version }
}

func warned(warning matrix.Warning, text string) func(*matrix.Cell) {
	return func(cell *matrix.Cell) {
		cell.Warnings = append(cell.Warnings, warning)
		cell.Evidence.Quotes = append(cell.Evidence.Quotes, matrix.Quote{Warning: warning, Text: text})
	}
}

func TestABaselineAcceptsOnlyWhatItShows(t *testing.T) {
	const missingQuery = `pod app-x7k2p at 127.0.0.9:4312: missing parameter "query"`
	type cells = []matrix.Cell
	broken := func(changes ...func(*matrix.Cell)) matrix.Cell {
		return cellWith(ReconcileFails, missingQuery, changes...)
	}
	fine := func(changes ...func(*matrix.Cell)) matrix.Cell {
		return cellWith(HPACreated, "made", changes...)
	}
	scaled := func(replicas int) matrix.Cell {
		return fine(warned(matrix.ScalingDiffers, fmt.Sprint(replicas)), func(c *matrix.Cell) { c.Scaling = []matrix.LoadStep{{Load: "1", Replicas: replicas}} })
	}
	dropped, otherDropped := warned(matrix.DroppedField, "spec.a"), warned(matrix.DroppedField, "spec.b")
	notRun := matrix.Cell{Scenario: "shop/app", Kubernetes: "1.30.3", KEDA: "2.17.3", Outcome: matrix.NotRun}
	for name, c := range map[string]struct {
		earlier  cells
		now      matrix.Cell
		failOn   string
		accepted bool
	}{
		"the same problem":                 {cells{broken()}, broken(), "", true},
		"moved, on another patch":          {cells{broken()}, broken(onKEDA("2.17.0"), func(c *matrix.Cell) { c.Origin = "new.yaml:9" }), "", true},
		"with other names and numbers":     {cells{broken()}, cellWith(ReconcileFails, `pod app-q9zzb at 127.0.0.2:80: missing parameter "query"`), "", true},
		"a baseline without signatures":    {cells{broken(func(c *matrix.Cell) { c.Reason, c.Signature = "", "" })}, broken(), "", true},
		"another missing key":              {cells{broken()}, cellWith(ReconcileFails, strings.Replace(missingQuery, "query", "host", 1)), "", false},
		"a secret that is hidden now":      {cells{cellWith(ReconcileFails, `bad URL "http://api/k3y/"`)}, cellWith(ReconcileFails, `bad URL "http://api/REDACTED/"`), "", true},
		"other words around a secret":      {cells{cellWith(ReconcileFails, `bad URL "http://api/k3y/"`)}, cellWith(ReconcileFails, `bad URL "ftp://api/REDACTED/"`), "", false},
		"other words":                      {cells{broken()}, cellWith(ReconcileFails, `unknown scaler "query"`), "", false},
		"another outcome":                  {cells{broken()}, cellWith(Crashed, missingQuery), "", false},
		"another object":                   {cells{broken(func(c *matrix.Cell) { c.Scenario = "shop/other" })}, broken(), "", false},
		"fine on this pair before":         {cells{fine(), broken(onKEDA("2.18.3"))}, broken(), "", false},
		"a new pair, broken on all before": {cells{broken(), broken(onKEDA("2.18.3"))}, broken(onKEDA("2.19.0")), "", true},
		"a new pair, fine on one before":   {cells{fine(), broken(onKEDA("2.18.3"))}, broken(onKEDA("2.19.0")), "", false},
		"an absent server":                 {cells{cellWith(ServerAbsent, "refused")}, cellWith(ServerAbsent, "timed out"), "", true},
		"a credential that has gone":       {cells{cellWith(ServerAbsent, "")}, cellWith(CredentialMissing, ""), "", false},
		"a cluster that failed":            {cells{cellWith(ClusterFault, "etcd")}, cellWith(ClusterFault, "etcd"), "", false},
		"a wait that ran out":              {cells{cellWith(TimedOut, "late")}, cellWith(TimedOut, "late"), "", false},
		"a KEDA that does not start":       {cells{cellWith(CrashedAtStart, "boom")}, cellWith(CrashedAtStart, "boom"), "", false},
		"not run":                          {cells{notRun}, notRun, "", false},
		"nothing to accept":                {cells{fine()}, fine(), "", false},
		"an old warning":                   {cells{fine(dropped)}, fine(dropped), "dropped-field", true},
		"that warning for another field":   {cells{fine(dropped)}, fine(dropped, otherDropped), "dropped-field", false},
		"a new warning that fails":         {cells{broken()}, broken(dropped), "error dropped-field", false},
		"a new warning that does not":      {cells{broken()}, broken(dropped), "", true},
		"a new problem, an old warning":    {cells{fine(dropped)}, broken(dropped), "error dropped-field", false},
		"the same other replicas":          {cells{scaled(2)}, scaled(2), "scaling-differs", true},
		"yet other replicas":               {cells{scaled(2)}, scaled(3), "scaling-differs", false},
	} {
		want := decided(t, c.now, c.failOn).Verdict
		if c.accepted {
			want = matrix.VerdictKnownIssue
		}
		c.now = decided(t, c.now, c.failOn, c.earlier...)
		assert.Equal(t, c.accepted, c.now.Accepted, name)
		assert.Equal(t, want, c.now.Verdict, name)
	}
}

func TestWhatWasNotTriedIsAcceptedOnlyForTheSameReason(t *testing.T) {
	untried := func(why string) matrix.Cell {
		return matrix.Cell{Scenario: "shop/app", Outcome: matrix.NotRun, Verdict: matrix.VerdictInconclusive, Message: "not tried: " + why}
	}
	for why, want := range map[string]bool{"it lies in a Template (a.yaml:9)": true, "there is no value for ${MAX}": false} {
		cell := decided(t, untried(why), "", untried("it lies in a Template (a.yaml:3)"))
		assert.Equal(t, want, cell.Accepted, why)
	}
}

func TestAResumedCellIsNotAcceptedWithoutABaseline(t *testing.T) {
	cell := cellWith(ReconcileFails, "", func(c *matrix.Cell) { c.Accepted, c.Verdict = true, matrix.VerdictUnexpected })
	assert.False(t, decided(t, cell, "").Accepted)
}

func TestABaselineThatNoLongerFitsIsPointedOut(t *testing.T) {
	broken, fine := cellWith(ReconcileFails, "no"), cellWith(HPACreated, "made")
	baseline := NewBaseline([]matrix.Cell{broken})
	assert.False(t, baseline.IsStaleFor(broken))
	assert.True(t, baseline.IsStaleFor(fine))
	assert.True(t, baseline.HoldsAny([]matrix.Cell{fine}))
	assert.False(t, baseline.HoldsAny([]matrix.Cell{{Scenario: "other"}}))
}
