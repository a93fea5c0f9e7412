// Package workloadproxy stands between the API server and the workload controllers, which have no
// flag to leave objects alone. It shows them only those that carry cluster.ControlledLabel, so that
// no other object pays for pods.
//
// It holds no credentials: each request keeps the token that it came with.
package workloadproxy

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

var (
	// filteredList matches the lists and watches, across namespaces, from which the controllers learn of their work.
	filteredList = regexp.MustCompile(`^/(apis/apps/v1/(deployments|replicasets|statefulsets)|apis/batch/v1/jobs|api/v1/(serviceaccounts|secrets))$`)
	statusUpdate = regexp.MustCompile(`^/apis/apps/v1/namespaces/[^/]+/(deployments|replicasets|statefulsets)/[^/]+/status$`)
)

// newHandler passes requests on to the API server.
func newHandler(apiServer *url.URL, transport http.RoundTripper) (http.Handler, error) {
	scheme := runtime.NewScheme()
	if err := appsv1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	decoder := serializer.NewCodecFactory(scheme).UniversalDeserializer()
	proxy := &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(apiServer) }}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		switch {
		case r.Method == http.MethodGet && filteredList.MatchString(r.URL.Path):
			query.Set("labelSelector", withControlledLabel(query.Get("labelSelector")))
		case r.Method == http.MethodPut && statusUpdate.MatchString(r.URL.Path):
			body, err := io.ReadAll(r.Body)
			if err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			// The API server is the judge of a body that cannot be decoded.
			if object, _, err := decoder.Decode(body, nil, nil); err == nil && isWithheld(object) {
				query.Set("dryRun", metav1.DryRunAll)
			}
		}
		r.URL.RawQuery = query.Encode()
		proxy.ServeHTTP(w, r)
	}), nil
}

func withControlledLabel(selector string) string {
	if selector == "" {
		return cluster.ControlledLabel
	}
	return selector + "," + cluster.ControlledLabel
}

// isWithheld reports whether a workload's status is not to be stored, because it is held or because
// its pods are still coming or going. An HPA takes status.replicas for its answer if that is within
// its tolerance, and here it looks several times a second, often with no stabilization window. On
// the way to 100 replicas it would so stop anywhere from 91 up, by chance.
func isWithheld(object runtime.Object) bool {
	switch workload := object.(type) {
	case *appsv1.Deployment:
		return isHeld(workload) || differ(workload.Spec.Replicas, workload.Status.Replicas)
	case *appsv1.ReplicaSet:
		return isHeld(workload) || differ(workload.Spec.Replicas, workload.Status.Replicas)
	case *appsv1.StatefulSet:
		return isHeld(workload) || differ(workload.Spec.Replicas, workload.Status.Replicas)
	}
	return false
}

func isHeld(workload metav1.Object) bool {
	return workload.GetLabels()[cluster.ControlledLabel] == cluster.StatusHeld
}

func differ(wanted *int32, counted int32) bool { return wanted != nil && *wanted != counted }
