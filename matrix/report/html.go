package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"time"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/search.js
	searchScript string
	//go:embed page/grid.js
	gridScript string
	//go:embed page/chart.js
	chartScript string
	//go:embed page/upgrade.js
	upgradeScript string
	//go:embed page/page.js
	pageScript string
)

// pageData is all that the page's script draws from. Numbers are positions in its lists, which
// hold each repeated text once.
type pageData struct {
	Noun     string         `json:"noun"`
	States   []pageState    `json:"states"`
	Statuses []pageState    `json:"statuses"`
	Search   pageSearch     `json:"search"`
	Upgrades pageUpgrades   `json:"upgrades"`
	Minors   []string       `json:"minors"`
	Releases []pageRelease  `json:"releases"`
	Squares  [][]pageSquare `json:"squares"`
	Subjects []pageSubject  `json:"subjects"`
	Setups   []pageSetup    `json:"setups"`
	Findings []pageFinding  `json:"findings"`
	Details  []detail       `json:"details"`
	// Cells holds the positions of each cell's subject, setup and finding.
	Cells [][3]int `json:"cells"`
}

type pageState struct {
	Name    string `json:"name"`
	Symbol  string `json:"symbol"`
	Meaning string `json:"meaning"`
}

type pageRelease struct {
	Version string `json:"version"`
	Window  string `json:"window,omitempty"`
}

type pageSquare struct {
	Status status `json:"status"`
	// Excluded are the positions of the scenarios that do not apply.
	Excluded   []int  `json:"excluded,omitempty"`
	Marks      []mark `json:"marks"`
	Documented bool   `json:"documented,omitempty"`
}

type pageSubject struct {
	Name         string       `json:"name"`
	Title        string       `json:"title"`
	Sentence     string       `json:"sentence"`
	Class        matrix.Class `json:"class,omitempty"`
	Triggers     []string     `json:"triggers,omitempty"`
	CommandStart string       `json:"commandStart,omitempty"`
	ScenarioFlag string       `json:"scenarioFlag"`
	Details      []int        `json:"details"`
	// Scaling has several entries only if objects in different files have this name.
	Scaling []pageScaling `json:"scaling,omitempty"`
}

type pageScaling struct {
	Details []int      `json:"details"`
	Chart   *pageChart `json:"chart,omitempty"`
}

type pageSetup struct {
	Minor   string  `json:"minor"`
	Release string  `json:"release"`
	Name    string  `json:"name"`
	Command command `json:"command"`
	Details []int   `json:"details"`
}

type pageFinding struct {
	State    state  `json:"state"`
	Outcome  string `json:"outcome"`
	Verdict  string `json:"verdict"`
	Warnings string `json:"warnings,omitempty"`
	Details  []int  `json:"details"`
	HPA      []int  `json:"hpa"`
}

func writeHTML(w io.Writer, x *index) error {
	data, err := x.pageData()
	if err != nil {
		return err
	}
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	script := searchScript + gridScript + chartScript + upgradeScript + pageScript
	digest := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		Title, Summary, Provenance, ScriptDigest string
		Style                                    template.CSS
		Script                                   template.JS
		Data                                     *pageData
	}{
		x.title(), x.summary(), plaintext.Line(x.provenance()), base64.StdEncoding.EncodeToString(digest[:]),
		template.CSS(pageStyle), template.JS(script), data, //nolint:gosec // Both are embedded files.
	})
}

// pool is a list that holds each value once.
type pool[T any] struct {
	values    []T
	positions map[string]int
}

func newPool[T any]() *pool[T] { return &pool[T]{[]T{}, map[string]int{}} }

func (p *pool[T]) add(value T) int {
	key := fmt.Sprintf("%#v", value)
	if _, seen := p.positions[key]; !seen {
		p.positions[key], p.values = len(p.values), append(p.values, value)
	}
	return p.positions[key]
}

