package process

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

const (
	adapterService     = "keda-metrics-apiserver"
	externalMetricsAPI = "v1beta1.external.metrics.k8s.io"
)

// containerSpec is what a Deployment of the manifest would have started.
type containerSpec struct {
	Args []string `json:"args"`
	Env  []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"env"`
}

// localManifest is KEDA's manifest, pointed at processes on loopback instead of pods.
type localManifest struct {
	objects []*kube.Object
	// apiService is registered last, once the adapter listens.
	apiService *kube.Object
	containers map[string]containerSpec
}

func (i *installation) localManifest() (localManifest, error) {
	objects, err := kube.ReadManifest(i.programs.Manifest)
	manifest := localManifest{containers: map[string]containerSpec{}}
	caBundle := base64.StdEncoding.EncodeToString(i.plane.authority.CertPEM)
	errs := []error{err}
	for _, object := range cluster.ToInstall(objects, i.plane.pair.KEDA) {
		switch kind := object.GetKind(); {
		case kind == "Deployment":
			manifest.containers[object.GetName()], err = firstContainer(object)
			errs = append(errs, err)
			continue
		case kind == "APIService":
			manifest.apiService = object
			unstructured.RemoveNestedField(object.Object, "spec", "insecureSkipTLSVerify")
			errs = append(errs, unstructured.SetNestedField(object.Object, caBundle, "spec", "caBundle"),
				unstructured.SetNestedField(object.Object, int64(i.ports.adapter), "spec", "service", "port"))
			continue
		case kind == "Service" && object.GetName() == adapterService:
			object = kube.MustParse(`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": %q, "namespace": %q},
				"spec": {"type": "ExternalName", "externalName": "localhost"}}`, adapterService, cluster.KEDANamespace)
		case kind == "CustomResourceDefinition":
			dropDescriptions(object.Object["spec"])
		case kind == "Service":
			continue
		case strings.HasSuffix(kind, "WebhookConfiguration"):
			errs = append(errs, pointWebhooksAt(object, "https://"+loopback(i.ports.webhooks), caBundle))
		}
		manifest.objects = append(manifest.objects, object)
	}
	if manifest.apiService == nil {
		errs = append(errs, errors.New("KEDA's manifest has no APIService"))
	}
	return manifest, errors.Join(errs...)
}

func firstContainer(deployment *kube.Object) (containerSpec, error) {
	var typed struct {
		Spec struct {
			Template struct {
				Spec struct {
					Containers []containerSpec `json:"containers"`
				} `json:"spec"`
			} `json:"template"`
		} `json:"spec"`
	}
	if err := kube.Into(deployment, &typed); err != nil || len(typed.Spec.Template.Spec.Containers) == 0 {
		return containerSpec{}, fmt.Errorf("KEDA's Deployment %s has no container that can be read", deployment.GetName())
	}
	return typed.Spec.Template.Spec.Containers[0], nil
}

func pointWebhooksAt(configuration *kube.Object, base, caBundle string) error {
	webhooks, _, err := unstructured.NestedSlice(configuration.Object, "webhooks")
	errs := []error{err}
	for _, item := range webhooks {
		if webhook, ok := item.(map[string]any); ok {
			path, _, _ := unstructured.NestedString(webhook, "clientConfig", "service", "path")
			errs = append(errs, unstructured.SetNestedStringMap(webhook, map[string]string{"url": base + path, "caBundle": caBundle}, "clientConfig"))
		}
	}
	return errors.Join(append(errs, unstructured.SetNestedSlice(configuration.Object, webhooks, "webhooks"))...)
}

// dropDescriptions removes a schema's documentation. It is most of a CRD's size, and so of the
// API server's work on it, and has no effect on what is valid.
func dropDescriptions(schema any) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			dropDescriptions(item)
		}
	case map[string]any:
		if _, isText := schema["description"].(string); isText {
			delete(schema, "description")
		}
		for key, value := range schema {
			if key != "default" {
				dropDescriptions(value)
			}
		}
	}
}
