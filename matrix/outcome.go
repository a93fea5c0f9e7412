package matrix

// Outcome is what a scenario did on a pair. docs/outcomes.md defines each.
type Outcome string

// The findings, in order of precedence, and then the three outcomes that are not findings.
const (
	Incompatible Outcome = "incompatible"
	Crash        Outcome = "crash"
	Rejected     Outcome = "rejected"
	Error        Outcome = "error"
	Loop         Outcome = "loop"
	Wrong        Outcome = "wrong"
	Deleted      Outcome = "deleted"
	NoHPA        Outcome = "no-hpa"
	Created      Outcome = "created"

	Inconclusive Outcome = "inconclusive"
	Flaky        Outcome = "flaky"
	NotRun       Outcome = "not-run"
)

// Findings lists the outcomes that say something about KEDA, in order of precedence.
func Findings() []Outcome {
	return []Outcome{Incompatible, Crash, Rejected, Error, Loop, Wrong, Deleted, NoHPA, Created}
}

// Verdict compares an outcome with what was expected.
type Verdict string

// A not-run cell is VerdictOK if its scenario excludes the pair, and VerdictInconclusive otherwise.
const (
	VerdictOK           Verdict = "ok"
	VerdictKnownIssue   Verdict = "known-issue"
	VerdictUnexpected   Verdict = "unexpected"
	VerdictInconclusive Verdict = "inconclusive"
)

// Warning is something worth knowing that does not change the outcome.
type Warning string

// docs/outcomes.md defines each warning.
const (
	RedundantUpdate    Warning = "redundant-update"
	DroppedField       Warning = "dropped-field"
	IgnoredValidation  Warning = "ignored-validation"
	BackendUnreachable Warning = "backend-unreachable"
	SecondHPA          Warning = "second-hpa"
	NeverScalesUp      Warning = "never-scales-up"
	NeverScalesDown    Warning = "never-scales-down"
	FallsToZero        Warning = "falls-to-zero"
	ScalingDiffers     Warning = "scaling-differs"
	JobsDeleted        Warning = "jobs-deleted"
	ShortHostName      Warning = "short-host-name"
	AdmissionWarning   Warning = "admission-warning"
	UnreadKey          Warning = "unread-key"
	RemovedAPI         Warning = "removed-api"
	CrashWithMadeUp    Warning = "crash-with-made-up-value"
	ScalingChanged     Warning = "scaling-changed"
	SeveralSeries      Warning = "several-series"
	MeanDivided        Warning = "mean-divided"
	ReplicasInGit      Warning = "replicas-in-git"
	CronWindow         Warning = "cron-window"
	EditDeletesJobs    Warning = "edit-deletes-jobs"
)

// Warnings lists every warning.
func Warnings() []Warning {
	return []Warning{
		RedundantUpdate, DroppedField, IgnoredValidation, BackendUnreachable, SecondHPA, CrashWithMadeUp,
		NeverScalesUp, NeverScalesDown, FallsToZero, ScalingDiffers, JobsDeleted, ShortHostName, AdmissionWarning, UnreadKey, RemovedAPI,
		ScalingChanged, SeveralSeries, MeanDivided, ReplicasInGit, CronWindow, EditDeletesJobs,
	}
}
