package kind

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"k8s.io/client-go/rest"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/container"
)

// logServer reads the node's logRoot from the kubelet's file server, through the API server.
type logServer struct {
	client *http.Client
	url    string
}

func newLogServer(config *rest.Config, node string) (logServer, error) {
	config = rest.CopyConfig(config)
	config.DisableCompression = true
	client, err := rest.HTTPClientFor(config)
	return logServer{client: client, url: fmt.Sprintf("%s/api/v1/nodes/%s/proxy/logs/", config.Host, node)}, err
}

// read returns what a file holds from offset on. A missing file holds nothing.
func (s logServer) read(ctx context.Context, path string, offset int) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	switch response.StatusCode {
	case http.StatusOK:
		return body[min(offset, len(body)):], nil
	case http.StatusPartialContent:
		return body, nil
	case http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable:
		return nil, nil
	}
	return nil, fmt.Errorf("reading %s from the kubelet: %s: %s", path, response.Status, container.LastLines(string(body)))
}

// listedName finds names in the text of a listing's links, since the API server rewrites their targets.
var listedName = regexp.MustCompile(`>([^<>/]+)/?</a>`)

// list returns the names in a directory. A missing directory holds nothing.
func (s logServer) list(ctx context.Context, dir string) ([]string, error) {
	page, err := s.read(ctx, dir+"/", 0)
	var names []string
	for _, match := range listedName.FindAllSubmatch(page, -1) {
		names = append(names, string(match[1]))
	}
	return names, err
}

// tail follows a file that only grows.
func (s logServer) tail(path string) cluster.Tail {
	return cluster.NewTail(func(ctx context.Context, offset int) ([]byte, error) { return s.read(ctx, path, offset) })
}
