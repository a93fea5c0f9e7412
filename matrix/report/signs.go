package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// loopLine is what the operator logs at each write. Its group is the HPA, if the line names it.
	loopLine    = "Updated HPA according to ScaledObject"
	loopPattern = `updated hpa according to scaledobject(?:.{0,800}?("hpa\.namespace": ?"[^"]*", ?"hpa\.name": ?"[^"]*"))?`
	// loopWrites is more writes of one HPA than a few edits explain.
	loopWrites = 5
	// commonPanic starts the panics whose first line says nothing about their cause.
	commonPanic = "panic: runtime error: "
)

// sign is a pattern, and the known problems that show it. The page and explain search the same list.
type sign struct {
	Pattern pattern `json:"pattern"`
	// IsSymptom is set for a piece of a message, which adds nothing once the whole has matched.
	IsSymptom bool `json:"isSymptom,omitempty"`
	// Repeats, if set, is how often one object must give a line that is harmless by itself.
	Repeats int   `json:"repeats,omitempty"`
	Hits    []hit `json:"hits"`
}

// hit is a known problem as a search shows it.
type hit struct {
	// Name is a scenario's or an object's, or empty for the pairs that cannot run.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Words is what a search by words looks in.
	Words string `json:"words"`
	// NeedsFrame is set for a common panic, which matches only if the text holds Frame too.
	NeedsFrame bool   `json:"needsFrame,omitempty"`
	Frame      string `json:"frame,omitempty"`
	details    []detail
}

// sighting is one message of one scenario or object, and the cells that have it.
type sighting struct {
	name, text, flat string
	warning          matrix.Warning
	cells            []*matrix.Cell
}

// sightings lists the recorded messages that tell of a problem.
func (x *index) sightings() []*sighting {
	var all []*sighting
	seen := map[[3]string]*sighting{}
	for _, cell := range x.cells {
		name := cell.Scenario
		if cell.Outcome == matrix.Incompatible {
			name = ""
		}
		for _, quote := range append([]matrix.Quote{{Text: cell.Message}}, cell.Evidence.Quotes...) {
			if quote.Text == "" || !verdict.IsAnswer(*cell) || quote.Warning == "" && !verdict.IsFailure(cell.Outcome) {
				continue
			}
			key := [3]string{name, quote.Text, string(quote.Warning)}
			if seen[key] == nil {
				text := problemIn(quote.Text)
				seen[key] = &sighting{name: name, text: text, flat: flatten(text), warning: quote.Warning}
				all = append(all, seen[key])
			}
			seen[key].cells = append(seen[key].cells, cell)
		}
	}
	return all
}

// signs are in the order in which they are tried: whole messages, the longest first, and then pieces.
func (x *index) signs() []sign {
	sightings := x.sightings()
	whole, pieces := map[pattern]bool{}, map[pattern][]string{}
	for _, s := range sightings {
		// A panic that is recovered is logged with other words before its own.
		whole[signaturePattern(strings.TrimPrefix(s.text, "panic: "), s.name == "")] = true
	}
	for _, name := range x.names {
		for _, symptom := range signsOf(x.Scenarios[name]).Symptoms {
			pieces[literal(symptom)] = append(pieces[literal(symptom)], name)
		}
	}
	var signs []sign
	for _, p := range longestFirst(whole) {
		signs = append(signs, sign{Pattern: p, Hits: x.hitsOf(p, sightings)})
	}
	for _, p := range longestFirst(pieces) {
		signs = append(signs, sign{Pattern: p, IsSymptom: true, Hits: x.symptomHits(p, pieces[p], sightings)})
	}
	signs = append(signs, sign{Pattern: loopPattern, IsSymptom: true, Repeats: loopWrites, Hits: x.loopHits()})
	return slices.DeleteFunc(signs, func(s sign) bool { return len(s.Hits) == 0 })
}

func longestFirst[T any](patterns map[pattern]T) []pattern {
	sorted := slices.SortedFunc(maps.Keys(patterns), func(a, b pattern) int {
		return cmp.Or(cmp.Compare(b.specificity(), a.specificity()), cmp.Compare(a, b))
	})
	return slices.DeleteFunc(sorted, func(p pattern) bool { return p == "" })
}

// hitsOf gives a hit for each scenario with a message that matches, those that it is about first.
func (x *index) hitsOf(p pattern, sightings []*sighting) []hit {
	var joined []*sighting
	byName, expression := map[string]*sighting{}, p.compile()
	for _, s := range sightings {
		if !expression.MatchString(s.flat) {
			continue
		}
		first := byName[s.name]
		if first == nil {
			first = &sighting{name: s.name, text: s.text, warning: s.warning}
			byName[s.name], joined = first, append(joined, first)
		}
		if len(s.text) < len(first.text) {
			first.text, first.warning = s.text, s.warning
		}
		first.cells = append(first.cells, s.cells...)
	}
	var about, others []hit
	for _, s := range joined {
		if showsSymptom(s.text, x.Scenarios[s.name]) {
			about = append(about, x.hitOf(s))
		} else {
			others = append(others, x.hitOf(s))
		}
	}
	return append(about, others...)
}

