package secrets

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// A password that is shorter than this, or a plain word, may be a quantity or a queue's name by chance.
const minCopyLength = 8

var plainWords = regexp.MustCompile(`^[A-Za-z][a-z_./-]*$`)

// addCopies extends the fields' spans to secrets that stand where nothing marks them as such. In a
// field that has a meaning, such as a trigger's time zone, only a password is looked for.
func (u *uses) addCopies(fields []*sensitiveField) {
	var secrets, passwords []string
	for _, f := range fields {
		for _, secret := range f.secrets() {
			secret = strings.TrimSpace(secret)
			if u.isName(secret) || variableReference.MatchString(secret) {
				continue
			}
			secrets = append(secrets, secret)
			if f.isPassword {
				passwords = append(passwords, secret)
			}
			passwords = append(passwords, redact.Texts(secret, redact.Passwords(secret))...)
		}
	}
	anySecret := redact.NewFinder(slices.Concat(secrets, passwords))
	anyPassword := redact.NewFinder(lo.Filter(passwords, func(password string, _ int) bool {
		return len(password) >= minCopyLength && !plainWords.MatchString(password)
	}))
	for _, f := range fields {
		finder := anyPassword
		if f.isFreeText {
			finder = anySecret
		}
		if !f.isNumber {
			f.spans = redact.Merge(append(f.spans, outsideReferences(f.plain, finder.Find(f.plain))...))
		}
	}
}

// outsideReferences drops the spans that touch a $(NAME), which must still name its variable.
func outsideReferences(text string, spans []redact.Span) []redact.Span {
	references := variableReference.FindAllStringIndex(text, -1)
	return slices.DeleteFunc(spans, func(span redact.Span) bool {
		return slices.ContainsFunc(references, func(r []int) bool { return span.Start < r[1] && r[0] < span.End })
	})
}
