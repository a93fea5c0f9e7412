package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/matrix"
)

const noRoute = "There is no route: an upgrade goes one Kubernetes minor at a time, and never through a pair that cannot run."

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

func (s stop) String() string { return fmt.Sprintf("Kubernetes %s with KEDA %s", s.Kubernetes, s.KEDA) }

// facts is a stop's status and window.
func (s stop) facts() string {
	if s.Window == "" {
		return strings.TrimSuffix(s.Status.meaning(), " outside its documented window") + "; it documents no window"
	}
	return s.Status.meaning() + "; it documents " + s.Window
}

// planner is an index that also knows the versions between those that ran.
type planner struct {
	*index
	versions *matrix.Matrix
}

// pairAt takes a window that the results lack from the matrix's release of that minor.
func (p planner) pairAt(at square) matrix.Pair {
	pair := matrix.Pair{Kubernetes: matrix.Kubernetes{Minor: at.minor}, KEDA: matrix.KEDA{Version: at.keda}}
	for _, release := range p.versions.KEDA {
		if release.Version.Minor() == at.keda.Minor() {
			pair.KEDA.Window = release.Window
		}
	}
	if window, recorded := p.Windows[at.keda]; recorded {
		pair.KEDA.Window = &window
	}
	return pair
}

func (p planner) stopAt(at square) stop {
	return stop{at.minor, at.keda, p.status(at), windowText(p.pairAt(at).KEDA.Window)}
}

func (p planner) plan(from, to square) plan {
	result := plan{From: p.stopAt(from), To: p.stopAt(to), Route: []stop{}, Effects: []effect{}}
	for _, pair := range route.Best(p.versions, p.pairAt(from), p.pairAt(to), nil) {
		result.Route = append(result.Route, p.stopAt(square{pair.Kubernetes.Minor, pair.KEDA.Version}))
	}
	bothRun := result.From.Status.isRunning() && result.To.Status.isRunning()
	for _, subject := range bySubject(p.cells) {
		e := p.effectOf(subject[0].Scenario, p.answerAt(subject, from), p.answerAt(subject, to))
		if e.Group == unaffected {
			result.Unaffected++
		} else if bothRun || e.details != nil {
			result.Effects = append(result.Effects, e)
		}
	}
	slices.SortStableFunc(result.Effects, func(a, b effect) int { return slices.Index(groups(), a.Group) - slices.Index(groups(), b.Group) })
	result.Fields, result.FieldsNote = p.fieldsBetween(from.keda, to.keda)
	result.Fields = append([]fieldChange{}, result.Fields...)
	result.Command = shellescape.QuoteCommand([]string{"keda-compat", "upgrade", "path/to/manifests", "--from", flagValue(from), "--to", flagValue(to)})
	if len(result.Route) == 0 {
		result.Command = shellescape.QuoteCommand([]string{"keda-compat", "check", "path/to/manifests", "--k8s", string(to.minor), "--keda", kedaArgument(to.keda)})
	}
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
	wanted := func(text string) matrix.Version {
		return matrix.Version(strings.TrimLeft(strings.TrimSpace(text), "vV"))
	}
	at := square{p.minors[wanted(kubernetes)], p.newestThatRan(wanted(keda))}
	if slices.Contains(p.rows.versions, wanted(kubernetes)) {
		at.minor = wanted(kubernetes)
	}
	if at.minor != "" && at.keda != "" {
		return at, nil
	}
	pair, err := route.End(p.versions, flag, text)
	return square{pair.Kubernetes.Minor, cmp.Or(at.keda, pair.KEDA.Version)}, err
}

// newestThatRan is empty if the results have no such version.
func (x *index) newestThatRan(keda matrix.Version) (found matrix.Version) {
	if slices.Contains(x.columns.versions, keda) {
		return keda
	}
	for _, version := range x.columns.versions {
		ran := slices.ContainsFunc(x.rows.versions, func(minor matrix.Version) bool { return x.status(square{minor, version}) != notTested })
		if version.Minor() == keda && revision(version) == "" && (ran || found == "") {
			found = version
		}
	}
	return found
}

func (p plan) title() string { return fmt.Sprintf("From %s to %s", p.From, p.To) }

func (p plan) in(g group) []effect {
	return slices.DeleteFunc(slices.Clone(p.Effects), func(e effect) bool { return e.Group != g })
}

// summary counts each group. upgrade.js words it alike.
func (p plan) summary() string {
	for _, end := range []stop{p.To, p.From} {
		if !end.Status.isRunning() {
			return fmt.Sprintf("%s: %s, so nothing can be compared.", end, end.Status.meaning())
		}
	}
	var counts []string
	for _, g := range groups() {
		if n := len(p.in(g)); n > 0 || g == breaks {
			counts = append(counts, fmt.Sprintf("%s: %d.", g.heading(), n))
		}
	}
	fixes := slices.DeleteFunc(slices.Clone(p.Effects), func(e effect) bool { return !e.IsFix })
	return fmt.Sprintf("Both pairs run. %s Fine on both: %d. Fixes in all: %d.", strings.Join(counts, " "), p.Unaffected, len(fixes))
}

func stepName(number int) string {
	if number == 0 {
		return "start"
	}
	return fmt.Sprint("step ", number)
}

// steps are the route, or else its two ends.
func (p plan) steps() []detail {
	if len(p.Route) == 0 {
		return []detail{{Label: "from", Text: p.From.line()}, {Label: "to", Text: p.To.line()}, {Label: "route", Text: noRoute}}
	}
	var steps []detail
	for number, s := range p.Route {
		steps = append(steps, detail{Label: stepName(number), Text: s.line()})
	}
	return steps
}

func (s stop) line() string {
	return fmt.Sprintf("%s/%s %s %s", s.Kubernetes, s.KEDA, s.Status.symbol(), s.facts())
}

func (p plan) fieldDetails() []detail {
	var details []detail
	for _, change := range p.Fields {
		details = append(details, change.detail())
	}
	return details
}
