// Package helm renders a chart with the user's own helm, and keeps its values out of helm's errors.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
)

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

// Renderer renders charts with one set of options.
type Renderer struct {
	options Options
	// contents holds each file of values. They are read only once, since one may be a pipe.
	contents [][]byte
}

// NewRenderer reads the files of values.
func NewRenderer(options Options) (*Renderer, error) {
	r := &Renderer{options: options}
	for _, file := range options.Values {
		content, err := files.Read(file)
		if err != nil {
			return nil, fmt.Errorf("--values %s: %w", file, err)
		}
		r.contents = append(r.contents, content)
	}
	return r, nil
}

// Template returns what `helm template` prints, unless that is more than limit bytes, and the secrets
// of the values to look for in it. An error quotes no value. dir is absolute, so that helm takes it
// for neither a flag nor a repository.
func (r *Renderer) Template(dir string, limit int64) (text []byte, secrets []string, err error) {
	var given values
	// A chart need not have values of its own, and helm reports a file that cannot be read.
	defaults, _ := files.Read(filepath.Join(dir, "values.yaml"))
	errs := []error{given.addFile("values.yaml", defaults)}
	// Of the chart's own values, only the secrets need hiding.
	given.all = nil
	for i, content := range r.contents {
		errs = append(errs, given.addFile(r.options.Values[i], content))
	}
	for _, argument := range r.options.Set {
		given.addSet(argument)
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, nil, err
	}
	text, err = r.run(dir, limit, given)
	return text, given.searchable(), err
}

func (r *Renderer) run(dir string, limit int64, given values) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	// Without --namespace, the result would depend on the user's kubeconfig.
	command := exec.CommandContext(ctx, "helm", "template", dir, "--namespace=default", "--skip-tests", "--api-versions="+kedaAPIs)
	if r.options.Kubernetes != "" {
		command.Args = append(command.Args, "--kube-version="+r.options.Kubernetes)
	}
	for i, file := range r.options.Values {
		// A pipe, as in --values <(sops -d secrets.yaml), is empty by now, so helm gets a new one.
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			pipe, err := pipeOf(r.contents[i])
			if err != nil {
				return nil, err
			}
			defer pipe.Close()
			// A child's extra files are numbered from 3.
			file = fmt.Sprint("/dev/fd/", 3+len(command.ExtraFiles))
			command.ExtraFiles = append(command.ExtraFiles, pipe)
		}
		command.Args = append(command.Args, "--values="+file)
	}
	for _, argument := range r.options.Set {
		command.Args = append(command.Args, "--set="+argument)
	}
	var complaints bytes.Buffer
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
		return nil, fmt.Errorf("helm says: %s", cause(given.hide(complaints.String()), err))
	}
	return text, nil
}

// pipeOf returns a pipe from which the content can be read. Its writer ends when the pipe is closed.
func pipeOf(content []byte) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		defer writer.Close()
		_, _ = writer.Write(content) // This fails only if helm has ended, which is reported.
	}()
	return reader, nil
}

var errorParagraph = regexp.MustCompile(`(?ms)^Error: (.*?)(\n\n|\z)`)

// cause leaves out helm's warnings, and its advice about --debug.
func cause(complaints string, exit error) string {
	if parts := errorParagraph.FindStringSubmatch(complaints); parts != nil {
		return strings.Join(strings.Fields(parts[1]), " ")
	}
	return strings.Join(strings.Fields(complaints+" "+exit.Error()), " ")
}
