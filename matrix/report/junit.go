package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/internal/verdict"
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
	for _, c := range x.clusters {
		suite := newJUnitSuite(c)
		for _, cell := range slices.Concat(c.cells, x.missingFrom(c)) {
			test := x.junitCase(cell, differences[cell])
			suite.Cases = append(suite.Cases, test)
			suite.count(test)
			document.count(test)
		}
		document.Suites = append(document.Suites, suite)
	}
	if x.failsForTryingNothing() {
		test := junitCase{Name: "something was tried", Class: document.Name, Time: "0.000", Error: &junitProblem{Message: nothingTried}}
		suite := junitSuite{Name: document.Name, Cases: []junitCase{test}}
		suite.count(test)
		document.count(test)
		document.Suites = append(document.Suites, suite)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func newJUnitSuite(c cluster) junitSuite {
	first := c.cells[0]
	suite := junitSuite{Name: plaintext.Line(c.String()), Properties: []junitProperty{
		{"kubernetes", plaintext.Line(string(c.kubernetes))},
		{"keda", plaintext.Line(string(c.keda))},
		{"backend", plaintext.Line(c.backend)},
		{"source", plaintext.Line(first.Source)},
	}}
	if !first.Time.IsZero() {
		suite.Timestamp = first.Time.UTC().Format("2006-01-02T15:04:05")
	}
	return suite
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

// junitCase fails, or is in error, exactly when its cell sets the exit status to 1, or to 3.
func (x *index) junitCase(cell *matrix.Cell, differences []detail) junitCase {
	details := slices.Concat(
		prose("outcome", headline(cell)), prose("verdict", verdictText(cell)), origin(cell),
		ownScaling(cell), differences, x.details(cell), supplied(cell), logs(cell), []detail{x.reproduce(cell)},
	)
	problem := &junitProblem{
		Message: plaintext.Line(strings.TrimSuffix(headline(cell)+": "+cell.Message, ": ")),
		Text:    plaintext.Block(joinDetails(details, "\n") + "\n"),
	}
	test := junitCase{
		Name:  plaintext.Line(cell.Scenario),
		Class: plaintext.Line(setupOf(cell).String()),
		Time:  fmt.Sprintf("%.3f", cell.Seconds),
	}
	switch {
	case cell.Verdict == matrix.VerdictUnexpected:
		test.Failure = problem
	case cell.Verdict == matrix.VerdictInconclusive:
		test.Error = problem
	case !verdict.IsAnswer(*cell):
		test.Skipped = problem
	case stateOf(cell) == verdict.NotRead:
		// A pass would look like an object that scaled.
		problem.Message = plaintext.Line(joinDetails(notRead(cell), "; "))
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
