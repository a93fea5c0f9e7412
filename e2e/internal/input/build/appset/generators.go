package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// parameters are what a generator gives a template for one Application. Their shape is the user's own.
type parameters map[string]any

var segmentKey = regexp.MustCompile(`(^|\.)path\.segments\.(\d+)$`)

// flat names each value as a template that is no Go template does: path.basename, or path[0].
func (p parameters) flat() map[string]string {
	content := keda.Edit([]byte(keda.ValueOf(p)))
	flat := map[string]string{}
	for _, path := range content.Paths(nil) {
		if content.Children(path) != nil {
			continue
		}
		key := segmentKey.ReplaceAllString(strings.Join(path, "."), "${1}path[$2]")
		if strings.HasSuffix("."+key, ".path.path") {
			key = strings.TrimSuffix(key, ".path")
		}
		flat[key] = fmt.Sprint(content.Get(path).Decode())
	}
	return flat
}

// generator has one of its first three fields set, unless it is of a kind that needs a cluster or a server.
type generator struct {
	List *struct {
		Elements     []parameters
		ElementsYaml string
		Template     json.RawMessage
	}
	Git    *gitGenerator
	Matrix *struct {
		Generators []json.RawMessage
		Template   json.RawMessage
	}
	Selector json.RawMessage
}

func (s *set) generate(text json.RawMessage) ([]parameters, error) {
	var g generator
	if json.Unmarshal(text, &g) != nil {
		return nil, errors.New("a generator has a field of the wrong type")
	}
	switch {
	case g.Selector != nil:
		return nil, errors.New("a generator's selector is not followed")
	case lo.FromPtr(g.List).Template != nil, lo.FromPtr(g.Git).Template != nil, lo.FromPtr(g.Matrix).Template != nil:
		return nil, errors.New("a generator's own template is not followed")
	case g.List != nil:
		var more []parameters
		document.DecodeYAML([]byte(g.List.ElementsYaml), &more)
		return append(g.List.Elements, more...), nil
	case g.Git != nil:
		return s.fromGit(*g.Git)
	case g.Matrix != nil && len(g.Matrix.Generators) == 2:
		return s.combine(g.Matrix.Generators[0], g.Matrix.Generators[1])
	}
	var kinds map[string]json.RawMessage
	_ = json.Unmarshal(text, &kinds) // It is an object, as it has been read as one.
	return nil, fmt.Errorf("its %s generator is not followed", strings.Join(slices.Sorted(maps.Keys(kinds)), " and "))
}

// combine gives each set of the first generator's parameters with each of the second's, which may use the first's.
func (s *set) combine(first, second json.RawMessage) (all []parameters, err error) {
	outer, err := s.generate(first)
	if err != nil {
		return nil, err
	}
	for _, own := range outer {
		filled, err := s.fillIn(second, own)
		if err != nil {
			return nil, err
		}
		inner, err := s.generate(filled)
		if err != nil {
			return nil, err
		}
		for _, other := range inner {
			all = append(all, lo.Assign(other, own))
		}
		if len(all) > maxApplications {
			return nil, errTooMany
		}
	}
	return all, nil
}
