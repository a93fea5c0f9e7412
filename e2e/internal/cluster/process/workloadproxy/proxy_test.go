package workloadproxy

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

// passedOn returns the query with which a request reaches the API server.
func passedOn(t *testing.T, method, target, body string) (query url.Values) {
	t.Helper()
	apiServer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		query = r.URL.Query()
		received, _ := io.ReadAll(r.Body)
		assert.Equal(t, body, string(received))
		assert.Equal(t, "Bearer own", r.Header.Get("Authorization"))
	}))
	defer apiServer.Close()
	address, err := url.Parse(apiServer.URL)
	require.NoError(t, err)
	handler, err := newHandler(address, apiServer.Client().Transport)
	require.NoError(t, err)
	request := httptest.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer own")
	handler.ServeHTTP(httptest.NewRecorder(), request)
	require.NotNil(t, query)
	return query
}

func TestTheControllersListOnlyWhatIsHandedToThem(t *testing.T) {
	for target, want := range map[string]string{
		"/apis/apps/v1/deployments?watch=true":    cluster.ControlledLabel,
		"/apis/batch/v1/jobs?labelSelector=a%3Db": "a=b," + cluster.ControlledLabel,
		"/api/v1/pods": "",
		"/apis/apps/v1/namespaces/a/deployments/b": "",
	} {
		assert.Equal(t, want, passedOn(t, http.MethodGet, target, "").Get("labelSelector"), target)
	}
}

func TestAStatusIsStoredOnlyOnceThePodsAreThere(t *testing.T) {
	for _, test := range []struct {
		label    string
		counted  int
		isStored bool
	}{{"true", 100, true}, {"true", 99, false}, {"true", 101, false}, {cluster.StatusHeld, 100, false}} {
		for _, kind := range []string{"Deployment", "ReplicaSet", "StatefulSet"} {
			body := fmt.Sprintf(`{"apiVersion": "apps/v1", "kind": %q, "metadata": {"labels": {%q: %q}}, "spec": {"replicas": 100}, "status": {"replicas": %d}}`,
				kind, cluster.ControlledLabel, test.label, test.counted)
			query := passedOn(t, http.MethodPut, "/apis/apps/v1/namespaces/a/"+strings.ToLower(kind)+"s/b/status", body)
			assert.Equal(t, test.isStored, !query.Has("dryRun"), "%s: %+v", kind, test)
		}
	}
}
