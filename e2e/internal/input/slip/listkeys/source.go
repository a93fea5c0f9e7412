package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// KEDA chooses each trigger's scaler in one switch.
	scalerCase  = regexp.MustCompile(`case "([a-z0-9-]+)":\s+return scalers\.(New\w+)\(`)
	sharedCode  = regexp.MustCompile(`"github.com/kedacore/keda/v2/pkg/scalers/(\w+)"`)
	taggedNames = regexp.MustCompile(`keda:"name=([\w;]+)`)
	// A key is read from a map, or by a helper that takes the whole configuration. It is a string or a constant.
	readKey  = regexp.MustCompile(`(?i)(?:metadata|authParams)\[("?\w+"?)\]|\((?:config|config\.TriggerMetadata|metadata), ("?\w+"?)`)
	constant = regexp.MustCompile(`(?m)^(?:const|\t)\s*(\w+)(?: +string)? += "(\w+)"`)
)

// keysIn returns, by the type of trigger, the keys that the release in a directory reads.
func keysIn(module string) (map[string][]string, error) {
	scaling, err := codeIn(filepath.Join(module, "pkg", "scaling"))
	if err != nil {
		return nil, err
	}
	scalers, err := codeIn(filepath.Join(module, "pkg", "scalers"))
	if err != nil {
		return nil, err
	}
	found := map[string][]string{}
	for _, match := range scalerCase.FindAllStringSubmatch(strings.Join(scaling, "\n"), -1) {
		triggerType := match[1]
		constructors := []string{match[2]}
		// Streams take the keys for their connection from the scaler for lists.
		if strings.HasPrefix(triggerType, "redis") {
			constructors = append(constructors, "NewRedisScaler")
		}
		for _, code := range scalers {
			if !slices.ContainsFunc(constructors, func(name string) bool { return strings.Contains(code, "func "+name+"(") }) {
				continue
			}
			own := []string{code}
			for _, shared := range sharedCode.FindAllStringSubmatch(code, -1) {
				// The package for Azure holds the keys of all its scalers, which other scalers never read.
				if shared[1] == "azure" && !strings.HasPrefix(triggerType, "azure") {
					continue
				}
				more, err := codeIn(filepath.Join(module, "pkg", "scalers", shared[1]))
				if err != nil {
					return nil, err
				}
				own = append(own, more...)
			}
			found[triggerType] = append(found[triggerType], keysReadBy(strings.Join(own, "\n"))...)
		}
	}
	if len(found) == 0 {
		return nil, errors.New("no scaler was found")
	}
	return found, nil
}

func keysReadBy(code string) (keys []string) {
	constants := map[string]string{}
	for _, match := range constant.FindAllStringSubmatch(code, -1) {
		constants[match[1]] = match[2]
	}
	for _, match := range taggedNames.FindAllStringSubmatch(code, -1) {
		keys = append(keys, strings.Split(match[1], ";")...)
	}
	for _, match := range readKey.FindAllStringSubmatch(code, -1) {
		key := match[1] + match[2]
		if strings.HasPrefix(key, `"`) {
			keys = append(keys, strings.Trim(key, `"`))
		} else if value, isConstant := constants[key]; isConstant {
			keys = append(keys, value)
		}
	}
	for i, key := range keys {
		keys[i] = strings.TrimSuffix(key, "FromEnv")
	}
	// The configuration is also passed along with the name of a scaler's logger.
	return slices.DeleteFunc(keys, func(key string) bool { return strings.Contains(key, "_") })
}

// codeIn returns the text of each Go file in a directory, apart from tests.
func codeIn(dir string) (texts []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			text, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			texts = append(texts, string(text))
		}
	}
	return texts, err
}
