package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/verdict/signature"
	"github.com/keda-compat/keda-compat/matrix"
)

const maxSignatureLength = 300

var (
	plainWord   = regexp.MustCompile(`[A-Za-z]{2,}`)
	quotedValue = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`")
	digits      = regexp.MustCompile(`\d+`)
)

// Signature is a problem's reason and words, with the names, numbers and addresses taken out.
func Signature(reason Reason, words string) string {
	words = signature.Of(words)
	// The end of a chain of errors tells the most, so a long one loses its start.
	if letters := []rune(words); len(letters) > maxSignatureLength {
		words = string(letters[len(letters)-maxSignatureLength:])
	}
	return strings.TrimSuffix(string(reason)+": "+strings.TrimSpace(words), ": ")
}

// RootCause cuts a signature down to its reason and its innermost error. That is equal for one
// fault on two releases, which often wrap it in other words.
func RootCause(signature string) string {
	reason, words, _ := strings.Cut(signature, ": ")
	return reason + ": " + lastClause(words)
}

// lastClause returns the last part of a chain of errors that is more than a value.
func lastClause(words string) string {
	for _, clause := range slices.Backward(strings.Split(words, ": ")) {
		if found := plainWord.FindAllString(clause, -1); len(found) > 1 {
			return strings.ToLower(strings.Join(found, " "))
		}
	}
	return words
}

// SameProblem reports whether two cells of one scenario or object go wrong in the same way. One
// pair words a fault in one way, so there all the words count. Between pairs only the cause does.
func SameProblem(earlier, later matrix.Cell) bool {
	onOnePair := earlier.Kubernetes.Minor() == later.Kubernetes.Minor() && earlier.KEDA == later.KEDA
	if onOnePair && IsBroken(earlier) && !showOneKnownProblem(earlier, later) {
		return earlier.Outcome == later.Outcome && sameWords(earlier, later)
	}
	return sameCause(earlier, later)
}

func sameCause(earlier, later matrix.Cell) bool {
	switch {
	case earlier.Outcome != later.Outcome:
		return false
	// One release drops a field from the object, and the next from its HPA, so only their number can be compared.
	case IsFine(earlier) && IsFine(later):
		return LosesField(earlier) == LosesField(later) && countDroppedFields(later) <= countDroppedFields(earlier)
	// A known problem has the words that different releases have for one fault.
	case earlier.Problem != "" && later.Problem != "":
		return earlier.Problem == later.Problem
	// The earliest results record no signature.
	case earlier.Signature == "" || later.Signature == "":
		return lastClause(signature.Of(earlier.Message)) == lastClause(signature.Of(later.Message))
	}
	return earlier.Resembles != "" && earlier.Resembles == later.Resembles || RootCause(earlier.Signature) == RootCause(later.Signature)
}

// showOneKnownProblem holds only for scenarios. A user's object can resemble one problem in several ways.
func showOneKnownProblem(a, b matrix.Cell) bool {
	return a.Origin == "" && a.Problem != "" && a.Problem == b.Problem
}

func countDroppedFields(cell matrix.Cell) int {
	return lo.CountBy(cell.Evidence.Quotes, func(quote matrix.Quote) bool { return quote.Warning == matrix.DroppedField })
}

// sameWords lets only numbers and unquoted names differ. A signature alone would not do, since it
// leaves out what is quoted, and that tells one missing key from another.
func sameWords(a, b matrix.Cell) bool {
	first := withoutNumbers(a.Message)
	second := withoutNumbers(b.Message)
	if first == second {
		return true
	}
	sameQuotes := slices.Equal(quotedValue.FindAllString(first, -1), quotedValue.FindAllString(second, -1))
	return a.Signature != "" && a.Signature == b.Signature && sameQuotes
}

// hasWarningsOf reports whether a cell has every ground that another has for one warning.
func hasWarningsOf(cell, other matrix.Cell, warning matrix.Warning) bool {
	if slices.Contains(other.Warnings, warning) && !slices.Contains(cell.Warnings, warning) {
		return false
	}
	for _, quote := range other.Evidence.Quotes {
		if quote.Warning == warning && !hasQuote(cell, quote) {
			return false
		}
	}
	return true
}

func hasQuote(cell matrix.Cell, wanted matrix.Quote) bool {
	return slices.ContainsFunc(cell.Evidence.Quotes, func(quote matrix.Quote) bool {
		return quote.Warning == wanted.Warning && withoutNumbers(quote.Text) == withoutNumbers(wanted.Text)
	})
}

// withoutNumbers takes out ports, addresses and times, which differ from run to run.
func withoutNumbers(text string) string { return digits.ReplaceAllString(text, "0") }
