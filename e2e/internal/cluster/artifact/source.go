// Package artifact gets the programs, images and manifests that a pair needs, and caches them.
package artifact

import (
	"context"

	"github.com/keda-compat/keda-compat/matrix"
)

// Source is a place to get Kubernetes and KEDA from. A warm call needs no network.
type Source interface {
	// ControlPlane, KEDAPrograms and TimeZones serve the process backend.
	ControlPlane(ctx context.Context, version matrix.Kubernetes) (ControlPlane, error)
	KEDAPrograms(ctx context.Context, version matrix.KEDA) (KEDAPrograms, error)
	// TimeZones returns the path of those in KEDA's image, as the archive that Go's ZONEINFO takes.
	TimeZones(ctx context.Context, version matrix.KEDA) (string, error)
	// NodeImage and KEDAImages serve the kind backend.
	NodeImage(ctx context.Context, version matrix.Kubernetes) (NodeImage, error)
	KEDAImages(ctx context.Context, version matrix.KEDA) (KEDAImages, error)
}

// Component is one of KEDA's programs.
type Component string

// A release before 2.10 has no Webhooks.
const (
	Operator Component = "operator"
	Adapter  Component = "adapter"
	Webhooks Component = "webhooks"
)

// Components lists the programs of a release, the operator first.
func Components(release matrix.KEDA) []Component {
	if release.Programs.Webhooks == nil {
		return []Component{Operator, Adapter}
	}
	return []Component{Operator, Adapter, Webhooks}
}

// Settings returns what matrix.yaml says about the component in a release.
func (c Component) Settings(release matrix.KEDA) *matrix.Program {
	return map[Component]*matrix.Program{
		Operator: release.Programs.Operator, Adapter: release.Programs.Adapter, Webhooks: release.Programs.Webhooks,
	}[c]
}

// Deployment is the name of the component's Deployment in KEDA's manifest.
func (c Component) Deployment() string {
	return map[Component]string{Operator: "keda-operator", Adapter: "keda-metrics-apiserver", Webhooks: "keda-admission"}[c]
}

// Program is an executable in the cache.
type Program struct {
	Path    string
	Version matrix.Version
}

// ControlPlane is what the process backend starts.
type ControlPlane struct {
	Etcd, APIServer, ControllerManager Program
}

// KEDAPrograms is a KEDA release as static executables.
type KEDAPrograms struct {
	// Manifest is the path of the install manifest: a stream of YAML or JSON documents.
	Manifest string
	Paths    map[Component]string
	// Bumps are the modules that the build raised, if any.
	Bumps map[string]string
}

// NodeImage is a kind node image.
type NodeImage struct {
	// Reference is a name that the container engine has, or can pull.
	Reference string
}

// KEDAImages is a KEDA release as container images.
type KEDAImages struct {
	// Manifest is as in KEDAPrograms.
	Manifest string
	Images   map[Component]Image
	Bumps    map[string]string
}

// Image is a container image in the cache.
type Image struct {
	Reference string
	// Archive is the path of a tarball that containerd can import under Reference.
	Archive string
}

// NoNodeError means that a kind node of that Kubernetes version cannot be had. The process backend needs none.
type NoNodeError struct{ Reason string }

func (e NoNodeError) Error() string { return e.Reason }

// DownloadError means that the release source could not get a file or an image.
type DownloadError struct{ Cause error }

func (e DownloadError) Error() string { return e.Cause.Error() }
func (e DownloadError) Unwrap() error { return e.Cause }
