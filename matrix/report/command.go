package report

import (
	"al.essio.dev/pkg/shellescape"

	"github.com/keda-compat/keda-compat/matrix"
)

// command is the shell command that reproduces a cell, cut around the scenario's name so that
// the page can store the rest once for each pair.
type command struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// Results record neither where a checkout was nor all the files of a check: those are placeholders.
func (x *index) commandFor(cell *matrix.Cell) command {
	keda := string(cell.KEDA)
	if commit := revision(cell.KEDA); commit != "" {
		keda = "path/to/keda-at-" + commit
	}
	pair := shellescape.QuoteCommand([]string{"--k8s", string(cell.Kubernetes), "--keda", keda})
	c := command{Before: "keda-compat run " + pair}
	if x.isChecked(cell) {
		c.Before = "keda-compat check path/to/manifests " + pair
	}
	if cell.Backend != "" {
		c.After += " --backend " + shellescape.Quote(cell.Backend)
	}
	if cell.Source != "" {
		c.After += " --source " + shellescape.Quote(cell.Source)
	}
	settings := cell.Settings.String()
	if settings != "" {
		c.After += " " + settings
	}
	return c
}

func (x *index) scenarioFlag(cell *matrix.Cell) string {
	if x.isChecked(cell) {
		return ""
	}
	return " --scenario " + shellescape.Quote(cell.Scenario)
}

// isChecked also knows a check's cell that was merged into a run of scenarios.
func (x *index) isChecked(cell *matrix.Cell) bool { return x.isCheck() || cell.Origin != "" }

func (x *index) reproduce(cell *matrix.Cell) detail {
	c := x.commandFor(cell)
	return detail{"reproduce", c.Before + x.scenarioFlag(cell) + c.After, code}
}
