package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

const (
	// specSchemaPath leads to the schema of spec in one of KEDA's CRDs, which have one version each.
	specSchemaPath = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
	anySpec        = `{"type": "object", "x-kubernetes-preserve-unknown-fields": true}`
)

// underOlderSchema does some work while the CRD of one of KEDA's kinds admits any spec.
func (r *run) underOlderSchema(ctx context.Context, kind string, work func() error) error {
	crd := kube.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: strings.ToLower(kind) + "s.keda.sh"}
	stored, err := r.client.Get(ctx, crd)
	if stored == nil {
		return errors.Join(fmt.Errorf("the CRD %s cannot be read", crd.Name), err)
	}
	var definition struct {
		Versions []struct {
			Schema struct {
				OpenAPIV3Schema struct {
					Properties struct{ Spec json.RawMessage }
				}
			}
		}
	}
	if err := json.Unmarshal(specOf(stored), &definition); err != nil {
		return err
	}
	err = r.setSpecSchema(ctx, crd, kind, anySpec)
	if err == nil {
		err = work()
	}
	// The next scenario needs the real schema, even if this one was cut short.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), eventTimeout)
	defer cancel()
	if failure := r.setSpecSchema(ctx, crd, kind, string(definition.Versions[0].Schema.OpenAPIV3Schema.Properties.Spec)); failure != nil {
		return fmt.Errorf("restoring the schema of %s: %w", crd.Name, failure)
	}
	return err
}

// setSpecSchema returns once the API server validates by the schema.
func (r *run) setSpecSchema(ctx context.Context, crd kube.Ref, kind, schema string) error {
	if err := r.client.Replace(ctx, crd, specSchemaPath, schema); err != nil {
		return err
	}
	// The probe's name is invalid too, so that it never gets as far as the webhook.
	probe := kube.MustParse(`{"apiVersion": "keda.sh/v1alpha1", "kind": %q, "metadata": {"namespace": %q, "name": "-"}, "spec": {"triggers": 0}}`,
		kind, r.namespace.Name)
	return poll(ctx, func(ctx context.Context) (bool, error) {
		_, err := r.client.Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		if !apierrors.IsInvalid(err) {
			return false, err
		}
		checksSpec := strings.Contains(err.Error(), "spec.triggers")
		return checksSpec == (schema != anySpec), nil
	})
}
