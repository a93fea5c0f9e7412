package artifact

import (
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/keda-compat/keda-compat/matrix"
)

// ControlPlane implements Source.
func (s *releaseSource) ControlPlane(ctx context.Context, version matrix.Kubernetes) (plane ControlPlane, err error) {
	if plane.APIServer, err = s.server(ctx, "kube-apiserver", version.Release); err != nil {
		return plane, err
	}
	if plane.ControllerManager, err = s.server(ctx, "kube-controller-manager", version.Release); err != nil {
		return plane, err
	}
	plane.Etcd, err = s.etcdServer(ctx)
	return plane, err
}

// NodeImage implements Source. The container engine pulls the image, and checks its digest.
func (s *releaseSource) NodeImage(_ context.Context, version matrix.Kubernetes) (NodeImage, error) {
	if version.NodeDigest == "" {
		return NodeImage{}, NoNodeError{fmt.Sprintf("no kind node image is pinned for Kubernetes %s; ask for %s without a patch, or give its nodeDigest in a --matrix file",
			version.Release, version.Minor)}
	}
	return NodeImage{Reference: fmt.Sprintf("%s:v%s@%s", s.mirrors.nodeRepository, version.Release, version.NodeDigest)}, nil
}

func (s *releaseSource) server(ctx context.Context, command string, version matrix.Version) (Program, error) {
	base := s.mirrors.kubernetes.JoinPath("v"+string(version), "bin", "linux", s.arch)
	dir, err := s.get(ctx, releaseEntry{
		name:           fmt.Sprintf("%s-%s-%s", command, version, s.arch),
		title:          fmt.Sprintf("%s %s", command, version),
		mirrorVariable: kubernetesURLVariable,
		fill: func(client *http.Client, dir, _ string) error {
			file := filepath.Join(dir, command)
			if err := downloadVerified(ctx, client, base.JoinPath(command), base.JoinPath(command+".sha256"), file); err != nil {
				return err
			}
			return os.Chmod(file, 0o755)
		},
	})
	return Program{Path: filepath.Join(dir, command), Version: version}, err
}

func (s *releaseSource) etcdServer(ctx context.Context) (Program, error) {
	base := s.mirrors.etcd.JoinPath("v" + string(s.etcd))
	folder := fmt.Sprintf("etcd-v%s-linux-%s", s.etcd, s.arch)
	dir, err := s.get(ctx, releaseEntry{
		name:           fmt.Sprintf("etcd-%s-%s", s.etcd, s.arch),
		title:          "etcd " + string(s.etcd),
		mirrorVariable: etcdURLVariable,
		fill: func(client *http.Client, dir, scratch string) error {
			archive := filepath.Join(scratch, "etcd.tar.gz")
			if err := downloadVerified(ctx, client, base.JoinPath(folder+".tar.gz"), base.JoinPath("SHA256SUMS"), archive); err != nil {
				return err
			}
			if err := extractGzipped(archive, folder+"/etcd", filepath.Join(dir, "etcd")); err != nil {
				return fmt.Errorf("unpacking %s.tar.gz: %w", folder, err)
			}
			return nil
		},
	})
	return Program{Path: filepath.Join(dir, "etcd"), Version: s.etcd}, err
}

func extractGzipped(archive, member, file string) error {
	compressed, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer compressed.Close()
	stream, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	return extractProgram(stream, member, file)
}
