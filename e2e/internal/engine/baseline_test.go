package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/matrix"
)

func cellWith(reason verdict.Reason, message string, changes ...func(*matrix.Cell)) matrix.Cell {
	cell := matrix.Cell{Scenario: "shop/app", Kubernetes: "1.30.3", KEDA: "2.17.3", Outcome: reason.Outcome(), Reason: string(reason), Message: message}
	if reason.IsBroken() {
		cell.Signature = judge.Judgement{Outcome: cell.Outcome, Reason: reason, Quote: message}.Signature()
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
		return cellWith(verdict.ReconcileFails, missingQuery, changes...)
	}
	fine := func(changes ...func(*matrix.Cell)) matrix.Cell {
		return cellWith(verdict.HPACreated, "made", changes...)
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
		"with other names and numbers":     {cells{broken()}, cellWith(verdict.ReconcileFails, `pod app-q9zzb at 127.0.0.2:80: missing parameter "query"`), "", true},
		"a baseline without signatures":    {cells{broken(func(c *matrix.Cell) { c.Reason, c.Signature = "", "" })}, broken(), "", true},
		"another missing key":              {cells{broken()}, cellWith(verdict.ReconcileFails, strings.Replace(missingQuery, "query", "host", 1)), "", false},
		"other words":                      {cells{broken()}, cellWith(verdict.ReconcileFails, `unknown scaler "query"`), "", false},
		"another outcome":                  {cells{broken()}, cellWith(verdict.Crashed, missingQuery), "", false},
		"another object":                   {cells{broken(func(c *matrix.Cell) { c.Scenario = "shop/other" })}, broken(), "", false},
		"fine on this pair before":         {cells{fine(), broken(onKEDA("2.18.3"))}, broken(), "", false},
		"a new pair, broken on all before": {cells{broken(), broken(onKEDA("2.18.3"))}, broken(onKEDA("2.19.0")), "", true},
		"a new pair, fine on one before":   {cells{fine(), broken(onKEDA("2.18.3"))}, broken(onKEDA("2.19.0")), "", false},
		"an absent server":                 {cells{cellWith(verdict.ServerAbsent, "refused")}, cellWith(verdict.ServerAbsent, "timed out"), "", true},
		"a credential that has gone":       {cells{cellWith(verdict.ServerAbsent, "")}, cellWith(verdict.CredentialMissing, ""), "", false},
		"a cluster that failed":            {cells{cellWith(verdict.ClusterFault, "etcd")}, cellWith(verdict.ClusterFault, "etcd"), "", false},
		"a wait that ran out":              {cells{cellWith(verdict.TimedOut, "late")}, cellWith(verdict.TimedOut, "late"), "", false},
		"a KEDA that does not start":       {cells{cellWith(verdict.CrashedAtStart, "boom")}, cellWith(verdict.CrashedAtStart, "boom"), "", false},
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
		failOn := strings.Fields(c.failOn)
		want := gateVerdict(c.now, failOn)
		c.now.Verdict = want
		if c.accepted {
			want = matrix.VerdictKnownIssue
		}
		newBaseline(&matrix.Results{Cells: c.earlier}, failOn).judge(&c.now, false)
		assert.Equal(t, c.accepted, c.now.Accepted, name)
		assert.Equal(t, want, c.now.Verdict, name)
	}
}

func TestWhatWasNotTriedIsAcceptedOnlyForTheSameReason(t *testing.T) {
	untried := func(why string) matrix.Cell {
		return matrix.Cell{Scenario: "shop/app", Outcome: matrix.NotRun, Verdict: matrix.VerdictInconclusive, Message: "not tried: " + why}
	}
	for why, want := range map[string]bool{"it lies in a Template (a.yaml:9)": true, "there is no value for ${MAX}": false} {
		cell := untried(why)
		newBaseline(&matrix.Results{Cells: []matrix.Cell{untried("it lies in a Template (a.yaml:3)")}}, nil).judge(&cell, true)
		assert.Equal(t, want, cell.Accepted, why)
	}
}

func TestAResumedCellIsNotAcceptedWithoutABaseline(t *testing.T) {
	cell := cellWith(verdict.ReconcileFails, "", func(c *matrix.Cell) { c.Accepted, c.Verdict = true, matrix.VerdictUnexpected })
	(*baseline)(nil).judge(&cell, false)
	assert.False(t, cell.Accepted)
}

func TestABaselineThatNoLongerFitsIsPointedOut(t *testing.T) {
	broken, fine := cellWith(verdict.ReconcileFails, "no"), cellWith(verdict.HPACreated, "made")
	advice := func(now matrix.Cell) (said string) {
		newBaseline(&matrix.Results{Cells: []matrix.Cell{broken}}, nil).advise([]matrix.Cell{now}, func(format string, args ...any) { said += fmt.Sprintf(format, args...) })
		return said
	}
	assert.Empty(t, advice(broken))
	assert.Contains(t, advice(fine), "shop/app is fine on 1.30/2.17.3 now")
	assert.Contains(t, advice(matrix.Cell{Scenario: "other"}), "accepts nothing")
}
