package kube

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
)

// Follow passes the objects of ref's kind in ref's namespace to each, now and after every change,
// until ctx ends or there is an error.
func (c *Client) Follow(ctx context.Context, ref Ref, each func([]Object) error) error {
	api, err := c.Resource(ctx, ref)
	if err != nil {
		return err
	}
	// The API server may end a watch at any time.
	for {
		list, err := api.List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		watcher, err := api.Watch(ctx, metav1.ListOptions{ResourceVersion: list.GetResourceVersion()})
		if err != nil {
			return err
		}
		if err := applyChanges(list.Items, watcher, each); err != nil {
			return err
		}
	}
}

func applyChanges(objects []Object, watcher watch.Interface, each func([]Object) error) error {
	defer watcher.Stop()
	for {
		if err := each(objects); err != nil {
			return err
		}
		event := <-watcher.ResultChan()
		changed, isObject := event.Object.(*Object)
		if !isObject || event.Type == watch.Error {
			return nil
		}
		i := slices.IndexFunc(objects, func(object Object) bool { return object.GetName() == changed.GetName() })
		switch {
		case i < 0:
			objects = append(objects, *changed)
		case event.Type == watch.Deleted:
			objects = slices.Delete(objects, i, i+1)
		default:
			objects[i] = *changed
		}
	}
}
