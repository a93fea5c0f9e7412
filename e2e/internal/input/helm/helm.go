// Package helm renders a chart with the user's own helm.
package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// ChartFile marks the directory of a chart.
const ChartFile = "Chart.yaml"

const timeout = 2 * time.Minute

// Options are for every chart.
type Options struct {
	// Values and Set are as helm's flags of those names.
	Values, Set []string
	// Kubernetes is the version that templates see.
	Kubernetes string
}

// Charts often leave KEDA's objects out unless the cluster serves them.
const kedaAPIs = "keda.sh/v1alpha1,keda.sh/v1alpha1/ScaledObject,keda.sh/v1alpha1/ScaledJob," +
	"keda.sh/v1alpha1/TriggerAuthentication,keda.sh/v1alpha1/ClusterTriggerAuthentication"

// Template returns what `helm template` prints, unless that is more than limit bytes. dir is absolute, so that
// helm takes it for neither a flag nor a repository.
func Template(dir string, options Options, limit int64) ([]byte, error) {
	// Without --namespace, the result would depend on the user's kubeconfig.
	args := []string{"template", dir, "--namespace=default", "--skip-tests", "--api-versions=" + kedaAPIs}
	if options.Kubernetes != "" {
		args = append(args, "--kube-version="+options.Kubernetes)
	}
	for _, file := range options.Values {
		args = append(args, "--values="+file)
	}
	for _, value := range options.Set {
		args = append(args, "--set="+value)
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, "helm", args...)
	command.Stderr = &complaints
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("helm is not on the PATH")
	}
	if err != nil {
		return nil, err
	}
	text, readErr := io.ReadAll(io.LimitReader(output, limit+1))
	if int64(len(text)) > limit {
		cancel()
		_ = command.Wait() // It was killed.
		return nil, fmt.Errorf("its output is larger than the limit of %d MiB", limit>>20)
	}
	err = errors.Join(readErr, command.Wait())
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("helm did not finish in %s", timeout)
	case err != nil:
		return nil, fmt.Errorf("helm says: %s", cause(complaints.String(), err))
	}
	return text, nil
}

var errorParagraph = regexp.MustCompile(`(?ms)^Error: (.*?)(\n\n|\z)`)

// cause leaves out helm's warnings, and its advice about --debug.
func cause(complaints string, exit error) string {
	if parts := errorParagraph.FindStringSubmatch(complaints); parts != nil {
		return strings.Join(strings.Fields(parts[1]), " ")
	}
	return strings.Join(strings.Fields(complaints+" "+exit.Error()), " ")
}
