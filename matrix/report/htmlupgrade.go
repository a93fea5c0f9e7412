package report

import (
	"fmt"
	"slices"

	"github.com/keda-compat/keda-compat/internal/route"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

// pageUpgrades lets the page show any upgrade by looking it up. Only the route, of which there are
// too many to list, is worked out there.
type pageUpgrades struct {
	Groups []pageGroup `json:"groups"`
	// Minors and Releases are those of the results and of the matrix, and Stops has a row for each minor.
	Minors   []pageVersion `json:"minors"`
	Releases []pageVersion `json:"releases"`
	Stops    [][]pageStop  `json:"stops"`
	Subjects []pageEffects `json:"subjects"`
	// Fields compares each release of the results with each that is not older.
	Fields  [][]pageFields `json:"fields"`
	NoRoute string         `json:"noRoute"`
}

type pageGroup struct {
	Name    group  `json:"name"`
	Heading string `json:"heading"`
	State   state  `json:"state"`
}

type pageVersion struct {
	Version matrix.Version `json:"version"`
	// Argument is the version on a command line.
	Argument string `json:"argument"`
	// IsListed is set if a route may go by it.
	IsListed bool `json:"isListed,omitempty"`
}

// pageStop has the position of its line in the details, and what it adds to a route.
type pageStop [2]int

type pageEffects struct {
	Subject int `json:"subject"`
	// Answers has a position in Effects for each square of the grid, row by row.
	Answers []int          `json:"answers"`
	Effects [][]pageEffect `json:"effects"`
}

type pageEffect struct {
	Group   group  `json:"group"`
	Change  string `json:"change,omitempty"`
	IsFix   bool   `json:"isFix,omitempty"`
	Details []int  `json:"details,omitempty"`
}

type pageFields struct {
	Details []int `json:"details"`
}

func (p planner) pageUpgrades(store func(...[]detail) []int) pageUpgrades {
	data := pageUpgrades{NoRoute: noRoute}
	for _, g := range groups() {
		data.Groups = append(data.Groups, pageGroup{g, g.heading(), g.state()})
	}
	var minors, releases []matrix.Version
	for _, kubernetes := range p.versions.Kubernetes {
		minors = append(minors, kubernetes.Minor)
	}
	for _, keda := range p.versions.KEDA {
		releases = append(releases, keda.Version)
	}
	data.Minors, data.Releases = pageVersions(minors, p.rows), pageVersions(releases, p.columns)
	for _, minor := range data.Minors {
		var row []pageStop
		for _, release := range data.Releases {
			at := square{minor.Version, release.Version}
			s := p.stopAt(at)
			row = append(row, pageStop{store([]detail{{Text: s.Status.symbol() + " " + s.facts()}})[0], route.Cost(p.versions, p.pairAt(at))})
		}
		data.Stops = append(data.Stops, row)
	}
	for _, subject := range bySubject(p.cells) {
		data.Subjects = append(data.Subjects, p.pageEffects(subject, store))
	}
	for i, from := range p.columns.versions {
		var row []pageFields
		for _, to := range p.columns.versions[i:] {
			changes, note := p.fieldsBetween(from, to)
			row = append(row, pageFields{store([]detail{{Text: note}}, plan{Fields: changes}.fieldDetails())})
		}
		data.Fields = append(data.Fields, row)
	}
	return data
}

func pageVersions(listed []matrix.Version, recorded axis) []pageVersion {
	var versions []pageVersion
	for _, version := range newAxis(slices.Concat(listed, recorded.versions)).versions {
		versions = append(versions, pageVersion{version, plaintext.Line(kedaArgument(version)), slices.Contains(listed, version)})
	}
	return versions
}

// pageEffects compares each two answers that differ in anything that an effect shows.
func (p planner) pageEffects(subject []*matrix.Cell, store func(...[]detail) []int) pageEffects {
	name := subject[0].Scenario
	position, _ := slices.BinarySearch(p.names, name)
	data, keys := pageEffects{Subject: position}, newPool[string]()
	var kinds []answer
	for _, at := range p.squares() {
		a := p.answerAt(subject, at)
		key := a.text
		if cell := a.cell; cell != nil {
			key = fmt.Sprint(a.text, a.isProblem(), a.hasWrongReplicas(), complaint(cell), cell.Cause, cell.Resembles, cell.Scaling, cell.Triggers)
		}
		data.Answers = append(data.Answers, keys.add(key))
		if len(keys.values) > len(kinds) {
			kinds = append(kinds, a)
		}
	}
	for _, before := range kinds {
		var row []pageEffect
		for _, after := range kinds {
			e := p.effectOf(name, before, after)
			row = append(row, pageEffect{e.Group, plaintext.Line(e.change()), e.IsFix, store(e.details)})
		}
		data.Effects = append(data.Effects, row)
	}
	return data
}
