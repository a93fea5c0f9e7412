package report_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
)

// All results in these tests are made up.

const (
	lowercaseError = `HorizontalPodAutoscaler.autoscaling "keda-hpa-app" is invalid: spec.metrics[0].external.target.type: Invalid value: "value": must be either Utilization, Value, or AverageValue`
	windowError    = `HorizontalPodAutoscaler.autoscaling "keda-hpa-app" is invalid: spec.behavior.scaleDown.stabilizationWindowSeconds: Invalid value: 18000: must be less than or equal to 3600`
	missingAPI     = `no matches for kind "HorizontalPodAutoscaler" in version "autoscaling/v2"`
	hostile        = "</script><img src=x onerror=alert(1)> ]]> <!-- \x1b[2J\u202e | [a](javascript:alert(1)) www.example.com\n```\n# heading\r$(id) '"
)

func render(t *testing.T, format string, results *matrix.Results) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, report.Render(&out, format, results, report.Terminal{Verbose: true}))
	return out.String()
}

func cellOf(scenario string, kubernetes, keda matrix.Version, outcome matrix.Outcome, verdict matrix.Verdict, message string) matrix.Cell {
	cell := matrix.Cell{
		Scenario: scenario, Kubernetes: kubernetes, KEDA: keda, Backend: "process", Source: "packages",
		Outcome: outcome, Verdict: verdict, Message: message, Seconds: 1.5,
		Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Logs: fmt.Sprintf("logs/%s-%s", kubernetes, keda),
		Components: map[string]string{"etcd": "3.4.16", "kube-apiserver": string(kubernetes)},
	}
	switch outcome {
	case matrix.Error, matrix.Incompatible:
		cell.Evidence.Quotes = []matrix.Quote{{From: "operator", Text: message}}
	case matrix.Rejected:
		cell.Message, cell.Evidence.Quotes = "schema: "+message, []matrix.Quote{{From: "api-server", Text: message}}
	case matrix.Loop:
		cell.Evidence = matrix.Evidence{
			HPA:         json.RawMessage(`{"maxReplicas":6}`),
			Writes:      &matrix.Writes{AfterStatusChanges: []int{2, 2, 3}, AfterExtraLabel: 2},
			Differences: []matrix.Difference{{Path: "spec.metrics", Sent: "cpu, memory", Stored: "memory, cpu"}},
		}
	default:
	}
	return cell
}

// madeUpCell gives each scenario a shape like that of a real one.
func madeUpCell(scenario string, kubernetes, keda matrix.Version) matrix.Cell {
	in := func(k8s, release matrix.Range) bool { return k8s.Contains(kubernetes) && release.Contains(keda) }
	cell := func(outcome matrix.Outcome, verdict matrix.Verdict, message string) matrix.Cell {
		return cellOf(scenario, kubernetes, keda, outcome, verdict, message)
	}
	switch {
	case in("", "2.18"):
		return cell(matrix.NotRun, matrix.VerdictInconclusive, "two modules could not be fetched")
	case scenario == "cpu-before-memory" && in("", "<2.7"):
		return cell(matrix.NotRun, matrix.VerdictOK, "the scenario requires KEDA >=2.7")
	case in("<1.23", ">=2.9"), in(">=1.26", "<2.9"):
		return cell(matrix.Incompatible, matrix.VerdictKnownIssue, missingAPI)
	case scenario == "cpu-before-memory" && in("<1.27", "<2.13"):
		return cell(matrix.Loop, matrix.VerdictKnownIssue, "the operator keeps rewriting the HPA")
	case scenario == "cpu-before-memory" && in("<1.27", ""):
		warned := cell(matrix.Created, matrix.VerdictOK, "KEDA made the HPA")
		warned.Warnings = []matrix.Warning{matrix.RedundantUpdate}
		warned.Evidence.Quotes = []matrix.Quote{{From: "audit-log", Text: "the HPA is rewritten on each reconcile", Warning: matrix.RedundantUpdate}}
		return warned
	case scenario == "lowercase" && in("", "<2.21"):
		return cell(matrix.Error, matrix.VerdictKnownIssue, lowercaseError)
	case scenario == "window-too-long" && in("", "<2.12"):
		return cell(matrix.Error, matrix.VerdictKnownIssue, windowError)
	case scenario == "window-too-long":
		return cell(matrix.Rejected, matrix.VerdictOK, "stabilizationWindowSeconds in body should be less than or equal to 3600")
	}
	return cell(matrix.Created, matrix.VerdictOK, "KEDA made the HPA")
}

