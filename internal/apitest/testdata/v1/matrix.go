package v1

import (
	"encoding/json"
	"io"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/matrix"
)

// A constant with another value repeats the key false, and one of another type gives the wrong
// pointer. The sums compile only while each is a constant.
var _ = []map[bool]*matrix.Outcome{
	{false: nil, matrix.Crash == "crash": new(matrix.Crash)},
	{false: nil, matrix.Created == "created": new(matrix.Created)},
	{false: nil, matrix.Deleted == "deleted": new(matrix.Deleted)},
	{false: nil, matrix.Error == "error": new(matrix.Error)},
	{false: nil, matrix.Flaky == "flaky": new(matrix.Flaky)},
	{false: nil, matrix.Incompatible == "incompatible": new(matrix.Incompatible)},
	{false: nil, matrix.Inconclusive == "inconclusive": new(matrix.Inconclusive)},
	{false: nil, matrix.Loop == "loop": new(matrix.Loop)},
	{false: nil, matrix.NoHPA == "no-hpa": new(matrix.NoHPA)},
	{false: nil, matrix.NotRun == "not-run": new(matrix.NotRun)},
	{false: nil, matrix.Rejected == "rejected": new(matrix.Rejected)},
	{false: nil, matrix.Wrong == "wrong": new(matrix.Wrong)},
}

const _ = matrix.Crash + matrix.Created + matrix.Deleted + matrix.Error + matrix.Flaky + matrix.Incompatible + matrix.Inconclusive +
	matrix.Loop + matrix.NoHPA + matrix.NotRun + matrix.Rejected + matrix.Wrong

var _ = []map[bool]*matrix.Verdict{
	{false: nil, matrix.VerdictInconclusive == "inconclusive": new(matrix.VerdictInconclusive)},
	{false: nil, matrix.VerdictKnownIssue == "known-issue": new(matrix.VerdictKnownIssue)},
	{false: nil, matrix.VerdictOK == "ok": new(matrix.VerdictOK)},
	{false: nil, matrix.VerdictUnexpected == "unexpected": new(matrix.VerdictUnexpected)},
}

const _ = matrix.VerdictInconclusive + matrix.VerdictKnownIssue + matrix.VerdictOK + matrix.VerdictUnexpected

var _ = []map[bool]*matrix.Warning{
	{false: nil, matrix.BackendUnreachable == "backend-unreachable": new(matrix.BackendUnreachable)},
	{false: nil, matrix.DroppedField == "dropped-field": new(matrix.DroppedField)},
	{false: nil, matrix.IgnoredValidation == "ignored-validation": new(matrix.IgnoredValidation)},
	{false: nil, matrix.RedundantUpdate == "redundant-update": new(matrix.RedundantUpdate)},
	{false: nil, matrix.SecondHPA == "second-hpa": new(matrix.SecondHPA)},
}

const _ = matrix.BackendUnreachable + matrix.DroppedField + matrix.IgnoredValidation + matrix.RedundantUpdate + matrix.SecondHPA

var _ func(matrix.Changes) bool = matrix.Changes.Differ
var _ func(*matrix.Results, *matrix.Results) matrix.Changes = matrix.Diff
var _ func() []matrix.Outcome = matrix.Findings
var _ func(string) (*matrix.Matrix, error) = matrix.Load
var _ func(*matrix.Matrix, matrix.Version, matrix.Version) *matrix.Incompatibility = (*matrix.Matrix).ExpectedIncompatibility
var _ func(*matrix.Matrix, string, string) ([]matrix.Pair, error) = (*matrix.Matrix).Select
var _ func(...*matrix.Results) *matrix.Results = matrix.Merge
var _ func(matrix.Pair) string = matrix.Pair.String
var _ func() (*matrix.Results, error) = matrix.Published
var _ func(matrix.Range, matrix.Version) bool = matrix.Range.Contains
var _ func(*matrix.Range, *yaml.Node) error = (*matrix.Range).UnmarshalYAML
var _ func(string) (*matrix.Results, error) = matrix.ReadResults
var _ func(*matrix.Results, io.Writer) error = (*matrix.Results).Encode
var _ func(*matrix.Results) int = (*matrix.Results).ExitCode
var _ func(*matrix.Results, string) error = (*matrix.Results).Write
var _ func(matrix.Version, matrix.Version) int = matrix.Version.Compare
var _ func(matrix.Version) matrix.Version = matrix.Version.Minor
var _ func(*matrix.Version, *yaml.Node) error = (*matrix.Version).UnmarshalYAML
var _ func() []matrix.Warning = matrix.Warnings
var _ func(*matrix.Window, matrix.Version) bool = (*matrix.Window).Contains

var _ = []any{text[matrix.Outcome], text[matrix.Range], text[matrix.Verdict], text[matrix.Version], text[matrix.Warning]}

// These structs can be compared.
var _ = []any{
	map[matrix.Description]bool{}, map[matrix.Difference]bool{}, map[matrix.Etcd]bool{}, map[matrix.Incompatibility]bool{},
	map[matrix.Kubernetes]bool{}, map[matrix.Programs]bool{}, map[matrix.Quote]bool{}, map[matrix.Window]bool{},
}

