package matrix

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	resultsFormat = 1
	resultsHint   = "give a results.json that keda-compat wrote"

	// A small value takes many times its size once decoded, so the size alone does not bound the memory.
	maxResultsBytes  = 256 << 20
	maxResultsValues = 10_000_000
	maxResultsCells  = 200_000
	maxCellBytes     = 8 << 20
)

var errTooLarge = errors.New("it is too large: a results file holds up to 256 MiB of text, 10 million values and 200,000 cells; split the run over several --out directories")

// ReadResults reads a results file, which is gzipped if its name ends in .gz.
func ReadResults(path string) (*Results, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, resultsHint)
	}
	defer file.Close()
	return decodeResults(path, file)
}

func decodeResults(path string, stored io.Reader) (*Results, error) {
	data, err := resultsText(path, stored)
	switch {
	case err != nil && isGzip(path):
		return nil, fmt.Errorf("%s: %w; a file named .gz must be whole gzip data", path, err)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", err, resultsHint)
	case len(data) > maxResultsBytes || bytes.Count(data, []byte(",")) > maxResultsValues:
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	errorAt := func(offset int64, format string, args ...any) error {
		line := 1 + bytes.Count(data[:offset], []byte("\n"))
		return fmt.Errorf("%s:%d: %s", path, line, fmt.Sprintf(format, args...))
	}

	// The cells stay raw, so that the version is judged first and a bad cell has a line.
	var file struct {
		Results
		Cells []json.RawMessage `json:"cells"`
	}
	err = json.Unmarshal(data, &file)
	switch {
	case file.FormatVersion > resultsFormat:
		return nil, fmt.Errorf("%s has formatVersion %d, and this release reads %d; upgrade keda-compat", path, file.FormatVersion, resultsFormat)
	case err != nil:
		offset, problem := explainJSON(err)
		return nil, errorAt(offset, "%s; %s", problem, resultsHint)
	case file.FormatVersion != resultsFormat || file.Cells == nil:
		return nil, errorAt(0, `not a results file: it needs "formatVersion": 1 and a list of "cells"; %s`, resultsHint)
	case len(file.Cells) > maxResultsCells:
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}

	results := file.Results
	results.Cells = make([]Cell, len(file.Cells))
	for i, raw := range file.Cells {
		if err := results.Cells[i].decode(raw); err != nil {
			offset, problem := explainJSON(err)
			cellStart := int64(bytes.Index(data, raw))
			return nil, errorAt(cellStart+offset, "cell %d: %s; correct or remove that cell", i+1, problem)
		}
	}
	return &results, nil
}

// resultsText reads one byte more than the limit, so that the caller can tell a file that is too large.
func resultsText(path string, content io.Reader) ([]byte, error) {
	if isGzip(path) {
		var err error
		if content, err = gzip.NewReader(content); err != nil {
			return nil, err
		}
	}
	// A shell on Windows may have saved the file as UTF-16, or with a byte order mark.
	decoded := transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	return io.ReadAll(io.LimitReader(decoded, maxResultsBytes+1))
}

func isGzip(path string) bool { return strings.HasSuffix(path, ".gz") }

// explainJSON words a decoding error without Go's type names.
func explainJSON(err error) (offset int64, problem string) {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return max(syntax.Offset-1, 0), "not valid JSON: " + syntax.Error()
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := cmp.Or(strings.TrimPrefix(mismatch.Field, "Results."), "the value")
		return mismatch.Offset, fmt.Sprintf("%s cannot be a JSON %s", field, mismatch.Value)
	}
	return 0, err.Error()
}

func (c *Cell) decode(raw json.RawMessage) error {
	if len(raw) > maxCellBytes {
		return errors.New("it is too large: a cell holds up to 8 MiB")
	}
	if err := json.Unmarshal(raw, c); err != nil {
		return err
	}
	outcomes := append(Findings(), Inconclusive, Flaky, NotRun)
	verdicts := []Verdict{VerdictOK, VerdictKnownIssue, VerdictUnexpected, VerdictInconclusive}
	_, badKubernetes := semver.NewVersion(string(c.Kubernetes))
	_, badKEDA := semver.NewVersion(string(c.KEDA))
	switch {
	case c.Scenario == "":
		return errors.New("scenario is missing")
	case badKubernetes != nil:
		return fmt.Errorf("kubernetes is %q, not a version such as 1.26.15", c.Kubernetes)
	case badKEDA != nil:
		return fmt.Errorf("keda is %q, not a version such as 2.12.1", c.KEDA)
	case !slices.Contains(outcomes, c.Outcome):
		return fmt.Errorf("outcome is %q, not one of %v", c.Outcome, outcomes)
	case !slices.Contains(verdicts, c.Verdict):
		return fmt.Errorf("verdict is %q, not one of %v", c.Verdict, verdicts)
	}
	return nil
}

// Write replaces the file at path, which is gzipped if its name ends in .gz. Whatever goes wrong,
// the file holds either its old content or all of the new.
func (r *Results) Write(path string) error {
	if err := r.replace(path); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func (r *Results) replace(path string) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()

	if isGzip(path) {
		compressed := gzip.NewWriter(file)
		err = errors.Join(r.Encode(compressed), compressed.Close())
	} else {
		err = r.Encode(file)
	}
	if err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Encode writes the text of a results file. The same cells give the same bytes in any order.
func (r *Results) Encode(w io.Writer) error {
	file := *r
	file.FormatVersion = resultsFormat
	file.Cells = append([]Cell{}, r.Cells...)
	sortCells(file.Cells)
	for i := range file.Cells {
		if file.Cells[i].Warnings == nil {
			file.Cells[i].Warnings = []Warning{}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(file)
}

// sortCells orders cells by Kubernetes version, KEDA version, backend, scenario and settings.
func sortCells(cells []Cell) {
	// Comparing two versions parses both, which is too slow to do for each two cells.
	rank := map[Version]int{}
	for i := range cells {
		rank[cells[i].Kubernetes] = 0
		rank[cells[i].KEDA] = 0
	}
	for i, version := range slices.SortedFunc(maps.Keys(rank), Version.Compare) {
		rank[version] = i
	}
	slices.SortStableFunc(cells, func(a, b Cell) int {
		order := cmp.Or(
			cmp.Compare(rank[a.Kubernetes], rank[b.Kubernetes]),
			cmp.Compare(rank[a.KEDA], rank[b.KEDA]),
			cmp.Compare(a.Backend, b.Backend),
			cmp.Compare(a.Scenario, b.Scenario),
			cmp.Compare(a.Origin, b.Origin),
		)
		if order != 0 {
			return order
		}
		return cmp.Compare(a.Settings.String(), b.Settings.String())
	})
}
