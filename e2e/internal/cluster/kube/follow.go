package kube

import (
	"context"
	"errors"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"k8s.io/klog/v2"
)

// errExpired means that the API server no longer has the changes that a watch asks for.
var errExpired = errors.New("the watch has expired")

// Handler receives what Watch sees. An error ends the watch.
type Handler struct {
	// Listed gets all objects: at the start, and again if changes were lost.
	Listed func(objects []Object) error
	// Changed gets every later change, in order.
	Changed func(object *Object, isDeleted bool) error
}

// Watch follows the objects of ref's kind in ref's namespace, until ctx ends or there is an error.
//
// It uses no informer, because callers must see states that last only a moment, and an informer's
// cache can be ahead of the change that is being handled.
func (c *Client) Watch(ctx context.Context, ref Ref, handler Handler) error {
	api, err := c.Resource(ctx, ref)
	if err != nil {
		return err
	}
	for {
		err := listAndWatch(ctx, api, handler)
		if !errors.Is(err, errExpired) {
			return err
		}
	}
}

func listAndWatch(ctx context.Context, api dynamic.ResourceInterface, handler Handler) error {
	list, err := api.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	// Errors are returned, so the watcher's own log is not wanted.
	ctx, stop := context.WithCancelCause(klog.NewContext(ctx, klog.Logger{}))
	defer stop(nil)
	// The API server may end a watch at any time. This one then resumes after the last change.
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			opened, err := api.Watch(ctx, options)
			if err != nil {
				// Trying again in silence would look to the caller as if nothing changed.
				stop(watchError(err))
			}
			return opened, err
		},
	})
	if err != nil {
		return err
	}
	if err := handler.Listed(list.Items); err != nil {
		return err
	}
	for event := range watcher.ResultChan() {
		object, isObject := event.Object.(*Object)
		if !isObject || event.Type == watch.Error {
			return watchError(apierrors.FromObject(event.Object))
		}
		if err := handler.Changed(object, event.Type == watch.Deleted); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func watchError(err error) error {
	if apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
		return errExpired
	}
	return err
}

// WatchEach is like Watch, but passes the objects of a list one by one. Any that it has passed before,
// and that a later list lacks, it passes as deleted.
func (c *Client) WatchEach(ctx context.Context, ref Ref, each func(object *Object, isDeleted bool) error) error {
	known := map[types.UID]*Object{}
	changed := func(object *Object, isDeleted bool) error {
		known[object.GetUID()] = object
		if isDeleted {
			delete(known, object.GetUID())
		}
		return each(object, isDeleted)
	}
	return c.Watch(ctx, ref, Handler{Changed: changed, Listed: func(objects []Object) error {
		gone := maps.Clone(known)
		for i := range objects {
			delete(gone, objects[i].GetUID())
		}
		var errs []error
		for _, object := range gone {
			errs = append(errs, changed(object, true))
		}
		for i := range objects {
			errs = append(errs, changed(&objects[i], false))
		}
		return errors.Join(errs...)
	}})
}

// Follow passes the objects of ref's kind in ref's namespace to each, now and after every change,
// until ctx ends or there is an error.
func (c *Client) Follow(ctx context.Context, ref Ref, each func([]Object) error) error {
	var objects []Object
	return c.Watch(ctx, ref, Handler{
		Listed: func(listed []Object) error {
			objects = listed
			return each(objects)
		},
		Changed: func(changed *Object, isDeleted bool) error {
			i := slices.IndexFunc(objects, func(object Object) bool { return RefOf(&object) == RefOf(changed) })
			switch {
			case i >= 0 && isDeleted:
				objects = slices.Delete(objects, i, i+1)
			case i >= 0:
				objects[i] = *changed
			case !isDeleted:
				objects = append(objects, *changed)
			}
			return each(objects)
		},
	})
}
