package matrix_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestDiff(t *testing.T) {
	const loop = "a 1.26.15 2.12.1 kind loop"
	type counts struct{ changed, unchanged, onlyBefore, onlyAfter int }
	for name, c := range map[string]struct {
		before, after []string
		want          counts
	}{
		"backend and patches are ignored": {[]string{loop}, []string{"a 1.26.3 2.12.0 process loop"}, counts{unchanged: 1}},
		"another outcome":                 {[]string{loop}, []string{"a 1.26.3 2.12.1 process created"}, counts{changed: 1}},
		"inconclusive is an outcome":      {[]string{loop}, []string{"a 1.26.15 2.12.1 kind inconclusive"}, counts{changed: 1}},
		"a checkout with a fix":           {[]string{loop}, []string{"a 1.26.15 2.12.1+abc kind created"}, counts{changed: 1}},
		"a checkout of a later minor":     {[]string{loop}, []string{"a 1.26.15 2.13.0+abc kind created"}, counts{changed: 1}},
		"a checkout against two releases": {[]string{loop, "a 1.26.15 2.11.2 kind loop"}, []string{"a 1.26.15 2.13.0+abc kind created"}, counts{onlyBefore: 2, onlyAfter: 1}},
		"another minor":                   {[]string{loop}, []string{"a 1.27.1 2.12.1 kind loop", "a 1.26.15 2.13.1 kind loop"}, counts{onlyBefore: 1, onlyAfter: 2}},
		"not-run is absent":               {[]string{loop, "b 1.26.15 2.12.1 kind excluded"}, []string{"a 1.26.15 2.12.1 kind not-run"}, counts{onlyBefore: 1}},
		"one of two backends changed":     {[]string{loop}, []string{loop, "a 1.26.15 2.12.1 process created"}, counts{changed: 1}},
		"a release and a checkout trade outcomes": {
			[]string{loop, "a 1.26.15 2.12.1+abc kind created"},
			[]string{"a 1.26.15 2.12.1 kind created", "a 1.26.15 2.12.1+def kind loop"},
			counts{changed: 2},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := resultsOf(c.before...), resultsOf(c.after...)
			changes := matrix.Diff(before, after)
			assert.Equal(t, c.want, counts{len(changes.Changed), changes.Unchanged, len(changes.OnlyBefore), len(changes.OnlyAfter)})
			assert.Equal(t, c.want.changed > 0, changes.Differ())
			assert.Equal(t, c.before, cellLines(before.Cells))
			assert.Equal(t, c.after, cellLines(after.Cells))
		})
	}
}
