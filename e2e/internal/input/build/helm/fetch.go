package helm

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// KEDAChart is the name of the chart that installs KEDA.
const KEDAChart = "keda"

// Remote is a chart in a chart repository or a registry.
type Remote struct {
	// Repository is a URL. It is empty if the input does not say where the chart is.
	Repository string
	// Version may be a range. The newest is taken if it is empty.
	Name, Version string
}

// IsKEDA reports whether the chart is KEDA's own.
func (c Remote) IsKEDA() bool { return path.Base(c.Name) == KEDAChart }

type fetched struct {
	dir string
	err error
}

// Pull returns the directory of a remote chart. Each is downloaded once.
func (r *Renderer) Pull(chart Remote) (dir string, err error) {
	if !r.Fetch {
		return "", fmt.Errorf("the chart %q is remote; add --fetch-charts to let helm fetch it", chart.Name)
	}
	result, wasTried := r.fetched[chart]
	if !wasTried {
		result.dir, result.err = r.pull(chart)
		r.fetched[chart] = result
	}
	if result.err != nil {
		return "", fmt.Errorf("the chart %q cannot be fetched: %w", chart.Name, result.err)
	}
	return result.dir, nil
}

func (r *Renderer) pull(chart Remote) (string, error) {
	repository, err := url.Parse(chart.Repository)
	switch {
	case chart.Repository == "":
		return "", errors.New("the input does not say where its repository is")
	case err != nil || !slices.Contains([]string{"http", "https", "oci"}, repository.Scheme):
		return "", errors.New("the address of its repository does not start with https://, http:// or oci://")
	case isMetadataHost(repository.Hostname()):
		return "", errors.New("the address of its repository is that of a cloud's metadata service")
	}
	dir, err := r.newDirectory()
	if err != nil {
		return "", err
	}
	// Helm 4 would otherwise keep a copy of each chart in the user's cache.
	c := &call{env: []string{"HELM_CONTENT_CACHE=" + filepath.Join(r.scratch, "content")}}
	c.add("pull", "--untar", "--untardir="+dir)
	if chart.Version != "" {
		c.add("--version=" + chart.Version)
	}
	if repository.Scheme == "oci" {
		c.add("--", strings.TrimSuffix(chart.Repository, "/")+"/"+chart.Name)
	} else {
		c.add("--repo="+chart.Repository, "--", chart.Name)
	}
	hideLogins := func(text string) string { return redact.Hide(text, redact.Logins(text)) }
	if _, err := c.run(files.MaxBytes, hideLogins); err != nil {
		return "", err
	}
	found := subchartsIn(dir)
	if len(found) != 1 {
		return "", errors.New("helm unpacked no chart")
	}
	return found[0], nil
}

// isMetadataHost covers the link-local range, in which most clouds have the service, and the other known addresses.
func isMetadataHost(host string) bool {
	address, _ := netip.ParseAddr(host) // A name gives the zero address.
	known := []string{"metadata", "metadata.google.internal", "metadata.goog", "100.100.100.200", "fd00:ec2::254", "168.63.129.16"}
	return address.Unmap().IsLinkLocalUnicast() || slices.Contains(known, strings.TrimSuffix(strings.ToLower(host), "."))
}