func _(v matrix.Cell) {
	_ = matrix.Cell{
		Scenario: is[string](&v.Scenario), Kubernetes: is[matrix.Version](&v.Kubernetes), KEDA: is[matrix.Version](&v.KEDA),
		Backend: is[string](&v.Backend), Source: is[string](&v.Source), Outcome: is[matrix.Outcome](&v.Outcome),
		Verdict: is[matrix.Verdict](&v.Verdict), Message: is[string](&v.Message), Warnings: is[[]matrix.Warning](&v.Warnings),
		Expected: is[matrix.Outcome](&v.Expected), Cause: is[string](&v.Cause), Origin: is[string](&v.Origin),
		Resembles: is[string](&v.Resembles), Supplied: is[[]string](&v.Supplied),
		Components: is[map[string]string](&v.Components), Bumps: is[map[string]string](&v.Bumps), Time: is[time.Time](&v.Time),
		Seconds: is[float64](&v.Seconds), Fingerprint: is[string](&v.Fingerprint), Logs: is[string](&v.Logs),
		Evidence: is[matrix.Evidence](&v.Evidence),
	}
}

func _(v matrix.Change) {
	_ = matrix.Change{Before: is[[]matrix.Cell](&v.Before), After: is[[]matrix.Cell](&v.After)}
}

func _(v matrix.Changes) {
	_ = matrix.Changes{
		Changed: is[[]matrix.Change](&v.Changed), Unchanged: is[int](&v.Unchanged),
		OnlyBefore: is[[]matrix.Cell](&v.OnlyBefore), OnlyAfter: is[[]matrix.Cell](&v.OnlyAfter),
	}
}

func _(v matrix.Description) {
	_ = matrix.Description{
		Title: is[string](&v.Title), Source: is[string](&v.Source), Cause: is[string](&v.Cause),
		Workaround: is[string](&v.Workaround),
	}
}

func _(v matrix.Difference) {
	_ = matrix.Difference{Path: is[string](&v.Path), Sent: is[string](&v.Sent), Stored: is[string](&v.Stored)}
}

func _(v matrix.Etcd) {
	_ = matrix.Etcd{Release: is[matrix.Version](&v.Release), Packages: is[matrix.Version](&v.Packages)}
}

func _(v matrix.Evidence) {
	_ = matrix.Evidence{
		Quotes: is[[]matrix.Quote](&v.Quotes), HPA: is[json.RawMessage](&v.HPA), Writes: is[*matrix.Writes](&v.Writes),
		Differences: is[[]matrix.Difference](&v.Differences), Repeats: is[[]matrix.Outcome](&v.Repeats),
	}
}

func _(v matrix.Incompatibility) {
	_ = matrix.Incompatibility{
		Kubernetes: is[matrix.Range](&v.Kubernetes), KEDA: is[matrix.Range](&v.KEDA), Cause: is[string](&v.Cause),
	}
}

func _(v matrix.KEDA) {
	_ = matrix.KEDA{
		Version: is[matrix.Version](&v.Version), Window: is[*matrix.Window](&v.Window),
		Programs: is[matrix.Programs](&v.Programs), Bumps: is[map[string]string](&v.Bumps), Checkout: is[string](&v.Checkout),
	}
}

func _(v matrix.Kubernetes) {
	_ = matrix.Kubernetes{
		Minor: is[matrix.Version](&v.Minor), Release: is[matrix.Version](&v.Release), NodeDigest: is[string](&v.NodeDigest),
		Packages: is[matrix.Version](&v.Packages), Compile: is[bool](&v.Compile),
		ControllerManager: is[matrix.Version](&v.ControllerManager),
	}
}

func _(v matrix.Matrix) {
	_ = matrix.Matrix{
		FormatVersion: is[int](&v.FormatVersion), Etcd: is[matrix.Etcd](&v.Etcd),
		Kubernetes: is[[]matrix.Kubernetes](&v.Kubernetes), KEDA: is[[]matrix.KEDA](&v.KEDA),
		Incompatible: is[[]matrix.Incompatibility](&v.Incompatible),
	}
}

func _(v matrix.Pair) {
	_ = matrix.Pair{Kubernetes: is[matrix.Kubernetes](&v.Kubernetes), KEDA: is[matrix.KEDA](&v.KEDA)}
}

func _(v matrix.Program) {
	_ = matrix.Program{Package: is[string](&v.Package), Flags: is[[]string](&v.Flags)}
}

func _(v matrix.Programs) {
	_ = matrix.Programs{
		Operator: is[*matrix.Program](&v.Operator), Adapter: is[*matrix.Program](&v.Adapter),
		Webhooks: is[*matrix.Program](&v.Webhooks),
	}
}

func _(v matrix.Quote) {
	_ = matrix.Quote{From: is[string](&v.From), Text: is[string](&v.Text), Warning: is[matrix.Warning](&v.Warning)}
}

func _(v matrix.Results) {
	_ = matrix.Results{
		FormatVersion: is[int](&v.FormatVersion), Command: is[string](&v.Command),
		Scenarios: is[map[string]matrix.Description](&v.Scenarios), Windows: is[map[matrix.Version]matrix.Window](&v.Windows),
		Cells: is[[]matrix.Cell](&v.Cells),
	}
}

func _(v matrix.Window) {
	_ = matrix.Window{From: is[matrix.Version](&v.From), To: is[matrix.Version](&v.To)}
}

func _(v matrix.Writes) {
	_ = matrix.Writes{
		AfterStatusChanges: is[[]int](&v.AfterStatusChanges), AfterExtraLabel: is[int](&v.AfterExtraLabel),
		Unprovoked: is[int](&v.Unprovoked),
	}
}
