package helm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

const timeout = 2 * time.Minute

// call is one run of helm.
type call struct {
	args, env []string
	// piped holds what helm can read from the paths that pipe has given out.
	piped [][]byte
}

func (c *call) add(args ...string) { c.args = append(c.args, args...) }

// pipe returns a path from which helm can read the content, once.
func (c *call) pipe(content []byte) string {
	// A child's extra files are numbered from 3.
	path := fmt.Sprint("/dev/fd/", 3+len(c.piped))
	c.piped = append(c.piped, content)
	return path
}

// run returns helm's output. hide takes the secrets out of its complaints.
func (c *call) run(limit int64, hide func(string) string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	command := exec.CommandContext(ctx, "helm", c.args...)
	command.Env = append(os.Environ(), c.env...)
	for _, content := range c.piped {
		pipe, err := pipeOf(content)
		if err != nil {
			return nil, err
		}
		defer pipe.Close()
		command.ExtraFiles = append(command.ExtraFiles, pipe)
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
		return nil, fmt.Errorf("helm says: %s", cause(hide(complaints.String()), err))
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
