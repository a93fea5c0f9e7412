package process

import (
	"encoding/base64"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

const (
	adapterService     = "keda-metrics-apiserver"
	externalMetricsAPI = "v1beta1.external.metrics.k8s.io"
)

// localManifest is KEDA's manifest, pointed at processes on loopback instead of pods.
type localManifest struct {
	objects []*kube.Object
	// apiService is registered last, once the adapter listens.
	apiService *kube.Object
	// containers holds what each Deployment would have started, by the Deployment's name.
	containers map[string]corev1.Container
}

func (i *installation) localManifest() (localManifest, error) {
	objects, err := kube.ReadManifest(i.programs.Manifest)
	if err != nil {
		return localManifest{}, err
	}
	objects, err = cluster.ToInstall(objects, i.plane.pair.KEDA, i.plane.options.Settings)
	if err != nil {
		return localManifest{}, err
	}
	manifest := localManifest{containers: map[string]corev1.Container{}}
	caBundle := base64.StdEncoding.EncodeToString(i.plane.authority.CertPEM)
	for _, object := range objects {
		switch object.GetKind() {
		case "Deployment":
			manifest.containers[object.GetName()], err = firstContainer(object)
		case "APIService":
			manifest.apiService = object
			err = pointAPIServiceAt(object, i.ports.adapter, caBundle)
		case "Service":
			// Only the APIService must go through a Service. Everything else is given an address.
			if object.GetName() == adapterService {
				manifest.objects = append(manifest.objects, localAdapterService())
			}
		case "CustomResourceDefinition":
			dropDescriptions(object.Object["spec"])
			manifest.objects = append(manifest.objects, object)
		case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration":
			err = pointWebhooksAt(object, "https://"+loopback(i.ports.webhooks), caBundle)
			manifest.objects = append(manifest.objects, object)
		default:
			manifest.objects = append(manifest.objects, object)
		}
		if err != nil {
			return localManifest{}, err
		}
	}
	if manifest.apiService == nil {
		return localManifest{}, errors.New("KEDA's manifest has no APIService")
	}
	return manifest, nil
}

func localAdapterService() *kube.Object {
	return kube.MustParse(`{"apiVersion": "v1", "kind": "Service", "metadata": {"name": %q, "namespace": %q},
		"spec": {"type": "ExternalName", "externalName": "localhost"}}`, adapterService, cluster.KEDANamespace)
}

func pointAPIServiceAt(apiService *kube.Object, port int, caBundle string) error {
	unstructured.RemoveNestedField(apiService.Object, "spec", "insecureSkipTLSVerify")
	return errors.Join(
		unstructured.SetNestedField(apiService.Object, caBundle, "spec", "caBundle"),
		unstructured.SetNestedField(apiService.Object, int64(port), "spec", "service", "port"),
	)
}

func firstContainer(object *kube.Object) (corev1.Container, error) {
	var deployment appsv1.Deployment
	err := kube.Into(object, &deployment)
	containers := deployment.Spec.Template.Spec.Containers
	if err != nil || len(containers) == 0 {
		return corev1.Container{}, fmt.Errorf("KEDA's Deployment %s has no container that can be read", object.GetName())
	}
	return containers[0], nil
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
