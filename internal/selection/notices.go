// Package selection says what a user may not expect of the pairs that were selected.
package selection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/kedacheckout"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// Notices returns a line for each guess that selecting had to make. keda is the value of --keda.
func Notices(m *matrix.Matrix, keda string, pairs []matrix.Pair) []string {
	var notices []string
	add := func(format string, args ...any) {
		notice := "notice: " + plaintext.Line(fmt.Sprintf(format, args...))
		if !slices.Contains(notices, notice) {
			notices = append(notices, notice)
		}
	}
	terms := strings.Fields(strings.ReplaceAll(keda, ",", " "))
	byDefault := len(terms) == 0 || slices.Contains(terms, "default")
	for _, pair := range pairs {
		minor := pair.Kubernetes.Minor
		if byDefault && !slices.ContainsFunc(m.KEDA, func(release matrix.KEDA) bool { return release.Window.Contains(minor) }) {
			add("no KEDA release documents Kubernetes %s yet, so it gets the newest, %s", minor, m.KEDA[len(m.KEDA)-1].Version.Minor())
		}
		if pair.KEDA.Checkout == "" {
			continue
		}
		release, tagged, err := kedacheckout.Release(pair.KEDA.Checkout)
		if err == nil && !tagged {
			add("no release tag leads to %s, so it is taken to follow %s by its CHANGELOG.md, which names nothing after 2.20.2; %s",
				pair.KEDA.Checkout, release, kedacheckout.HowToGetTags)
		}
	}
	return notices
}
