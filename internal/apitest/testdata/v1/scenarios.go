package v1

import (
	"encoding/json"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

var _ func(...string) ([]*scenarios.Scenario, error) = scenarios.Load
var _ func(*scenarios.Object, scenarios.Values) []byte = (*scenarios.Object).Expand
var _ func(scenarios.Object) bool = scenarios.Object.IsScalable
var _ func(*scenarios.Object) (any, error) = (*scenarios.Object).MarshalYAML
var _ func(*scenarios.Object, *yaml.Node) error = (*scenarios.Object).UnmarshalYAML
var _ func(scenarios.Reference) bool = scenarios.Reference.IsScalable
var _ func(*scenarios.Scenario, matrix.Version, matrix.Version) bool = (*scenarios.Scenario).Applies
var _ func(*scenarios.Scenario) matrix.Description = (*scenarios.Scenario).Description
var _ func(*scenarios.Scenario, matrix.Version, matrix.Version) *scenarios.Known = (*scenarios.Scenario).KnownOn
var _ func(*scenarios.Scenario) bool = (*scenarios.Scenario).RunsAlone
var _ func(*scenarios.Scenario) (scenarios.Reference, bool) = (*scenarios.Scenario).SubjectReference
var _ func(*scenarios.Scenario) bool = (*scenarios.Scenario).UsesMetricServer
var _ func([]*scenarios.Scenario, string) ([]*scenarios.Scenario, error) = scenarios.Select

// These structs can be compared.
var _ = []any{
	map[scenarios.Known]bool{}, map[scenarios.Reference]bool{}, map[scenarios.Requires]bool{}, map[scenarios.Step]bool{},
	map[scenarios.Values]bool{},
}

func _(v scenarios.Expect) {
	_ = scenarios.Expect{
		APIVersion: is[string](&v.APIVersion), Kind: is[string](&v.Kind), Name: is[string](&v.Name),
		Fields: is[map[string]*string](&v.Fields), Absent: is[bool](&v.Absent), Count: is[*int](&v.Count),
	}
}

func _(v scenarios.Known) {
	_ = scenarios.Known{
		Kubernetes: is[matrix.Range](&v.Kubernetes), KEDA: is[matrix.Range](&v.KEDA), Outcome: is[matrix.Outcome](&v.Outcome),
		Cause: is[string](&v.Cause),
	}
}

func _(v scenarios.Object) {
	_ = scenarios.Object{Reference: is[scenarios.Reference](&v.Reference), JSON: is[json.RawMessage](&v.JSON)}
	use(is[string](&v.APIVersion), is[string](&v.Kind), is[string](&v.Name))
}

func _(v scenarios.Reference) {
	_ = scenarios.Reference{APIVersion: is[string](&v.APIVersion), Kind: is[string](&v.Kind), Name: is[string](&v.Name)}
}

func _(v scenarios.Requires) {
	_ = scenarios.Requires{Kubernetes: is[matrix.Range](&v.Kubernetes), KEDA: is[matrix.Range](&v.KEDA)}
}

func _(v scenarios.Scenario) {
	_ = scenarios.Scenario{
		Name: is[string](&v.Name), FormatVersion: is[int](&v.FormatVersion), Title: is[string](&v.Title),
		Source: is[string](&v.Source), Cause: is[string](&v.Cause), Workaround: is[string](&v.Workaround),
		Symptoms: is[[]string](&v.Symptoms), Requires: is[scenarios.Requires](&v.Requires), Alone: is[bool](&v.Alone),
		Subject: is[string](&v.Subject), Steps: is[[]scenarios.Step](&v.Steps), Want: is[matrix.Outcome](&v.Want),
		Known: is[[]scenarios.Known](&v.Known),
	}
}

func _(v scenarios.Step) {
	_ = scenarios.Step{
		Apply: is[*scenarios.Object](&v.Apply), DryRun: is[bool](&v.DryRun), MayBeRejected: is[bool](&v.MayBeRejected),
		Delete: is[*scenarios.Reference](&v.Delete), Restart: is[string](&v.Restart), Scale: is[*int](&v.Scale),
		Metric: is[string](&v.Metric), Expect: is[*scenarios.Expect](&v.Expect),
	}
}

func _(v scenarios.Values) {
	_ = scenarios.Values{
		Namespace: is[string](&v.Namespace), MetricServer: is[string](&v.MetricServer), Now: is[time.Time](&v.Now),
	}
}
