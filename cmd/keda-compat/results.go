package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/keda-compat/keda-compat/internal/filetree"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	resultsName    = "results.json"
	unfinishedName = "results.unfinished.json"
)

// resultsIn is the file that a run into a directory writes.
func resultsIn(out string) string { return filepath.Join(out, resultsName) }

// readResults merges a file, or the results.json files in and below a directory.
func readResults(cmd *cobra.Command, path string) (*matrix.Results, error) {
	files, err := findResults(cmd, []string{path}, false)
	if err != nil {
		return nil, err
	}
	return mergeFiles(files)
}

func mergeFiles(files []string) (*matrix.Results, error) {
	all, err := readFiles(files)
	if err != nil {
		return nil, err
	}
	return matrix.Merge(all...), nil
}

func readFiles(files []string) ([]*matrix.Results, error) {
	var all []*matrix.Results
	for _, file := range files {
		results, err := matrix.ReadResults(file)
		if err != nil {
			return nil, err
		}
		all = append(all, results)
	}
	return all, nil
}

// findResults returns the paths that are files, and each results.json in and below the others.
func findResults(cmd *cobra.Command, paths []string, mayBeEmpty bool) ([]string, error) {
	notice := func(format string, args ...any) {
		cmd.PrintErrln("notice:", plaintext.Line(fmt.Sprintf(format, args...)))
	}
	var all []string
	for _, path := range paths {
		files, err := resultsBelow(path, notice)
		switch {
		case mayBeEmpty && len(files) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)):
			notice("there are no results at %s", path)
		case err != nil:
			return nil, err
		case len(files) == 0:
			return nil, fmt.Errorf("there is no results.json in or below %s; give the --out directory of a run", path)
		}
		all = append(all, files...)
	}
	return all, nil
}

func resultsBelow(root string, notice func(format string, args ...any)) (files []string, err error) {
	err = filetree.Walk(root, func(entry filetree.Entry) error {
		name := filepath.Base(entry.Path)
		isWanted := entry.Path == root || name == resultsName
		switch {
		case errors.Is(entry.Err, filetree.ErrDanglingLink) && !isWanted:
			notice("%s is left out: %v", entry.Path, entry.Err)
		case entry.Err != nil:
			return fmt.Errorf("%s cannot be read: %w", entry.Path, entry.Err)
		case entry.Info.IsDir():
		case isWanted:
			files = append(files, entry.Path)
		case name == unfinishedName:
			notice("%s is left out: it holds a later run, which did not finish; name it to include it", entry.Path)
		case name == resultsName+".gz":
			notice("%s is left out; name it to include it", entry.Path)
		}
		return nil
	})
	return files, err
}
