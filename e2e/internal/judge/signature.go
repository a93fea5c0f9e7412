package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/verdict/signature"
)

const maxSignature = 300

func signatureOf(reason verdict.Reason, words string) string {
	words = signature.Of(words)
	// The end of a chain of errors tells the most.
	if letters := []rune(words); len(letters) > maxSignature {
		words = string(letters[len(letters)-maxSignature:])
	}
	return strings.TrimSuffix(string(reason)+": "+strings.TrimSpace(words), ": ")
}

var plainWord = regexp.MustCompile(`[A-Za-z]{2,}`)

// SameProblem reports whether two signatures have one reason and one root cause. What a release
// wraps around that cause may differ.
func SameProblem(a, b string) bool { return ProblemOf(a) == ProblemOf(b) }

// ProblemOf is a signature's reason and root cause.
func ProblemOf(signature string) string {
	reason, words, _ := strings.Cut(signature, ": ")
	return reason + ": " + rootCause(words)
}

// rootCause is the last clause that is more than a value.
func rootCause(words string) string {
	for _, clause := range slices.Backward(strings.Split(words, ": ")) {
		if found := plainWord.FindAllString(clause, -1); len(found) > 1 {
			return strings.ToLower(strings.Join(found, " "))
		}
	}
	return words
}

// SameCrash reports whether two crashes are sightings of one. Before 2.9 the operator and the adapter
// run the same scalers, so either may be the first to meet a fault.
func SameCrash(a, b trace.Crash) bool {
	return signatureOf(verdict.Crashed, a.Words) == signatureOf(verdict.Crashed, b.Words)
}
