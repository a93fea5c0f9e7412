package process

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"
)

const quotedLines = 8

// fileTail implements cluster.Tail for a file that need not exist yet.
type fileTail struct {
	path   string
	offset int64
}

func (t *fileTail) Next(context.Context) ([]byte, error) {
	file, err := os.Open(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, t.offset, math.MaxInt64-t.offset))
	t.offset += int64(len(data))
	return data, err
}

func lastLines(path string) string {
	data, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")
	return strings.Join(lines[max(0, len(lines)-quotedLines):], "\n")
}