func (x *index) pageData() (*pageData, error) {
	data := x.pageGrid()
	details, setups, findings := newPool[detail](), newPool[pageSetup](), newPool[pageFinding]()
	store := func(lists ...[]detail) []int {
		positions := []int{}
		for _, d := range slices.Concat(lists...) {
			positions = append(positions, details.add(detail{plaintext.Line(d.Label), plaintext.Block(d.Text), d.Kind}))
		}
		return positions
	}
	for subject, name := range x.names {
		data.Subjects = append(data.Subjects, x.pageSubject(name, store(x.about(name))))
		positions := map[*matrix.Cell]int{}
		for _, cell := range x.byName[name] {
			spec, err := hpa(cell)
			if err != nil {
				return nil, fmt.Errorf("the HPA of %q on %s: %w", name, setupOf(cell), err)
			}
			at, c := x.slotOf(cell), x.commandFor(cell)
			setup := setups.add(pageSetup{
				string(at.minor), plaintext.Line(string(at.keda)), plaintext.Line(setupOf(cell).String()),
				command{plaintext.Line(c.Before), plaintext.Line(c.After)}, store(measured(cell), versions(cell), logs(cell)),
			})
			finding := findings.add(pageFinding{
				stateOf(cell), plaintext.Line(string(cell.Outcome)), plaintext.Line(verdictText(cell)), plaintext.Line(joinNames(cell.Warnings)),
				store(withText(detail{Label: "origin", Text: cell.Origin}), x.details(cell), supplied(cell)), store(spec),
			})
			positions[cell] = len(data.Cells)
			data.Cells = append(data.Cells, [3]int{subject, setup, finding})
		}
		for _, object := range bySubject(x.byName[name]) {
			scales := pageScaling{store(x.scalingOf(object).details()), x.chartOf(object, positions)}
			if len(scales.Details) > 0 {
				data.Subjects[subject].Scaling = append(data.Subjects[subject].Scaling, scales)
			}
		}
	}
	versions, err := matrix.Load("")
	if err != nil {
		return nil, err
	}
	data.Search, data.Upgrades = x.pageSearch(store), planner{x, versions}.pageUpgrades(store)
	data.Details, data.Setups, data.Findings = details.values, setups.values, findings.values
	return data, nil
}

func (x *index) pageSubject(name string, details []int) pageSubject {
	description := x.Scenarios[name]
	start, flags := x.scenarioPart(x.byName[name][0])
	subject := pageSubject{
		Name: plaintext.Line(name), Title: plaintext.Line(description.Title), Sentence: plaintext.Line(x.sentence(name)),
		Class: matrix.Class(plaintext.Line(string(description.Class))), CommandStart: plaintext.Block(start), ScenarioFlag: plaintext.Line(flags), Details: details,
	}
	for _, trigger := range signsOf(description).Triggers {
		subject.Triggers = append(subject.Triggers, plaintext.Line(trigger))
	}
	return subject
}

func (x *index) pageGrid() *pageData {
	data := &pageData{Noun: x.noun()}
	for _, s := range states() {
		data.States = append(data.States, pageState{string(s), s.symbol(), s.meaning()})
	}
	for _, s := range statuses() {
		data.Statuses = append(data.Statuses, pageState{string(s), s.symbol(), s.meaning()})
	}
	for _, keda := range x.columns.versions {
		release := pageRelease{Version: plaintext.Line(string(keda))}
		if window, published := x.Windows[keda]; published {
			release.Window = windowText(&window)
		}
		data.Releases = append(data.Releases, release)
	}
	for _, minor := range x.rows.versions {
		var row []pageSquare
		for _, keda := range x.columns.versions {
			at := square{minor, keda}
			row = append(row, pageSquare{x.status(at), x.excludedAt(at), x.marks(at), x.documented(at)})
		}
		data.Minors, data.Squares = append(data.Minors, string(minor)), append(data.Squares, row)
	}
	return data
}

func measured(cell *matrix.Cell) []detail {
	if cell.Time.IsZero() {
		return nil
	}
	return []detail{{Label: "date", Text: cell.Time.UTC().Format(time.DateOnly)}}
}
