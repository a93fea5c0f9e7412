package verdict

import (
	"slices"

	"github.com/keda-compat/keda-compat/matrix"
)

// Question is one of the three that a rehearsal asks of an object after each step of an upgrade.
type Question int

// Does it keep working as it is stored, can it be applied again, and can it be created afresh?
const (
	Stored Question = iota
	Reapplied
	Created
)

// Answers holds a cell for each Question.
type Answers [3]matrix.Cell

// Upgrade is one object's answers at each step. Step 0 is the pair that the upgrade starts from.
type Upgrade []Answers

// UpgradeProblem is one thing that is wrong with an object over a run of steps.
type UpgradeProblem struct {
	Question Question
	// From is the step at which it appears. Until is the step that ends it, or 0 if none does.
	From, Until int
	// IgnoredKey is set if KEDA's error ends only because it stops reading this key of a trigger.
	// IgnoredAt is the first step that shows that. The problem then has no end.
	IgnoredKey string
	IgnoredAt  int
	// DeletesJobs is set for what the step itself does, which leaves no fault behind.
	DeletesJobs bool
}

// IsBrought reports whether the upgrade brings the problem. One that exists at the start fails nothing.
func (p UpgradeProblem) IsBrought() bool { return p.From > 0 }

// Problems lists each problem once, by its first step and the first question that shows it.
func (u Upgrade) Problems() []UpgradeProblem {
	var found []UpgradeProblem
	for question := range Question(len(Answers{})) {
		for step := range u {
			if u.problemStarts(step, question) {
				found = append(found, u.followProblem(step, question))
			}
		}
	}
	for step, answers := range u {
		if slices.Contains(answers[Stored].Warnings, matrix.JobsDeleted) {
			found = append(found, UpgradeProblem{Question: Stored, From: step, DeletesJobs: true})
		}
	}
	return found
}

// LastAnswer returns a question's latest answer before a step.
func (u Upgrade) LastAnswer(step int, question Question) (cell matrix.Cell, found bool) {
	for _, answers := range slices.Backward(u[:step]) {
		if IsAnswer(answers[question]) {
			return answers[question], true
		}
	}
	return matrix.Cell{}, false
}

func (u Upgrade) problemStarts(step int, question Question) bool {
	cell := u[step][question]
	starts := HasProblem(cell, "")
	if before, found := u.LastAnswer(step, question); found {
		starts = Compare(before, cell, "").Effect == Breaks
	}
	// The three questions take different ways through KEDA, which wraps one fault in other words on each.
	showsItToo := func(earlier matrix.Cell) bool { return sameCause(earlier, cell) }
	return starts && !slices.ContainsFunc(u[step][:question], showsItToo)
}

// followProblem finds the step that ends a problem: the first at which no question shows it.
func (u Upgrade) followProblem(from int, question Question) UpgradeProblem {
	problem := UpgradeProblem{Question: question, From: from}
	latest := u[from][question]
	for step := from + 1; step < len(u) && problem.Until == 0; step++ {
		showing := slices.IndexFunc(u[step][:], func(cell matrix.Cell) bool { return goesOn(latest, cell) })
		if showing >= 0 {
			latest = u[step][showing]
		} else if IsAnswer(u[step][question]) {
			problem.Until = step
		}
	}
	// Only KEDA 2.20 and later say which keys they do not read, so that may show some steps after the end.
	for step := problem.Until; problem.Until > 0 && step < len(u); step++ {
		for _, cell := range u[step] {
			if key := Compare(latest, cell, "").IgnoredKey; key != "" {
				return UpgradeProblem{Question: question, From: from, IgnoredKey: key, IgnoredAt: step}
			}
		}
	}
	return problem
}

// goesOn reports whether a later cell still shows a problem, which may be a pause that took hold.
func goesOn(problem, later matrix.Cell) bool {
	staysPaused := ReasonOf(problem) == Paused && ReasonOf(later) == Paused
	return staysPaused || HasProblem(later, "") && sameCause(problem, later)
}

