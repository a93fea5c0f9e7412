package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// pageData is all that the page's script draws from, so that the script decides nothing. Numbers
// are positions in its lists, which hold each repeated text once.
type pageData struct {
	Noun     string         `json:"noun"`
	States   []pageState    `json:"states"`
	Statuses []pageStatus   `json:"statuses"`
	Search   pageSearch     `json:"search"`
	Upgrades pageUpgrades   `json:"upgrades"`
	Minors   []string       `json:"minors"`
	Releases []pageRelease  `json:"releases"`
	Squares  [][]pageSquare `json:"squares"`
	Subjects []pageSubject  `json:"subjects"`
	Setups   []pageSetup    `json:"setups"`
	Findings []pageFinding  `json:"findings"`
	Labels   []pageLabel    `json:"labels"`
	Details  []detail       `json:"details"`
	// Problems are the known issues of a run, the gravest first.
	Problems []pageProblem `json:"problems,omitempty"`
	// Rehearsal and Changes are set for the results of upgrade and of check --base.
	Rehearsal *pageRehearsal `json:"rehearsal,omitempty"`
	Changes   *pageChanges   `json:"changes,omitempty"`
	// Cells holds the positions of each cell's subject, setup and finding.
	Cells [][3]int `json:"cells"`
}

type pageState struct {
	Name    verdict.State `json:"name"`
	Symbol  string        `json:"symbol"`
	Meaning string        `json:"meaning"`
	// Rank is lowest for the worst state.
	Rank           int  `json:"rank"`
	NeedsAttention bool `json:"needsAttention,omitempty"`
}

type pageStatus struct {
	Name      status `json:"name"`
	Symbol    string `json:"symbol"`
	Meaning   string `json:"meaning"`
	IsRunning bool   `json:"isRunning,omitempty"`
}

type pageRelease struct {
	Version string `json:"version"`
	Window  string `json:"window,omitempty"`
}

type pageSquare struct {
	Status     status `json:"status"`
	Marks      []mark `json:"marks"`
	Documented bool   `json:"documented,omitempty"`
	// IsBlocked makes the page say once why nothing was tried, in place of a list of subjects.
	IsBlocked bool `json:"isBlocked,omitempty"`
}

type pageSubject struct {
	Name         string   `json:"name"`
	Title        string   `json:"title"`
	Sentence     string   `json:"sentence"`
	Class        string   `json:"class,omitempty"`
	Triggers     []string `json:"triggers,omitempty"`
	CommandStart string   `json:"commandStart,omitempty"`
	ScenarioFlag string   `json:"scenarioFlag"`
	Details      []int    `json:"details"`
	// CaveatRank is lowest for the objects that a reader should see first, among those of one state.
	CaveatRank int `json:"caveatRank,omitempty"`
	// Scaling has several entries only if objects in different files have this name.
	Scaling []pageScaling `json:"scaling,omitempty"`
}

type pageScaling struct {
	Details []int      `json:"details"`
	Chart   *pageChart `json:"chart,omitempty"`
	// OfCell holds the details of each cell by itself, under its position in pageData.Cells.
	OfCell map[int][]int `json:"ofCell"`
}

type pageSetup struct {
	Minor   string  `json:"minor"`
	Release string  `json:"release"`
	Name    string  `json:"name"`
	Command command `json:"command"`
	Details []int   `json:"details"`
}

// pageFinding is what a cell says, wherever it ran.
type pageFinding struct {
	// Label is a position in pageData.Labels.
	Label   int   `json:"label"`
	Details []int `json:"details"`
	HPA     []int `json:"hpa"`
}

// pageLabel is the few words that a grid or a badge has for a cell.
type pageLabel struct {
	State    verdict.State `json:"state"`
	Outcome  string        `json:"outcome"`
	Warnings string        `json:"warnings,omitempty"`
	// InGrid is the word under the symbol, Remark follows the badge, and Spoken is for a screen reader.
	InGrid string `json:"inGrid,omitempty"`
	Remark string `json:"remark,omitempty"`
	Spoken string `json:"spoken"`
	// IsRoutine is set if a list can leave out the details.
	IsRoutine bool `json:"isRoutine,omitempty"`
	// CrashedOnce is set if KEDA crashed, and nothing brought the crash again.
	CrashedOnce bool `json:"crashedOnce,omitempty"`
}

