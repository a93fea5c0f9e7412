package artifact

import (
	"context"
	"fmt"
	"net/http"
	"runtime"

	"github.com/keda-compat/keda-compat/matrix"
)

// releaseSource downloads what Kubernetes, etcd and KEDA publish.
type releaseSource struct {
	cache      *Cache
	etcd       matrix.Version
	arch       string
	mirrors    mirrors
	downloader downloader
}

// NewRelease returns the source of official builds. It fails if a mirror's variable is malformed.
func NewRelease(cache *Cache, etcd matrix.Version) (Source, error) {
	mirrors, err := readMirrors()
	if err != nil {
		return nil, err
	}
	return &releaseSource{cache: cache, etcd: etcd, arch: runtime.GOARCH, mirrors: mirrors, downloader: newDownloader(cache.say)}, nil
}

// releaseEntry is a cache entry that holds one download.
type releaseEntry struct {
	name, title string
	// mirrorVariable is the variable that makes it come from elsewhere.
	mirrorVariable string
	fill           func(client *http.Client, dir, scratch string) error
}

func (s *releaseSource) get(ctx context.Context, entry releaseEntry) (dir string, err error) {
	return s.cache.Get(ctx, "release-"+entry.name, "downloading "+entry.title, func(dir, scratch string) error {
		err := entry.fill(s.downloader.client(scratch), dir, scratch)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		default:
			return DownloadError{fmt.Errorf("%w; set %s to a mirror that has it", err, entry.mirrorVariable)}
		}
	})
}
