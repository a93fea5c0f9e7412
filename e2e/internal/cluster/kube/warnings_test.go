package kube

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

func TestWarningsGoToTheRequestThatGotThem(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Warning", `299 - "about `+r.URL.Path+`"`)
		w.Header().Add("Warning", `110 proxy "the response is stale"`)
	}))
	defer server.Close()
	client, err := NewClient(&rest.Config{Host: server.URL})
	require.NoError(t, err)

	ctx, warnings := CollectWarnings(t.Context())
	for _, path := range []string{"/first", "/first", "/second"} {
		_, err = client.rest.Get().RequestURI(path).Do(ctx).Raw()
		require.NoError(t, err)
	}
	_, err = client.rest.Get().RequestURI("/other").Do(t.Context()).Raw()
	require.NoError(t, err)
	assert.Equal(t, []string{"about /first", "about /second"}, warnings.Texts)
}
