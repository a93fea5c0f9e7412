package matrix

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
)

// ReadResults reads a results file, which is gzipped if its name ends in .gz.
func ReadResults(path string) (*Results, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, resultsHint)
	}
	return decodeResults(path, data)
}

func decodeResults(path string, stored []byte) (*Results, error) {
	data, err := resultsText(path, stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; a file named .gz must be whole gzip data", path, err)
	}
	at := func(offset int64, format string, args ...any) error {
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
		return nil, at(offset, "%s; %s", problem, resultsHint)
	case file.FormatVersion != resultsFormat || file.Cells == nil:
		return nil, at(0, `not a results file: it needs "formatVersion": 1 and a list of "cells"; %s`, resultsHint)
	}

	results := file.Results
	results.Cells = make([]Cell, len(file.Cells))
	for i, raw := range file.Cells {
		if err := results.Cells[i].decode(raw); err != nil {
			offset, problem := explainJSON(err)
			return nil, at(int64(bytes.Index(data, raw))+offset, "cell %d: %s; correct or remove that cell", i+1, problem)
		}
	}
	return &results, nil
}

func resultsText(path string, stored []byte) ([]byte, error) {
	var content io.Reader = bytes.NewReader(stored)
	if isGzip(path) {
		var err error
		if content, err = gzip.NewReader(content); err != nil {
			return nil, err
		}
	}
	return io.ReadAll(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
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

// sortCells orders cells by Kubernetes version, KEDA version, backend and scenario.
func sortCells(cells []Cell) {
	// Comparing two versions parses both, which is too slow to do for each two cells.
	rank := map[Version]int{}
	var versions []Version
	for i := range cells {
		for _, version := range []Version{cells[i].Kubernetes, cells[i].KEDA} {
			if _, seen := rank[version]; !seen {
				rank[version] = 0
				versions = append(versions, version)
			}
		}
	}
	slices.SortFunc(versions, Version.Compare)
	for i, version := range versions {
		rank[version] = i
	}
	slices.SortStableFunc(cells, func(a, b Cell) int {
		return cmp.Or(
			cmp.Compare(rank[a.Kubernetes], rank[b.Kubernetes]),
			cmp.Compare(rank[a.KEDA], rank[b.KEDA]),
			cmp.Compare(a.Backend, b.Backend),
			cmp.Compare(a.Scenario, b.Scenario),
			cmp.Compare(a.Origin, b.Origin),
		)
	})
}
