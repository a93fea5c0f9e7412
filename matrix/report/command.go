package report

import (
	"fmt"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/keda-compat/keda-compat/matrix"
)

var notInName = regexp.MustCompile(`[^a-z0-9-]`)

// command is the shell command that reproduces a cell, cut around the scenario's name so that
// the page can store the rest once for each pair.
type command struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// commandFor has placeholders for a checkout and for the files of a check, which results do not record.
func (x *index) commandFor(cell *matrix.Cell) command {
	pair := shellescape.QuoteCommand([]string{"--k8s", string(cell.Kubernetes), "--keda", kedaArgument(cell.KEDA)})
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

func kedaArgument(keda matrix.Version) string {
	if commit := keda.Commit(); commit != "" {
		return "path/to/keda-at-" + commit
	}
	return string(keda)
}

// scenarioPart is what a scenario adds to a command: its flags and, unless it is built in, a start
// that writes its file. Each line is quoted by itself, so indenting the command does not change it.
func (x *index) scenarioPart(cell *matrix.Cell) (start, flags string) {
	if x.isChecked(cell) {
		return "", ""
	}
	flags = " --scenario " + shellescape.Quote(cell.Scenario)
	text := x.Scenarios[cell.Scenario].YAML
	if text == "" {
		return "", flags
	}
	// Results can come from anyone, so the name must not lead out of the directory.
	name := notInName.ReplaceAllString(cell.Scenario, "-")
	dir := "scenario-" + name
	start = "mkdir -p " + dir + " && printf '%s\\n' \\\n"
	for line := range strings.Lines(text) {
		start += "  " + shellescape.Quote(strings.TrimSuffix(line, "\n")) + " \\\n"
	}
	return start + "  >" + dir + "/" + name + ".yaml &&\n", " --scenarios " + dir + flags
}

// reproduce names the directory of a scenario that is not built in, whose YAML stands elsewhere on the page.
func (x *index) reproduce(cell *matrix.Cell) detail {
	c := x.commandFor(cell)
	_, flags := x.scenarioPart(cell)
	return detail{"reproduce", c.Before + flags + c.After, code}
}

// script is a command that first writes the scenario's file, unless that is built in. It must not be indented.
func (x *index) script(cell *matrix.Cell) string {
	command := x.reproduce(cell).Text
	text := x.Scenarios[cell.Scenario].YAML
	if text == "" {
		return command
	}
	end := "END"
	for strings.Contains(text, end) {
		end += "_"
	}
	name := notInName.ReplaceAllString(cell.Scenario, "-")
	return fmt.Sprintf("mkdir -p scenario-%s && cat >scenario-%[1]s/%[1]s.yaml <<'%s'\n%s\n%[2]s\n%[4]s", name, end, strings.TrimRight(text, "\n"), command)
}
