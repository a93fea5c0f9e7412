package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// plan is what recorded cells say about an upgrade. It is also the JSON of that report.
type plan struct {
	From       stop          `json:"from"`
	To         stop          `json:"to"`
	Route      []stop        `json:"route"`
	Effects    []effect      `json:"effects"`
	Unaffected int           `json:"unaffected"`
	Fields     []fieldChange `json:"fields"`
	FieldsNote string        `json:"fieldsNote"`
	Command    string        `json:"command"`
}

// stop is a pair on a route.
type stop struct {
	Kubernetes matrix.Version `json:"kubernetes"`
	KEDA       matrix.Version `json:"keda"`
	Status     status         `json:"status"`
	// Window is the Kubernetes minors that the KEDA documents.
	Window string `json:"window,omitempty"`
}

// planner is an index that also knows the versions between those that ran.
type planner struct {
	*index
	versions *matrix.Matrix
}

// releaseOf takes a window that the results lack from the matrix's release of that minor.
func (p planner) releaseOf(keda matrix.Version) matrix.KEDA {
	release := matrix.KEDA{Version: keda}
	for _, listed := range p.versions.KEDA {
		if listed.Version.Minor() == keda.Minor() {
			release.Window = listed.Window
		}
	}
	if window, recorded := p.Windows[keda]; recorded {
		release.Window = &window
	}
	return release
}

func (p planner) stopAt(at square) stop {
	return stop{at.minor, at.keda, p.status(at), windowText(p.releaseOf(at.keda).Window)}
}

// routeGrid is where routes are planned. It has the versions of the matrix, and of the routes' ends.
type routeGrid struct {
	*route.Grid
	minors, releases []matrix.Version
}

func (p planner) routeGrid(ends ...square) routeGrid {
	var minors, releases []matrix.Version
	for _, kubernetes := range p.versions.Kubernetes {
		minors = append(minors, kubernetes.Minor)
	}
	for _, keda := range p.versions.KEDA {
		releases = append(releases, keda.Version)
	}
	for _, end := range ends {
		minors = append(minors, end.minor)
		releases = append(releases, end.keda)
	}
	minors = newAxis(minors).versions
	releases = newAxis(releases).versions
	rows := lo.Map(minors, func(minor matrix.Version, _ int) matrix.Kubernetes { return matrix.Kubernetes{Minor: minor} })
	columns := lo.Map(releases, func(keda matrix.Version, _ int) matrix.KEDA { return p.releaseOf(keda) })
	return routeGrid{route.NewGrid(p.versions, rows, columns), minors, releases}
}

func (g routeGrid) positionOf(at square) route.Position {
	return route.Position{Row: slices.Index(g.minors, at.minor), Column: slices.Index(g.releases, at.keda)}
}

func (p planner) plan(from, to square) plan {
	result := plan{From: p.stopAt(from), To: p.stopAt(to), Route: []stop{}, Effects: []effect{}}
	grid := p.routeGrid(from, to)
	for _, pair := range grid.Route(grid.positionOf(from), grid.positionOf(to)) {
		result.Route = append(result.Route, p.stopAt(square{pair.Kubernetes.Minor, pair.KEDA.Version}))
	}

	for _, cells := range bySubject(p.cells) {
		subject := cells[0]
		e := p.effectOf(subject, p.sideAt(subject, from), p.sideAt(subject, to))
		if e.Group == verdict.Unaffected {
			result.Unaffected++
		} else if e.Group != "" {
			result.Effects = append(result.Effects, e)
		}
	}
	slices.SortStableFunc(result.Effects, func(a, b effect) int { return groupPosition(a.Group) - groupPosition(b.Group) })

	result.Fields, result.FieldsNote = p.fieldsBetween(from.keda, to.keda)
	arguments := []string{"keda-compat", "upgrade", "path/to/manifests", "--from", flagValue(from), "--to", flagValue(to)}
	if len(result.Route) == 0 {
		arguments = []string{"keda-compat", "check", "path/to/manifests", "--k8s", string(to.minor), "--keda", kedaArgument(to.keda)}
	}
	result.Command = shellescape.QuoteCommand(arguments)
	return result
}

func flagValue(at square) string { return string(at.minor) + "/" + kedaArgument(at.keda) }

// resolve finds a pair such as 1.30/2.17 in the results, or else in the matrix. A minor of KEDA is
// its newest patch that ran, and a patch is never another.
func (p planner) resolve(flag, text string) (square, error) {
	kubernetes, keda, err := route.SplitEnd(flag, text)
	if err != nil {
		return square{}, err
	}
	asVersion := func(text string) matrix.Version {
		return matrix.Version(strings.TrimLeft(strings.TrimSpace(text), "vV"))
	}
	minor := cmp.Or(p.minors[asVersion(kubernetes)], asVersion(kubernetes))
	release := p.newestThatRan(asVersion(keda))
	if slices.Contains(p.rows.versions, minor) && release != "" {
		return square{minor, release}, nil
	}
	pair, err := route.End(p.versions, flag, text)
	return square{pair.Kubernetes.Minor, cmp.Or(release, pair.KEDA.Version)}, err
}

// newestThatRan is empty if the results have no such version.
func (x *index) newestThatRan(keda matrix.Version) (found matrix.Version) {
	if slices.Contains(x.columns.versions, keda) {
		return keda
	}
	for _, version := range x.columns.versions {
		ran := slices.ContainsFunc(x.rows.versions, func(minor matrix.Version) bool { return x.status(square{minor, version}) != notTested })
		if version.Minor() == keda && version.Commit() == "" && (ran || found == "") {
			found = version
		}
	}
	return found
}

func (s stop) String() string { return fmt.Sprintf("Kubernetes %s with KEDA %s", s.Kubernetes, s.KEDA) }

// facts is a stop's status and window.
func (s stop) facts() string {
	look := statusLooks[s.Status]
	if s.Window != "" {
		return fmt.Sprintf("%s %s; it documents %s", look.symbol, look.meaning, s.Window)
	}
	if s.Status == runsOutside {
		look.meaning = statusLooks[runs].meaning
	}
	return fmt.Sprintf("%s %s; it documents no window", look.symbol, look.meaning)
}