// symptomHits also covers a symptom that no cell shows, such as the memory trigger's form of an error.
func (x *index) symptomHits(p pattern, names []string, sightings []*sighting) []hit {
	var hits []hit
	for _, name := range names {
		own := x.hitsOf(p, slices.DeleteFunc(slices.Clone(sightings), func(s *sighting) bool { return s.name != name }))
		if own == nil {
			own = []hit{x.subjectHit(name)}
		}
		hits = append(hits, own...)
	}
	return hits
}

func (x *index) loopHits() []hit {
	var hits []hit
	for _, name := range x.names {
		loops := slices.DeleteFunc(slices.Clone(x.byName[name]), func(cell *matrix.Cell) bool { return cell.Outcome != matrix.Loop })
		if len(loops) > 0 {
			note := detail{Label: "note", Text: "One such line after an edit is normal. It is a loop if it keeps coming for an object that nobody changes."}
			hits = append(hits, x.hitOf(&sighting{name: name, text: loopLine, cells: loops}, note))
		}
	}
	return hits
}

func (x *index) hitOf(s *sighting, notes ...detail) hit {
	cell := s.cells[len(s.cells)-1]
	description := x.Scenarios[cmp.Or(cell.Resembles, s.name)]
	h := hit{Name: s.name, Title: x.Scenarios[s.name].Title, Words: flatten(s.text)}
	advice := describe(explain.Advice{Problem: description.Problem()})
	switch {
	case s.name == "":
		h.Title = "KEDA cannot run on this Kubernetes at all"
		advice = withText(detail{Label: "cause", Text: cell.Cause}, detail{Label: "what to do", Text: x.wayOut(s.cells)})
	case s.warning != "":
		notes = append(notes, detail{Label: "warning", Text: explainWarning(s.warning)})
		// A scenario's cause is not that of a warning which came by the way.
		if !showsSymptom(s.text, description) {
			advice = nil
		}
	case strings.Contains(s.text, commonPanic):
		h.NeedsFrame, h.Frame = strings.HasPrefix(s.text, commonPanic), flatten(signsOf(description).Frame)
		note := "Many faults panic with these words."
		if h.Frame != "" {
			note += " It is this one only if the stack has " + signsOf(description).Frame + "."
		}
		notes = append(notes, detail{Label: "note", Text: note})
	}
	h.details = slices.Concat([]detail{{"message", s.text, words}, {Label: "printed on", Text: x.seenOn(s.cells)}}, notes, advice)
	return h
}

// subjectHit is a scenario or an object as a whole.
func (x *index) subjectHit(name string) hit {
	description := x.Scenarios[name]
	details := append([]detail{{Label: "result", Text: x.sentence(name)}}, describe(explain.Advice{Problem: description.Problem()})...)
	texts := slices.Concat([]string{name, description.Title}, signsOf(description).Triggers, distinct(x.byName[name], headline))
	for _, d := range details {
		texts = append(texts, d.Text)
	}
	return hit{Name: name, Title: description.Title, Words: flatten(strings.Join(texts, " ")), details: details}
}

func (x *index) subjectHits() []hit {
	var hits []hit
	for _, name := range x.names {
		hits = append(hits, x.subjectHit(name))
	}
	return hits
}

func explainWarning(warning matrix.Warning) string {
	meaning := map[matrix.Warning]string{
		matrix.IgnoredValidation: ": the webhook logs this, and admits the object all the same",
		matrix.RedundantUpdate:   ": the writes change nothing, and do not start a loop",
		matrix.DroppedField:      ": the field is accepted, and has no effect",
		matrix.SecondHPA:         ": two HPAs set the replicas of one target",
	}
	return string(warning) + meaning[warning]
}

// seenOn names the versions of some cells, and no others but those that cannot run.
func (x *index) seenOn(cells []*matrix.Cell) string {
	const seen matrix.Outcome = "seen"
	known, pairs := answers{}, 0
	for at := range x.bySquare {
		if cells[0].Outcome != matrix.Incompatible && x.isIncompatible(at) {
			known[at] = matrix.Incompatible
		}
	}
	var releases []matrix.Version
	for _, cell := range cells {
		if at := x.slotOf(cell).square; known[at] != seen {
			known[at], pairs, releases = seen, pairs+1, append(releases, at.keda)
		}
	}
	text := strings.TrimPrefix(x.where(known, seen, pairs), "on ")
	if len(x.cover(known, seen)) > maxBlocks {
		text += ", with KEDA " + joinWithAnd(x.columns.ranges(releases))
	}
	return text
}

// wayOut names the releases that were seen to run on the Kubernetes versions of incompatible cells.
func (x *index) wayOut(cells []*matrix.Cell) string {
	var minors []matrix.Version
	for _, cell := range cells {
		minors = append(minors, x.slotOf(cell).minor)
	}
	minors = newAxis(minors).versions
	running := slices.DeleteFunc(slices.Clone(x.columns.versions), func(keda matrix.Version) bool {
		return slices.ContainsFunc(minors, func(minor matrix.Version) bool { return !x.status(square{minor, keda}).isRunning() })
	})
	if len(running) == 0 {
		return ""
	}
	return fmt.Sprintf("Move to a KEDA that runs on Kubernetes %s: %s. The grid shows which of them document your version.",
		joinWithAnd(x.rows.ranges(minors)), joinWithAnd(x.columns.ranges(running)))
}
