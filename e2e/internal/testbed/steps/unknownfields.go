package steps

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"
	"k8s.io/client-go/dynamic"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/fields"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/scenarios"
)

// unknownFields is the refusal of an object that has fields which its kind lacks.
type unknownFields struct {
	kind, name string
	paths      []string
}

func (e unknownFields) Error() string {
	named := lo.Map(e.paths, func(path string, _ int) string { return fmt.Sprintf("%s%q", verdict.UnknownField, path) })
	return fmt.Sprintf("%s %q: %s; kubectl, Flux and Helm 4 refuse such an object, so correct the name or take the field out", e.kind, e.name, strings.Join(named, ", "))
}

// checkFields asks the API server, by a dry run, which fields it would drop. Unlike a strict write,
// that works before Kubernetes 1.25, where kubectl itself does the refusing.
func (r *run) checkFields(ctx context.Context, api dynamic.ResourceInterface, existing, object *kube.Object) error {
	if !r.namespace.RefusesUnknownFields || object.GetAPIVersion() != keda.APIVersion {
		return nil
	}
	// The write that follows gets the same warnings, and reports any other fault.
	quiet, _ := kube.CollectWarnings(ctx)
	stored, err := write(quiet, api, existing, object, scenarios.Step{DryRun: true})
	if err != nil {
		return nil
	}
	// Both came from JSON.
	sentJSON, _ := object.MarshalJSON()
	storedJSON, _ := stored.MarshalJSON()
	if paths := fields.Unknown(sentJSON, storedJSON); paths != nil {
		return unknownFields{kind: object.GetKind(), name: object.GetName(), paths: paths}
	}
	return nil
}
