// Package scalersource reads what a KEDA release's source says of its triggers. Nothing of it is kept.
package scalersource

import (
	"encoding/json"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Source is one release's. One that is nil describes nothing, and may know anything.
type Source struct {
	// described holds the parameters by type of trigger. Releases before 2.18 describe none.
	described map[string][]Parameter
	// texts are the strings in its code, and wordsByFile the words of those in each scaler's file.
	texts       map[string]bool
	wordsByFile map[string]map[string]bool
}

// Parameter is one key of a trigger, as a release describes it.
type Parameter struct {
	Name       string   `json:"name"`
	Default    string   `json:"default"`
	Allowed    []string `json:"allowedValue"`
	InMetadata bool     `json:"metadataVariableReadable"`
	// Removed and Announced are the words of its deprecation.
	Removed   string `json:"deprecated"`
	Announced string `json:"deprecatedAnnounce"`
}

// IsDeprecated reports that the release has removed the parameter, or means to.
func (p Parameter) IsDeprecated() bool { return p.Removed != "" || p.Announced != "" }

const (
	scalersDir    = "pkg/scalers"
	sharedPackage = "authentication"
)

// Read takes the root of KEDA's module.
func Read(dir string) (*Source, error) {
	s := &Source{described: map[string][]Parameter{}, texts: map[string]bool{}, wordsByFile: map[string]map[string]bool{}}
	files := os.DirFS(dir)
	descriptions, _ := fs.Glob(files, "schema/generated/*.json") // The pattern is well formed.
	for _, name := range descriptions {
		if err := s.readDescription(files, name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"vendor", "tests", ".git"}, name):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		return s.readCode(files, name)
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Source) readDescription(files fs.FS, name string) error {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	var description struct {
		Scalers []struct {
			Type       string
			Parameters []Parameter
		}
	}
	if err := json.Unmarshal(text, &description); err != nil {
		return err
	}
	for _, scaler := range description.Scalers {
		s.described[scaler.Type] = scaler.Parameters
	}
	return nil
}

var word = regexp.MustCompile(`[A-Za-z0-9]+`)

func (s *Source) readCode(files fs.FS, name string) error {
	code, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	words := map[string]bool{}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile(name, -1, len(code)), code, nil, 0)
	for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
		if kind != token.STRING {
			continue
		}
		s.texts[strings.Trim(text, "\"`")] = true
		for _, found := range word.FindAllString(text, -1) {
			words[found] = true
		}
	}
	if strings.HasPrefix(name, scalersDir+"/") {
		s.wordsByFile[name] = words
	}
	return nil
}

// Parameters returns those that the release describes for a type of trigger.
func (s *Source) Parameters(triggerType string) []Parameter {
	if s == nil {
		return nil
	}
	return s.described[triggerType]
}

// Has reports whether the code holds a whole string, such as an annotation or a type of trigger.
func (s *Source) Has(text string) bool { return s == nil || s.texts[text] }

// MayRead reports whether a scaler may know a key. Old releases describe none, so it goes by the
// files that are named for the scaler. It errs toward yes, which loses no finding.
func (s *Source) MayRead(triggerType, key string) bool {
	if s == nil {
		return true
	}
	key = strings.TrimSuffix(key, "FromEnv")
	if slices.ContainsFunc(s.described[triggerType], func(p Parameter) bool { return p.Name == key }) {
		return true
	}
	family, _, _ := strings.Cut(triggerType, "-")
	// Some scalers leave part of their keys to a package that they import.
	return s.mentions(family, key) || s.mentions(family, key+"FromEnv") || s.mentions(family, sharedPackage) && s.mentions("/"+sharedPackage+"/", key)
}

// mentions looks in the files whose names hold a text.
func (s *Source) mentions(inName, word string) bool {
	for name, words := range s.wordsByFile {
		if strings.Contains(name, inName) && words[word] {
			return true
		}
	}
	return false
}