// pool is a list that holds each value once.
type pool[T any] struct {
	values    []T
	positions map[string]int
}

func newPool[T any]() *pool[T] { return &pool[T]{[]T{}, map[string]int{}} }

// add returns the value's position.
func (p *pool[T]) add(value T) int {
	key := fmt.Sprintf("%#v", value)
	if _, seen := p.positions[key]; !seen {
		p.positions[key] = len(p.values)
		p.values = append(p.values, value)
	}
	return p.positions[key]
}

// storeDetails puts details into the page's data, and returns their positions.
type storeDetails = func(...[]detail) []int

// pageBuilder collects the lists of pageData.
type pageBuilder struct {
	*index
	detailPool *pool[detail]
	setups     *pool[pageSetup]
	findings   *pool[pageFinding]
	labels     *pool[pageLabel]
	// positions holds each cell's position in pageData.Cells.
	positions map[*matrix.Cell]int
}

func (x *index) pageData() (*pageData, error) {
	versions, err := matrix.Load("")
	if err != nil {
		return nil, err
	}
	b := pageBuilder{x, newPool[detail](), newPool[pageSetup](), newPool[pageFinding](), newPool[pageLabel](), map[*matrix.Cell]int{}}
	data := x.pageGrid()
	for subject, name := range x.names {
		for _, cell := range x.byName[name] {
			finding, err := b.finding(cell)
			if err != nil {
				return nil, err
			}
			b.positions[cell] = len(data.Cells)
			data.Cells = append(data.Cells, [3]int{subject, b.setups.add(b.setup(cell)), b.findings.add(finding)})
		}
		data.Subjects = append(data.Subjects, b.subject(name))
	}
	data.Problems = b.pageProblems()
	data.Rehearsal = b.pageRehearsal()
	data.Changes = b.pageChanges()
	data.Search = x.pageSearch(b.store)
	data.Upgrades, err = planner{x, versions}.pageUpgrades(b.store)
	data.Details = b.detailPool.values
	data.Setups = b.setups.values
	data.Findings = b.findings.values
	data.Labels = b.labels.values
	return data, err
}

func (b pageBuilder) store(lists ...[]detail) []int {
	positions := []int{}
	for _, d := range slices.Concat(lists...) {
		positions = append(positions, b.detailPool.add(detail{plaintext.Line(d.Label), plaintext.Block(d.Text), d.Kind}))
	}
	return positions
}

func (b pageBuilder) setup(cell *matrix.Cell) pageSetup {
	c := b.commandFor(cell)
	return pageSetup{
		Minor:   string(b.squareOf(cell).minor),
		Release: plaintext.Line(string(cell.KEDA)),
		Name:    plaintext.Line(setupOf(cell).String()),
		Command: command{plaintext.Line(c.Before), plaintext.Line(c.After)},
		Details: b.store(prose("date", dateOf(cell)), versions(cell), logs(cell)),
	}
}

func (b pageBuilder) finding(cell *matrix.Cell) (pageFinding, error) {
	hpa, err := hpaDetails(cell)
	if err != nil {
		return pageFinding{}, fmt.Errorf("the HPA of %q on %s: %w", cell.Scenario, setupOf(cell), err)
	}
	return pageFinding{
		Label:   b.labels.add(b.label(cell)),
		Details: b.store(origin(cell), b.details(cell), supplied(cell)),
		HPA:     b.store(hpa),
	}, nil
}

