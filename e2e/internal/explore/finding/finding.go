package finding

import (
	"fmt"

	"github.com/keda-compat/keda-compat/e2e/internal/explore/vary"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// Kind is a sort of finding. They are in the order of their rank.
type Kind int

// docs/explore.md defines each kind.
const (
	Stops Kind = iota
	Scales
	Refused
	Crashes
	Loops
	History
	Differs
	Fails
)

// String is the first word of a finding's name.
func (k Kind) String() string {
	return [...]string{"stops", "scales", "refused", "crashes", "loops", "history", "differs", "fails"}[k]
}

// None is the index of a pair that does not exist.
const None = -1

// Finding is one thing that is wrong with a case.
type Finding struct {
	Case vary.Case
	Kind Kind
	// Signature stays the same while the case shrinks.
	Signature string
	// Bad is the pair that shows it, and Good one that does not, or None. In a History they are the same.
	Bad, Good int
	// IsRegression is set if Good is older than Bad.
	IsRegression bool

	// context tells findings apart whose signature says too little.
	context string
	// byCause is set if findings with one root cause count as one, whatever else their signatures say.
	byCause bool
	// group, if set, takes the place of the signature in telling findings apart before they are shrunk.
	group string
	// difference is set if the case works on both pairs, and says what an expect step must check.
	difference difference
}

// Group is equal for findings that are taken for one problem before they are shrunk.
func (f Finding) Group() string {
	if f.group != "" {
		return fmt.Sprint(f.Kind, "|", f.group)
	}
	if f.byCause {
		return fmt.Sprint(f.Kind, "|", verdict.RootCause(f.Signature), "|", f.context)
	}
	return fmt.Sprint(f.Kind, "|", f.Signature, "|", f.context)
}

// Identity is equal for shrunk findings that have turned out to be one.
func (f Finding) Identity() string {
	return fmt.Sprint(f.Kind, "|", f.Signature, "|", f.Case.History(), f.Case.Fields())
}

// Rank puts first a sound object that a newer version crashes or loops on, like any that stops working.
func (f Finding) Rank() Kind {
	if f.IsRegression && (f.Kind == Crashes || f.Kind == Loops) {
		return Stops
	}
	return f.Kind
}

// IsLike reports whether another case has the same thing wrong with it.
func (f Finding) IsLike(other Finding) bool {
	return f.Kind == other.Kind && f.Signature == other.Signature
}