// OutcomeChanges lists the steps at which the stored object gets another outcome, where that is
// neither a new problem nor the seeming end of one.
func (u Upgrade) OutcomeChanges() []int {
	var steps []int
	problems := u.Problems()
	for step, answers := range u {
		before, found := u.LastAnswer(step, Stored)
		if !found || !IsAnswer(answers[Stored]) || !Compare(before, answers[Stored], "").OtherOutcome {
			continue
		}
		explainsIt := func(p UpgradeProblem) bool {
			return p.Question == Stored && (p.From == step || p.IgnoredKey != "" && p.From < step && step <= p.IgnoredAt)
		}
		if !slices.ContainsFunc(problems, explainsIt) {
			steps = append(steps, step)
		}
	}
	return steps
}

// FirstUnanswered returns the first cell that has no answer, and its step.
func (u Upgrade) FirstUnanswered() (cell matrix.Cell, step int, found bool) {
	for step, answers := range u {
		if i := slices.IndexFunc(answers[:], isUnanswered); i >= 0 {
			return answers[i], step, true
		}
	}
	return matrix.Cell{}, 0, false
}

func isUnanswered(cell matrix.Cell) bool { return !IsAnswer(cell) }

// IsWhollyRead reports whether every trigger was read, and every load counted, at every step.
func (u Upgrade) IsWhollyRead() bool {
	return !slices.ContainsFunc(u, func(answers Answers) bool { return !IsWhollyRead(answers[Created]) })
}

// IsFine reports whether the object was seen to work, and to scale the same, at every step.
func (u Upgrade) IsFine() bool {
	_, _, lacksAnswer := u.FirstUnanswered()
	return !lacksAnswer && u.IsWhollyRead() && u.Problems() == nil && u.OutcomeChanges() == nil && u.ScalingChanges() == nil
}

// Cells returns one cell for each step, as results.json holds them: the worst of the three answers,
// with the warnings of all. Only a problem that the upgrade brings is unexpected.
func (u Upgrade) Cells() []matrix.Cell {
	var cells []matrix.Cell
	problems := u.Problems()
	for step, answers := range u {
		scaling := u.scalingChangeAt(step)
		cell := u.worstAnswer(step, problems, scaling)
		takeScaling(&cell, answers[Created])
		for _, answer := range answers {
			takeWarnings(&cell, answer)
		}
		u.warnOfOtherReplicas(&cell, scaling)
		cells = append(cells, cell)
	}
	return cells
}

func (u Upgrade) worstAnswer(step int, problems []UpgradeProblem, scaling ScalingChange) matrix.Cell {
	answers := u[step]
	withVerdict := func(question Question, verdict matrix.Verdict) matrix.Cell {
		cell := answers[question]
		cell.Verdict = verdict
		return cell
	}
	for _, problem := range problems {
		if problem.IsBrought() && u.showsAt(problem, step) {
			return withVerdict(problem.Question, matrix.VerdictUnexpected)
		}
	}
	if scaling.IsProblem() {
		return withVerdict(Created, matrix.VerdictUnexpected)
	}
	if i := slices.IndexFunc(answers[:], isUnanswered); i >= 0 {
		return withVerdict(Question(i), matrix.VerdictInconclusive)
	}
	if i := slices.IndexFunc(answers[:], IsBroken); i >= 0 {
		return withVerdict(Question(i), matrix.VerdictKnownIssue)
	}
	for _, problem := range problems {
		if problem.IgnoredKey != "" && u.showsAt(problem, step) {
			return withVerdict(problem.Question, matrix.VerdictKnownIssue)
		}
	}
	return withVerdict(Stored, matrix.VerdictOK)
}

func (u Upgrade) showsAt(problem UpgradeProblem, step int) bool {
	if problem.DeletesJobs || step <= problem.From {
		return step == problem.From
	}
	hasEnded := problem.Until > 0 && step >= problem.Until
	return !hasEnded && IsAnswer(u[step][problem.Question])
}

func takeWarnings(cell *matrix.Cell, from matrix.Cell) {
	for _, quote := range from.Evidence.Quotes {
		if quote.Warning != "" && !hasQuote(*cell, quote) {
			addWarning(cell, quote)
		}
	}
}
