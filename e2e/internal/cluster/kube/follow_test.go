package kube

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
)

const expired = `{"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410}}`

func pod(name string, version int) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": %q, "resourceVersion": "%d"}}`, name, version)
}

func podList(version int, pods ...string) string {
	return fmt.Sprintf(`{"apiVersion": "v1", "kind": "PodList", "metadata": {"resourceVersion": "%d"}, "items": [%s]}`, version, strings.Join(pods, ","))
}

func change(kind, object string) string {
	return fmt.Sprintf(`{"type": %q, "object": %s}`, kind, object)
}

// follow runs Follow against a server that gives the lists in turn, and answers a watch by the
// version that it starts from. It returns each state that was seen, up to the one named last.
func follow(t *testing.T, lists []string, watches map[string]string, last string) ([]string, error) {
	t.Helper()
	var lock sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		lock.Lock()
		defer lock.Unlock()
		writer.Header().Set("Content-Type", "application/json")
		answer := watches[request.URL.Query().Get("resourceVersion")]
		switch {
		case request.URL.Path == "/api/v1":
			answer = `{"resources": [{"name": "pods", "kind": "Pod", "namespaced": true}]}`
		case !request.URL.Query().Has("watch"):
			answer = lists[0]
			lists = lists[1:]
		case answer == "":
			writer.WriteHeader(http.StatusNotFound)
		}
		_, _ = writer.Write([]byte(answer))
	}))
	defer server.Close()
	client, err := NewClient(&rest.Config{Host: server.URL})
	require.NoError(t, err)

	var states []string
	errSeenAll := errors.New("seen all")
	err = client.Follow(t.Context(), Ref{APIVersion: "v1", Kind: "Pod", Namespace: "shop"}, func(objects []Object) error {
		state := ""
		for _, object := range objects {
			state += object.GetName() + object.GetResourceVersion()
		}
		states = append(states, state)
		if state == last {
			return errSeenAll
		}
		return nil
	})
	if errors.Is(err, errSeenAll) {
		return states, nil
	}
	return states, err
}

func TestEveryChangeArrivesInOrderThoughTheServerEndsTheWatch(t *testing.T) {
	states, err := follow(t, []string{podList(1, pod("a", 1))}, map[string]string{
		"1": change("MODIFIED", pod("a", 2)) + change("MODIFIED", pod("a", 3)),
		"3": change("ADDED", pod("b", 4)) + change("DELETED", pod("a", 5)) + change("MODIFIED", pod("b", 6)),
	}, "b6")
	require.NoError(t, err)
	assert.Equal(t, []string{"a1", "a2", "a3", "a3b4", "b4", "b6"}, states)
}

func TestAnExpiredWatchStartsAgainFromAList(t *testing.T) {
	states, err := follow(t, []string{podList(1, pod("a", 1)), podList(7, pod("b", 7))}, map[string]string{
		"1": expired,
		"7": change("MODIFIED", pod("b", 8)),
	}, "b8")
	require.NoError(t, err)
	assert.Equal(t, []string{"a1", "b7", "b8"}, states)
}

func TestAWatchThatCannotStartIsAnErrorAndNotSilence(t *testing.T) {
	_, err := follow(t, []string{podList(1, pod("a", 1))}, nil, "never")
	assert.True(t, apierrors.IsNotFound(err), err)
}
