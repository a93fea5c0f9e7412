package engine

import (
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/engine/followup"
	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
	"github.com/keda-compat/keda-compat/e2e/internal/judge"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/verdict"
	"github.com/keda-compat/keda-compat/matrix"
)

// interrupted is the message of a cell that a signal kept from running.
const interrupted = "the run was interrupted"

// subject is a scenario to play on each pair, with what is expected of its cells.
type subject struct {
	followup.Object
	// minor, if set, is the only Kubernetes that it is for. Others have a subject of the same name.
	minor matrix.Version
	// ownKEDA is the user's, whose settings it is played with. It is nil if the input holds none.
	ownKEDA *installation.KEDA
	// supplied says what was made up because the input lacks it.
	supplied        []string
	hasMadeUpTarget bool
	// secretHosts holds the names of its servers that are disguises.
	secretHosts []string
	// hasRealSecrets is set if the steps hold secrets that are not disguised.
	hasRealSecrets bool
	advice         []advice.Advice
	tests          []matrix.Test
	// timed is the load of the timeline that its cells show, if any. noTimeline says why it has none, if one was asked for.
	timed      *trace.LoadAt
	noTimeline string
	// isBase is set for an object as --base has it. Its cells go into those of its counterpart.
	isBase bool
	// unplayed is set for one that no cluster gets, and is the message of its cells.
	unplayed string
	// expect sets the verdict. It never changes the outcome.
	expect func(cell *matrix.Cell)
}

func (s *subject) isFor(kubernetes matrix.Version) bool {
	return s.minor == "" || s.minor == kubernetes.Minor()
}

// blankCell has what is known of a cell before its scenario is played.
func (e *Engine) blankCell(s *subject, pair matrix.Pair) matrix.Cell {
	return matrix.Cell{
		Scenario:    s.Name,
		Kubernetes:  e.backend.Patch(pair),
		KEDA:        pair.KEDA.Version,
		Backend:     e.backend.Name,
		Source:      e.backend.Source,
		Warnings:    []matrix.Warning{},
		Settings:    recordedSettings(e.settingsFor(s, pair), pair),
		Supplied:    slices.Clone(s.supplied),
		Fingerprint: e.fingerprint(s, pair),
	}
}

// notRun is the cell of a scenario that did not reach a cluster.
func (e *Engine) notRun(s *subject, pair matrix.Pair, why string) matrix.Cell {
	cell := e.blankCell(s, pair)
	cell.Outcome = matrix.NotRun
	cell.Message = why
	cell.Time = time.Now().UTC().Truncate(time.Second)
	s.expect(&cell)
	return cell
}

// otherArchitecture is the cell of a scenario that is about another processor than this machine's.
func (e *Engine) otherArchitecture(s *subject, pair matrix.Pair) matrix.Cell {
	cell := e.notRun(s, pair, "the scenario requires the architecture "+s.Requires.Architecture)
	cell.Reason = string(verdict.NeedsArchitecture)
	s.expect(&cell)
	return cell
}

// cellOf judges a trace, which is nil if the run was interrupted.
func (e *Engine) cellOf(s *subject, pair matrix.Pair, setup testbed.Setup, seen *trace.Trace) matrix.Cell {
	if seen == nil {
		return e.notRun(s, pair, interrupted)
	}
	cell := e.blankCell(s, pair)
	cell.Logs = setup.Logs
	cell.Components = setup.Components
	cell.Bumps = setup.Bumps
	cell.Time = seen.Start.UTC().Truncate(time.Second)
	cell.Seconds = math.Round(seen.Events[len(seen.Events)-1].Seconds*100) / 100

	// A secret can be a common word, so the outcome and the problem are found before any is hidden.
	judged := judge.Judge(seen)
	cell.Outcome = judged.Outcome
	cell.Reason = string(judged.Reason)
	cell.Message = judged.Message()
	cell.Evidence = judged.Evidence
	cell.Problem, cell.Resembles = explain.Resemblance(e.builtIns, s.Scenario.Scenario, cell)

	hideSecrets(&judged, func(text string) string { return e.redactor.String(s.nameSecretHosts(text)) })
	cell.Message = judged.Message()
	cell.Signature = judged.Signature()
	cell.Warnings = judged.Warnings
	cell.Evidence = judged.Evidence
	cell.Triggers = judged.Triggers
	cell.Scaling = judged.Scaling
	cell.MissingLoads = judged.MissingLoads
	cell.Supplied = append(cell.Supplied, judged.Supplied...)
	if s.hasMadeUpTarget {
		cell.MadeUp = append(cell.MadeUp, matrix.MadeUpTarget)
	}
	if judged.RestsOnMadeUp {
		cell.MadeUp = append(cell.MadeUp, s.MadeUp.Kinds...)
	}
	if e.network != cluster.IsolatedIfPossible {
		s.completeChecked(&cell, judged, e.redactor.String)
	} else if judged.Reason == verdict.UnexplainedCrash {
		giveBothOutcomes(&cell, seen)
	}
	s.expect(&cell)
	return cell
}

// giveBothOutcomes makes a scenario's cell flaky if KEDA crashed once, and the scenario also has a
// finding from a try without that crash. Neither outcome alone would be the whole truth.
func giveBothOutcomes(cell *matrix.Cell, seen *trace.Trace) {
	calm := *seen
	calm.Events = lo.Reject(seen.Events, func(event trace.Event, _ int) bool { return event.Crash != nil })
	if other := judge.Judge(&calm).Outcome; verdict.IsFinding(other) {
		cell.Outcome = matrix.Flaky
		cell.Evidence.Repeats = []matrix.Outcome{matrix.Crash, other}
	}
}

// secretHost stands where a server's name comes from a secret, in place of the random letters of its disguise.
const secretHost = "HOST-FROM-A-SECRET"

// nameSecretHosts replaces a name only where it is a host, since a short one may be a word too.
func (s *subject) nameSecretHosts(text string) string {
	for _, host := range s.secretHosts {
		name := regexp.QuoteMeta(host)
		asHost := regexp.MustCompile(`(?i)(lookup |@|//)` + name + `\b|(^|[^\w.-])` + name + `(:\d)`)
		text = asHost.ReplaceAllString(text, "${1}${2}"+secretHost+"${3}")
	}
	return text
}

// hideSecrets rewrites each text that can hold the cluster's words. Our own explanation holds none.
func hideSecrets(judged *judge.Judgement, hide func(string) string) {
	judged.Quote = hide(judged.Quote)
	judged.Supplied = lo.Map(judged.Supplied, func(supplied string, _ int) string { return hide(supplied) })
	for i, trigger := range judged.Triggers {
		judged.Triggers[i].Request = hide(trigger.Request)
		judged.Triggers[i].Server = hide(trigger.Server)
		judged.Triggers[i].Why = hide(trigger.Why)
	}
	for i, missing := range judged.MissingLoads {
		judged.MissingLoads[i].Why = hide(missing.Why)
	}
	judged.NoTimeline = hide(judged.NoTimeline)
	evidence := &judged.Evidence
	evidence.HPA = trace.RewriteJSON(evidence.HPA, hide)
	for i, quote := range evidence.Quotes {
		evidence.Quotes[i].Text = hide(quote.Text)
	}
	for i, difference := range evidence.Differences {
		evidence.Differences[i].Sent = hide(difference.Sent)
		evidence.Differences[i].Stored = hide(difference.Stored)
	}
}