func (b pageBuilder) label(cell *matrix.Cell) pageLabel {
	state := stateOf(cell)
	label := pageLabel{
		State:    state,
		Outcome:  plaintext.Line(string(cell.Outcome)),
		Warnings: plaintext.Line(joinNames(cell.Warnings)),
		InGrid:   plaintext.Line(outcomeInGrid(cell)),
	}
	label.CrashedOnce = cell.Reason == string(verdict.UnexplainedCrash)
	// The word is too long for a square.
	if cell.Outcome == matrix.Inconclusive {
		label.InGrid = ""
	}
	judgement := plaintext.Line(verdictText(cell))
	switch {
	case state == verdict.OK && madeUpNote(cell) != "":
		label.Remark = strings.TrimPrefix(madeUpNote(cell), ", ")
	case state == verdict.OK && label.Warnings == "":
		label.Remark = looks[state].counted
		label.IsRoutine = !b.isCheck()
	case cell.Accepted:
		label.Remark = judgement
	case state == verdict.NotRead:
		label.Remark = notReadRemark(cell)
		judgement = looks[state].counted
	case state == verdict.KnownIssue, state == verdict.Unexpected:
		label.Remark = looks[state].counted
	case state == verdict.NotApplicable:
		label.Remark = looks[state].meaning
	}
	label.Spoken = strings.Join(lo.Compact([]string{label.Outcome, judgement, label.Warnings}), ", ")
	return label
}

func notReadRemark(cell *matrix.Cell) string {
	if unreadTriggers(cell) > 0 {
		return triggerNotRead
	}
	return loadWithoutCount
}

// subject needs the positions of the subject's cells.
func (b pageBuilder) subject(name string) pageSubject {
	description := b.Scenarios[name]
	start, flags := b.scenarioPart(b.byName[name][0])
	subject := pageSubject{
		Name:         plaintext.Line(name),
		Title:        plaintext.Line(description.Title),
		Sentence:     plaintext.Line(b.sentence(name)),
		Class:        plaintext.Line(string(description.Class)),
		CommandStart: plaintext.Block(start),
		ScenarioFlag: plaintext.Line(flags),
		Details:      b.store(b.about(name)),
		CaveatRank:   caveatRank(b.byName[name]) - caveatRank(nil),
	}
	for _, trigger := range description.Signs.Triggers {
		subject.Triggers = append(subject.Triggers, plaintext.Line(trigger))
	}
	for _, object := range bySubject(b.byName[name]) {
		if details := b.scalingOf(object).details(); len(details) > 0 {
			ofCell := lo.Associate(object, func(cell *matrix.Cell) (int, []int) {
				return b.positions[cell], b.store(b.scalingOf([]*matrix.Cell{cell}).details())
			})
			subject.Scaling = append(subject.Scaling, pageScaling{b.store(details), b.chart(object), ofCell})
		}
	}
	return subject
}

func (x *index) pageGrid() *pageData {
	data := &pageData{Noun: x.noun()}
	for _, state := range legendOrder {
		data.States = append(data.States, pageState{state, looks[state].symbol, looks[state].meaning, state.Rank(), state.NeedsAttention()})
	}
	for _, s := range statusOrder {
		data.Statuses = append(data.Statuses, pageStatus{s, statusLooks[s].symbol, statusLooks[s].meaning, s.isRunning()})
	}
	for _, keda := range x.columns.versions {
		release := pageRelease{Version: plaintext.Line(string(keda))}
		if window, recorded := x.Windows[keda]; recorded {
			release.Window = windowText(&window)
		}
		data.Releases = append(data.Releases, release)
	}
	for _, minor := range x.rows.versions {
		var row []pageSquare
		for _, keda := range x.columns.versions {
			row = append(row, x.pageSquare(square{minor, keda}))
		}
		data.Minors = append(data.Minors, string(minor))
		data.Squares = append(data.Squares, row)
	}
	return data
}

func (x *index) pageSquare(at square) pageSquare {
	cells := x.bySquare[at]
	// A check's object that did not run has a reason of its own, so it stays in the list.
	nothingRan := len(cells) > 0 && !x.isCheck() && lo.EveryBy(cells, func(cell *matrix.Cell) bool { return cell.Outcome == matrix.NotRun })
	return pageSquare{
		Status:     x.status(at),
		Marks:      x.marks(at),
		Documented: x.isDocumented(at),
		IsBlocked:  x.isIncompatible(at) || nothingRan,
	}
}
