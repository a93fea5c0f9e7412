package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const (
	discoveryPoll    = 20 * time.Millisecond
	discoveryTimeout = time.Minute
)

// ReadManifest reads a stream of YAML or JSON documents.
func ReadManifest(path string) ([]*Object, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var objects []*Object
	decoder := yaml.NewYAMLOrJSONDecoder(file, 4096)
	for {
		var object *Object
		switch err := decoder.Decode(&object); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case object != nil:
			objects = append(objects, object)
		}
	}
}

// Install applies a manifest on the server side: namespaces first, Deployments last. It returns
// once the kinds that the manifest defines are served.
func (c *Client) Install(ctx context.Context, objects []*Object) error {
	var namespaces, others, deployments []*Object
	for _, object := range objects {
		switch object.GetKind() {
		case "Namespace":
			namespaces = append(namespaces, object)
		case "Deployment":
			deployments = append(deployments, object)
		default:
			others = append(others, object)
		}
	}
	for _, stage := range [][]*Object{namespaces, others, deployments} {
		group, ctx := errgroup.WithContext(ctx)
		for _, object := range stage {
			group.Go(func() error {
				if err := c.install(ctx, object); err != nil {
					return fmt.Errorf("installing %s: %w", RefOf(object), err)
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) install(ctx context.Context, object *Object) error {
	api, err := c.Resource(ctx, RefOf(object))
	if err != nil {
		return err
	}
	// Kubernetes 1.20 panics on applying an APIService that does not exist yet.
	if object.GetKind() == "APIService" {
		if _, err := api.Create(ctx, object, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	_, err = api.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "keda-compat", Force: true})
	if err != nil && strings.Contains(err.Error(), "field not declared in schema") {
		// The API server is older than the manifest. A create drops the fields that it does not
		// know, and leaves it to KEDA to show whether it can work here.
		_, err = api.Create(ctx, object, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}
	return c.AwaitDefinedKind(ctx, object)
}

// AwaitDefinedKind waits, if object is a CustomResourceDefinition, until its kind is served.
func (c *Client) AwaitDefinedKind(ctx context.Context, object *Object) error {
	if object.GetKind() != "CustomResourceDefinition" {
		return nil
	}
	type version struct {
		Name   string `json:"name"`
		Served bool   `json:"served"`
	}
	var definition struct {
		Spec struct {
			Group string `json:"group"`
			Names struct {
				Kind string `json:"kind"`
			} `json:"names"`
			Versions []version `json:"versions"`
		} `json:"spec"`
	}
	if err := Into(object, &definition); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, discoveryPoll, discoveryTimeout, true, func(ctx context.Context) (bool, error) {
		for _, version := range definition.Spec.Versions {
			if !version.Served {
				continue
			}
			_, err := c.Resource(ctx, Ref{APIVersion: definition.Spec.Group + "/" + version.Name, Kind: definition.Spec.Names.Kind})
			if meta.IsNoMatchError(err) {
				return false, nil
			}
			if err != nil {
				return false, err
			}
		}
		return true, nil
	})
}
