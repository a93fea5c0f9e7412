package manifest

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
)

// sensitive is a field with the parts of it that are secret.
type sensitive struct {
	field
	place string
	// plain is the field's text, decoded if isEncoded.
	plain     string
	isEncoded bool
	spans     []redact.Span
	// isPassword is false for a Secret's value that may as well be a host or a mode.
	isPassword    bool
	unlocksKey    bool
	hasReferences bool
	// isFreeText marks a field that neither KEDA nor the API server gives a meaning to.
	isFreeText bool
}

var (
	keyPasswordName = regexp.MustCompile(`(?i)key[_.-]?pass|passphrase`)
	headersName     = regexp.MustCompile(`(?i)headers$`)
	// A password such as "orders" may be a queue's name too; one that has more than letters is not.
	plainWords = regexp.MustCompile(`^[A-Za-z][a-z_./-]*$`)
)

// A shorter password may be a quantity or a label by chance.
const minCopyLength = 8

// sensitiveFields returns the fields of an object that could hold a secret.
func (u *uses) sensitiveFields(namespace string, e *editable) (found []*sensitive) {
	kind, name := e.original.Kind, e.original.Name
	for _, f := range e.fields {
		isSetting := (kind == kindSecret || kind == kindConfigMap) && !slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, f.path[0])
		if !isSetting && u.isReference(f) {
			continue
		}
		s := &sensitive{field: f, plain: f.text, place: strings.Join(slices.Concat([]string{namespace, kind, name}, f.path), "/")}
		s.isFreeText = f.isUnder("args", "command", "env") || f.section == "annotations" && !strings.Contains(f.name, "keda.sh/")
		s.hasReferences = f.isUnder("args", "command", "env") && u.namesVariable(f.text)
		names := []string{f.name}
		if isSetting {
			s.decode(kind)
			parameters := u.parameters[settingKey{kind, name, f.name}]
			s.isFreeText = len(parameters) == 0
			if len(parameters) > 0 {
				names = parameters
			}
		}
		s.isPassword = (isSetting || isNamedByUser(f)) && slices.ContainsFunc(names, redact.IsSecretName)
		s.unlocksKey = s.isPassword && slices.ContainsFunc(names, keyPasswordName.MatchString)
		isTaken := (isSetting || f.section == "env") && u.takenValues[s.plain]
		switch {
		case s.isPassword || isTaken || isSetting && (kind == kindSecret || s.isEncoded):
			s.spans = []redact.Span{{End: len(s.plain)}}
		case slices.ContainsFunc(names, headersName.MatchString):
			s.spans = redact.HeaderValues(s.plain)
		default:
			s.spans = redact.Passwords(s.plain)
			s.isPassword = len(s.spans) > 0
		}
		found = append(found, s)
	}
	return found
}

// isNamedByUser tells where a name says what a value is: elsewhere `key` and `secret` are references.
func isNamedByUser(f field) bool {
	return slices.Contains([]string{"metadata", "annotations", "env", "httpHeaders", "args", "command", "credential", "tokenUrlParams"}, f.section)
}

// isReference reports whether a field ties objects together, and so must stay as it is even if a
// Secret happens to hold the same word.
func (u *uses) isReference(f field) bool {
	if f.section == "metadata" && f.isUnder("triggers") {
		return strings.Contains(f.name, "FromEnv") || len(u.variables[f.text]) > 0 || f.name == "key" && u.keys[f.text]
	}
	key := f.path[len(f.path)-1]
	isName := strings.HasSuffix(key, "Name") || slices.Contains([]string{"apiVersion", "kind", "name", "namespace", "key", "parameter", "type", "formula"}, key)
	return isName && f.section != "annotations"
}

// decode leaves as it is a value whose author forgot the base64: its disguise is no base64 either.
func (s *sensitive) decode(kind string) {
	isBase64 := s.path[0] == "binaryData" || s.path[0] == "data" && kind == kindSecret
	plain, err := base64.StdEncoding.DecodeString(s.text)
	if isBase64 && !s.isNumber && err == nil {
		s.plain, s.isEncoded = string(plain), true
	}
}

func (s *sensitive) value(span redact.Span) string { return s.plain[span.Start:span.End] }

// addCopies extends the fields' spans to secrets that stand where nothing marks them as such. Only
// a password is looked for in fields that have a meaning, such as a trigger's time zone.
func (u *uses) addCopies(fields []*sensitive) {
	var secrets, passwords []string
	for _, s := range fields {
		for _, span := range s.spans {
			value := strings.TrimSpace(s.value(span))
			if u.isName(value) || variableReference.MatchString(value) {
				continue
			}
			secrets = append(secrets, value)
			if s.isPassword {
				passwords = append(passwords, value)
			}
			for _, inner := range redact.Passwords(value) {
				passwords = append(passwords, value[inner.Start:inner.End])
			}
		}
	}
	anySecret := redact.NewFinder(slices.Concat(secrets, passwords))
	anyPassword := redact.NewFinder(slices.DeleteFunc(passwords, func(password string) bool {
		return len(password) < minCopyLength || plainWords.MatchString(password)
	}))
	for _, s := range fields {
		finder := anyPassword
		if s.isFreeText {
			finder = anySecret
		}
		if !s.isNumber {
			s.spans = redact.Merge(append(s.spans, outsideReferences(s.plain, finder.Find(s.plain))...))
		}
	}
}

func outsideReferences(text string, spans []redact.Span) []redact.Span {
	references := variableReference.FindAllStringIndex(text, -1)
	return slices.DeleteFunc(spans, func(span redact.Span) bool {
		return slices.ContainsFunc(references, func(r []int) bool { return span.Start < r[1] && r[0] < span.End })
	})
}
