package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Timestamp  string          `xml:"timestamp,attr,omitempty"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, x *index) error {
	document := junitSuites{Name: "keda-compat"}
	differences := x.differencesByCell()
	for _, r := range x.runs {
		first := r.cells[0]
		suite := junitSuite{Name: plaintext.Line(r.String()), Properties: []junitProperty{
			{"kubernetes", plaintext.Line(string(r.kubernetes))}, {"keda", plaintext.Line(string(r.keda))},
			{"backend", plaintext.Line(r.backend)}, {"source", plaintext.Line(first.Source)},
		}}
		if !first.Time.IsZero() {
			suite.Timestamp = first.Time.UTC().Format("2006-01-02T15:04:05")
		}
		for _, cell := range slices.Concat(r.cells, x.missing(r)) {
			test := x.junitCase(cell, differences[cell])
			suite.Cases = append(suite.Cases, test)
			suite.count(test)
			document.count(test)
		}
		document.Suites = append(document.Suites, suite)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

// differencesByCell gives each cell the differences of its object, since a test is read on its own.
func (x *index) differencesByCell() map[*matrix.Cell][]detail {
	differences := map[*matrix.Cell][]detail{}
	for _, object := range bySubject(x.cells) {
		scales := x.scalingOf(object)
		for _, cell := range object {
			differences[cell] = scales.differences
		}
	}
	return differences
}

// A test fails, or is in error, exactly when its cell sets the exit status to 1, or to 3.
func (x *index) junitCase(cell *matrix.Cell, differences []detail) junitCase {
	var text strings.Builder
	for _, d := range slices.Concat(
		withText(detail{Label: "outcome", Text: headline(cell)}, detail{Label: "verdict", Text: verdictText(cell)}, detail{Label: "origin", Text: cell.Origin}),
		ownScaling(cell), differences, x.details(cell), supplied(cell), logs(cell), []detail{x.reproduce(cell)},
	) {
		text.WriteString(plaintext.Block(d.Label + ": " + d.Text + "\n"))
	}
	problem := &junitProblem{plaintext.Line(strings.TrimSuffix(headline(cell)+": "+cell.Message, ": ")), text.String()}
	test := junitCase{Name: plaintext.Line(cell.Scenario), Class: plaintext.Line(setupOf(cell).String()), Time: fmt.Sprintf("%.3f", cell.Seconds)}
	switch {
	case cell.Verdict == matrix.VerdictUnexpected:
		test.Failure = problem
	case cell.Verdict == matrix.VerdictInconclusive:
		test.Error = problem
	case !slices.Contains(matrix.Findings(), cell.Outcome):
		test.Skipped = problem
	case stateOf(cell) == notRead:
		// A pass would look like an object that scaled.
		problem.Message = plaintext.Line(notRead.symbol() + " not read: " + strings.Join(scalingtext.NotRead(cell), "; "))
		test.Skipped = problem
	default:
		test.Output = problem.Text
	}
	return test
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}