func madeUpRun(kubernetes, keda []matrix.Version, moreScenarios int) *matrix.Results {
	results := &matrix.Results{
		Scenarios: map[string]matrix.Description{
			"cpu-before-memory": {Title: "A cpu trigger before a memory trigger", Source: "https://example.com/issues/1", Cause: "The API server moves the cpu metric last.", Workaround: "List the cpu trigger last."},
			"lowercase":         {Title: "A metric type in lower case", Source: "a colleague", Signs: matrix.Signs{Symptoms: []string{`Invalid value: "value": must be either`}}},
			"window-too-long":   {Title: "A stabilization window of five hours"},
		},
		Windows: map[matrix.Version]matrix.Window{"2.8.2": {From: "1.17", To: "1.25"}, "2.12.1": {From: "1.26", To: "1.28"}, "2.13.1": {From: "1.27", To: "1.29"}},
	}
	names := []string{"cpu-before-memory", "lowercase", "window-too-long"}
	for i := range moreScenarios {
		names = append(names, fmt.Sprintf("more-%02d", i))
	}
	for _, k8s := range kubernetes {
		for _, release := range keda {
			for _, name := range names {
				results.Cells = append(results.Cells, madeUpCell(name, k8s, release))
			}
		}
	}
	return results
}

func allVersions() (kubernetes, keda []matrix.Version) {
	keda = []matrix.Version{"2.4.0", "2.8.2"}
	for i := range 15 {
		kubernetes = append(kubernetes, matrix.Version(fmt.Sprintf("1.%d.15", 20+i)))
	}
	for minor := 9; minor <= 21; minor++ {
		keda = append(keda, matrix.Version(fmt.Sprintf("2.%d.1", minor)))
	}
	return kubernetes, keda
}

// wholeMatrix is slow to make, so the tests share it and must not change it.
var wholeMatrix = sync.OnceValue(func() *matrix.Results {
	kubernetes, keda := allVersions()
	return madeUpRun(kubernetes, keda, 33)
})

func fewPairs() *matrix.Results {
	results := madeUpRun([]matrix.Version{"1.26.15"}, []matrix.Version{"2.8.2", "2.12.1", "2.13.1", "2.18.3"}, 0)
	surprise := &results.Cells[7]
	surprise.Verdict, surprise.Expected = matrix.VerdictUnexpected, matrix.Created
	return results
}

// manyPairs has a hole, a checkout, a surprise, and two backends that disagree.
func manyPairs() *matrix.Results {
	results := madeUpRun([]matrix.Version{"1.22.4", "1.25.3", "1.26.15", "1.27.16"}, []matrix.Version{"2.8.2", "2.12.1", "2.13.1", "2.18.3"}, 0)
	onKind := cellOf("cpu-before-memory", "1.25.16", "2.12.1", matrix.Created, matrix.VerdictOK, "KEDA made the HPA")
	onKind.Backend, onKind.Source, onKind.Time = "kind", "release", onKind.Time.AddDate(0, 0, 1)
	surprise := cellOf("lowercase", "1.27.16", "2.21.0+3f2a9c1d4e5f", matrix.Error, matrix.VerdictUnexpected, lowercaseError)
	surprise.Expected = matrix.Created
	unclear := cellOf("window-too-long", "1.27.16", "2.21.0+3f2a9c1d4e5f", matrix.Inconclusive, matrix.VerdictInconclusive, "etcd exited")
	results.Cells = append(results.Cells, onKind, surprise, unclear)
	return results
}

func checkOn(kubernetes ...matrix.Version) *matrix.Results {
	results := madeUpRun(kubernetes, []matrix.Version{"2.12.1"}, 1)
	results.Command = "check"
	results.Cells = slices.DeleteFunc(results.Cells, func(cell matrix.Cell) bool { return cell.Scenario == "window-too-long" })
	for i := range results.Cells {
		cell := &results.Cells[i]
		if cell.Outcome == matrix.Loop {
			cell.Resembles = cell.Scenario
		}
		name := map[string]string{"cpu-before-memory": "checkout", "lowercase": "search", "more-00": "api"}[cell.Scenario]
		cell.Scenario, cell.Origin, cell.Supplied = "shop/"+name, "k8s/"+name+".yaml:12", []string{"Deployment " + name}
		if cell.Outcome != matrix.Created {
			cell.Verdict, cell.Expected = matrix.VerdictUnexpected, matrix.Created
		}
	}
	return results
}

// hostileRun has the hostile text in every field that a file or a cluster can fill.
func hostileRun(command string, pairs int) *matrix.Results {
	results := &matrix.Results{Command: command, Scenarios: map[string]matrix.Description{
		hostile: {Title: hostile, Source: "javascript://example.com/%0Aalert(1)", Cause: hostile, Workaround: hostile},
	}}
	for i := range pairs {
		results.Cells = append(results.Cells, matrix.Cell{
			Scenario: hostile, Kubernetes: matrix.Version(fmt.Sprintf("1.%d.0", 20+i)), KEDA: "2.12.1", Backend: hostile, Source: hostile,
			Outcome: matrix.Loop, Verdict: matrix.VerdictUnexpected, Expected: hostile, Message: hostile, Warnings: []matrix.Warning{hostile},
			Cause: hostile, Origin: hostile, Resembles: hostile, Supplied: []string{hostile}, Logs: hostile, Components: map[string]string{hostile: hostile},
			Evidence: matrix.Evidence{
				Quotes:      []matrix.Quote{{From: hostile, Text: hostile}, {From: hostile, Text: hostile, Warning: hostile}},
				Differences: []matrix.Difference{{Path: hostile, Sent: hostile, Stored: hostile}},
			},
		})
	}
	return results
}
