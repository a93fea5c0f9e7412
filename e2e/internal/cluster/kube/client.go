// Package kube is a client for objects of any kind, including invalid ones.
package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Object is a Kubernetes object of any kind.
type Object = unstructured.Unstructured

// Ref names an object. Namespace is ignored for a kind that has none.
type Ref struct {
	APIVersion, Kind, Namespace, Name string
}

// RefOf names an object.
func RefOf(object *Object) Ref {
	return Ref{object.GetAPIVersion(), object.GetKind(), object.GetNamespace(), object.GetName()}
}

func (r Ref) String() string { return r.Kind + " " + r.Name }

// Client looks kinds up one API group at a time, so that a broken metrics API cannot fail it.
type Client struct {
	rest      rest.Interface
	dynamic   dynamic.Interface
	resources sync.Map // schema.GroupVersionKind to metav1.APIResource
}

// NewClient returns a client with no rate limit.
func NewClient(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.QPS = -1
	config.UserAgent = "keda-compat"
	config.DisableCompression = true
	config.WarningHandlerWithContext = warningHandler{}
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Client{rest: client, dynamic: dynamic.New(client)}, nil
}

// Raw fetches a path of the API server, which may have a query.
func (c *Client) Raw(ctx context.Context, path string) ([]byte, error) {
	return c.rest.Get().RequestURI(path).MaxRetries(0).DoRaw(ctx)
}

// ServerVersion is the API server's own version, without its "v".
func (c *Client) ServerVersion(ctx context.Context) (string, error) {
	var info version.Info
	err := c.getJSON(ctx, "/version", &info)
	return strings.TrimPrefix(info.GitVersion, "v"), err
}

func (c *Client) getJSON(ctx context.Context, path string, answer any) error {
	body, err := c.Raw(ctx, path)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, answer)
}

// Resource returns the API for ref's kind. meta.IsNoMatchError tells if the cluster lacks it.
func (c *Client) Resource(ctx context.Context, ref Ref) (dynamic.ResourceInterface, error) {
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
	resource, err := c.lookUp(ctx, kind)
	if err != nil {
		return nil, err
	}
	api := c.dynamic.Resource(kind.GroupVersion().WithResource(resource.Name))
	if resource.Namespaced {
		return api.Namespace(ref.Namespace), nil
	}
	return api, nil
}

// Namespaced reports whether ref's kind lives in namespaces.
func (c *Client) Namespaced(ctx context.Context, ref Ref) (bool, error) {
	resource, err := c.lookUp(ctx, schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
	return resource.Namespaced, err
}

func (c *Client) lookUp(ctx context.Context, kind schema.GroupVersionKind) (metav1.APIResource, error) {
	if known, ok := c.resources.Load(kind); ok {
		return known.(metav1.APIResource), nil
	}
	path := "/apis/" + kind.GroupVersion().String()
	if kind.Group == "" {
		path = "/api/" + kind.Version
	}
	var list metav1.APIResourceList
	err := c.getJSON(ctx, path, &list)
	if err != nil && !apierrors.IsNotFound(err) {
		return metav1.APIResource{}, fmt.Errorf("looking up %s: %w", kind.Kind, err)
	}
	for _, resource := range list.APIResources {
		if resource.Kind == kind.Kind && !strings.Contains(resource.Name, "/") {
			c.resources.Store(kind, resource)
			return resource, nil
		}
	}
	return metav1.APIResource{}, &meta.NoKindMatchError{GroupKind: kind.GroupKind(), SearchedVersions: []string{kind.Version}}
}

// Get returns the object, or nil if there is none.
func (c *Client) Get(ctx context.Context, ref Ref) (*Object, error) {
	api, err := c.Resource(ctx, ref)
	if err != nil {
		return nil, err
	}
	object, err := api.Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// List returns the objects of ref's kind in ref's namespace.
func (c *Client) List(ctx context.Context, ref Ref) ([]Object, error) {
	return c.list(ctx, ref, metav1.ListOptions{})
}

func (c *Client) list(ctx context.Context, ref Ref, options metav1.ListOptions) ([]Object, error) {
	api, err := c.Resource(ctx, ref)
	if err != nil {
		return nil, err
	}
	list, err := api.List(ctx, options)
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// ListAs returns those objects of ref's kind in ref's namespace that the options select, as structs.
func ListAs[Typed any](ctx context.Context, c *Client, ref Ref, options metav1.ListOptions) ([]Typed, error) {
	objects, err := c.list(ctx, ref, options)
	typed := make([]Typed, len(objects))
	for i := range objects {
		if err := Into(&objects[i], &typed[i]); err != nil {
			return nil, err
		}
	}
	return typed, err
}

// Create stores a new object.
func (c *Client) Create(ctx context.Context, object *Object, options metav1.CreateOptions) (*Object, error) {
	api, err := c.Resource(ctx, RefOf(object))
	if err != nil {
		return nil, err
	}
	return api.Create(ctx, object, options)
}

// Patch sends a JSON merge patch.
func (c *Client) Patch(ctx context.Context, ref Ref, patch string, subresource ...string) error {
	api, err := c.Resource(ctx, ref)
	if err == nil {
		_, err = api.Patch(ctx, ref.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresource...)
	}
	return err
}

// Replace sets the value, given as JSON, to which a JSON pointer leads.
func (c *Client) Replace(ctx context.Context, ref Ref, pointer, value string, subresource ...string) error {
	api, err := c.Resource(ctx, ref)
	if err == nil {
		patch := fmt.Appendf(nil, `[{"op": "replace", "path": %q, "value": %s}]`, pointer, value)
		_, err = api.Patch(ctx, ref.Name, types.JSONPatchType, patch, metav1.PatchOptions{}, subresource...)
	}
	return err
}

// SetConditionStatus changes the status of one entry of status.conditions.
func (c *Client) SetConditionStatus(ctx context.Context, ref Ref, index int, status string) error {
	return c.Replace(ctx, ref, fmt.Sprintf("/status/conditions/%d/status", index), strconv.Quote(status), "status")
}

// Delete asks for the object's deletion. An object that is not there is no error.
func (c *Client) Delete(ctx context.Context, ref Ref) error {
	api, err := c.Resource(ctx, ref)
	if err == nil {
		err = api.Delete(ctx, ref.Name, metav1.DeleteOptions{})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// DeleteAll deletes the objects of ref's kind in ref's namespace, and gives pods no time to end.
func (c *Client) DeleteAll(ctx context.Context, ref Ref) error {
	api, err := c.Resource(ctx, ref)
	if err != nil {
		return err
	}
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground), GracePeriodSeconds: new(int64(0))}
	return api.DeleteCollection(ctx, options, metav1.ListOptions{})
}

// Replicas returns the count that an object's scale subresource asks for.
func (c *Client) Replicas(ctx context.Context, ref Ref) (int, error) {
	api, err := c.Resource(ctx, ref)
	if err != nil {
		return 0, err
	}
	scale, err := api.Get(ctx, ref.Name, metav1.GetOptions{}, "scale")
	if err != nil {
		return 0, err
	}
	replicas, _, err := unstructured.NestedInt64(scale.Object, "spec", "replicas")
	return int(replicas), err
}

// Purge deletes an object without waiting for its finalizers.
func (c *Client) Purge(ctx context.Context, ref Ref) error {
	if err := c.Delete(ctx, ref); err != nil {
		return err
	}
	if err := c.Patch(ctx, ref, `{"metadata": {"finalizers": null}}`); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
