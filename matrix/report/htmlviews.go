package report

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// pageProblem is a known issue, with all that tells whom it concerns.
type pageProblem struct {
	Name     string           `json:"name"`
	Title    string           `json:"title"`
	Triggers []string         `json:"triggers,omitempty"`
	Features []matrix.Feature `json:"features,omitempty"`
	// IsTrap is set if only a wrong manifest meets it.
	IsTrap  bool  `json:"isTrap,omitempty"`
	Details []int `json:"details"`
	// Cells holds positions in pageData.Cells.
	Cells []int `json:"cells"`
}

func (b pageBuilder) pageProblems() []pageProblem {
	if b.isCheck() {
		return nil
	}
	return lo.Map(b.problems(), func(p problem, _ int) pageProblem {
		return pageProblem{
			Name:     plaintext.Line(p.name),
			Title:    plaintext.Line(cmp.Or(p.Title, p.name)),
			Triggers: lo.Map(p.Triggers, func(trigger string, _ int) string { return plaintext.Line(trigger) }),
			Features: lo.Map(b.features(p), func(feature matrix.Feature, _ int) matrix.Feature {
				return matrix.Feature(plaintext.Line(string(feature)))
			}),
			IsTrap:  b.needsWrongManifest(p),
			Details: b.store(b.describe(explain.Advice{Problem: p.Problem})),
			Cells:   lo.Map(p.cells, func(cell *matrix.Cell, _ int) int { return b.positions[cell] }),
		}
	})
}

type pageRehearsal struct {
	Steps    []pageStep    `json:"steps"`
	Sections []pageSection `json:"sections"`
}

type pageStep struct {
	Name    string `json:"name"`
	Minor   string `json:"k8s"`
	Release string `json:"keda"`
	Summary string `json:"summary"`
}

type pageSection struct {
	Heading        string      `json:"heading"`
	NeedsAttention bool        `json:"needsAttention,omitempty"`
	Entries        []pageEntry `json:"entries"`
}

// pageEntry is one thing that is said of an object.
type pageEntry struct {
	// Subject is a position in pageData.Subjects, and Step one in pageRehearsal.Steps.
	Subject  int           `json:"subject"`
	Step     *int          `json:"step,omitempty"`
	State    verdict.State `json:"state,omitempty"`
	Headline string        `json:"headline,omitempty"`
	Details  []int         `json:"details"`
}

func (b pageBuilder) pageRehearsal() *pageRehearsal {
	if b.Rehearsal == nil {
		return nil
	}
	page := &pageRehearsal{Steps: []pageStep{}, Sections: []pageSection{}}
	for _, step := range b.Rehearsal.Steps {
		page.Steps = append(page.Steps, pageStep{plaintext.Line(step.Name), plaintext.Line(string(step.Kubernetes.Minor())), plaintext.Line(string(step.KEDA)), plaintext.Line(step.Summary)})
	}
	for _, section := range b.Rehearsal.Sections {
		entries := lo.FilterMap(section.Entries, func(e matrix.RehearsalEntry, _ int) (pageEntry, bool) {
			subject := slices.Index(b.names, e.Object)
			return pageEntry{Subject: subject, Step: e.Step, Headline: plaintext.Line(rehearsalHeadline(e)), Details: b.store(rehearsalDetails(e))}, subject >= 0
		})
		page.Sections = append(page.Sections, pageSection{plaintext.Line(section.Heading), section.NeedsAttention, entries})
	}
	return page
}

type pageChanges struct {
	Heading string      `json:"heading"`
	Entries []pageEntry `json:"entries"`
}

func (b pageBuilder) pageChanges() *pageChanges {
	if b.Base == nil {
		return nil
	}
	entries := lo.Map(b.changedObjects(), func(c changedObject, _ int) pageEntry {
		news := lo.Map(c.news, func(text string, _ int) detail { return detail{Text: text} })
		return pageEntry{Subject: slices.Index(b.names, c.cells[0].Scenario), State: lo.Ternary(c.state.NeedsAttention(), c.state, flagged), Details: b.store(news)}
	})
	return &pageChanges{plaintext.Line("What changes from " + b.Base.Name), entries}
}
