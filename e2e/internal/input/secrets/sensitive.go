package secrets

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/disguise"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// sensitiveField is a field that could hold a secret, with the parts of it that do.
type sensitiveField struct {
	field
	object *object
	// plain is the field's text, decoded if isEncoded.
	plain     string
	isEncoded bool
	spans     []redact.Span
	// isPassword is false for a Secret's value that may as well be a host or a mode.
	isPassword bool
	// These two are as in disguise.Secret.
	unlocksKey, hasReferences bool
	// isFreeText marks a field that neither KEDA nor the API server gives a meaning to.
	isFreeText bool
}

func (f *sensitiveField) secrets() []string { return redact.Texts(f.plain, f.spans) }

func (f *sensitiveField) place() string {
	return strings.Join(slices.Concat([]string{f.object.namespace, f.object.original.Kind, f.object.original.Name}, f.keys), "/")
}

func (f *sensitiveField) set(text string) {
	switch {
	case text == f.plain:
	case f.isEncoded:
		f.object.content.Set(f.path, keda.ValueOf(base64.StdEncoding.EncodeToString([]byte(text))))
	case f.isNumber:
		f.object.content.Set(f.path, keda.Value(text))
	default:
		f.object.content.Set(f.path, keda.ValueOf(text))
	}
}

var (
	keyPasswordName = regexp.MustCompile(`(?i)key[_.-]?pass|passphrase`)
	// Charts annotate a pod with a hash of its Secret, against which a password could be guessed.
	checksum = regexp.MustCompile(`^[[:xdigit:]]{32,}$`)
)

// sensitiveFields returns all the fields of an object but its references, with the secrets that their
// names and their syntax give away.
func (u *uses) sensitiveFields(o *object) (found []*sensitiveField) {
	for _, plain := range o.fields {
		isData := o.isData(plain)
		if !isData && u.isReference(plain) {
			continue
		}
		f := &sensitiveField{field: plain, object: o}
		f.plain, f.isEncoded = o.plainText(plain)
		isInContainer := f.isUnder("args", "command", "env")
		f.hasReferences = isInContainer && u.namesVariable(f.text)
		f.isFreeText = isInContainer || f.section == "annotations" && !strings.Contains(f.name, "keda.sh/")
		names := []string{f.name}
		if isData {
			// The parameters that a key fills say more about it than its own name does.
			parameters := u.parameters[subject.DataKey{Kind: o.original.Kind, Name: o.original.Name, Key: f.name}]
			f.isFreeText = len(parameters) == 0
			names = lo.CoalesceSliceOrEmpty(parameters, names)
		}
		f.isPassword = (isData || f.isNamedByUser()) && slices.ContainsFunc(names, redact.IsSecretName)
		f.unlocksKey = f.isPassword && slices.ContainsFunc(names, keyPasswordName.MatchString)
		isTaken := (isData || f.section == "env") && u.takenValues[f.plain]
		isInSecret := isData && (o.original.Kind == document.Secret || f.isEncoded)
		isChecksum := (f.section == "annotations" || f.section == "env") && checksum.MatchString(f.plain)
		switch {
		case f.isPassword || isTaken || isInSecret || isChecksum:
			f.spans = []redact.Span{{End: len(f.plain)}}
		case slices.ContainsFunc(names, redact.IsHeadersName):
			f.spans = redact.HeaderValues(f.plain)
		default:
			f.spans = redact.Passwords(f.plain)
			f.isPassword = len(f.spans) > 0
		}
		// A threshold from a variable such as BYTES_PER_TOKEN decides the replicas, and so stays.
		isThreshold := number.MatchString(f.plain) && (!f.isFreeText || isTaken)
		if given := u.givenSecretsIn(f.text); given != nil && !f.isEncoded && !isThreshold {
			f.spans = redact.Merge(append(f.spans, given...))
			f.isPassword = true
		}
		found = append(found, f)
	}
	return found
}

// givenSecretsIn finds the secrets that a variable or a chart's value has put into a text.
func (u *uses) givenSecretsIn(text string) (spans []redact.Span) {
	for _, secret := range lo.Uniq(u.given[text]) {
		// The password "postgres" must not take the scheme out of postgres://db.
		if u.isName(secret) || disguise.IsKeyword(secret) {
			continue
		}
		for at := 0; strings.Contains(text[at:], secret); at += len(secret) {
			at += strings.Index(text[at:], secret)
			spans = append(spans, redact.Span{Start: at, End: at + len(secret)})
		}
	}
	return spans
}

// isReference reports whether a field ties objects together, and so must stay as it is even if a
// Secret happens to hold the same word.
func (u *uses) isReference(f field) bool {
	if f.isTriggerMetadata() {
		// With `passwordFromEnv: ${DB_PASSWORD}`, a user has put the secret itself where a name belongs.
		isFromEnv := strings.Contains(f.name, "FromEnv") && (u.given[f.text] == nil || document.IsVariableName(f.text))
		return isFromEnv || len(u.variables[f.text]) > 0 || f.name == "key" && u.keys[f.text]
	}
	key := f.path.Last()
	isName := strings.HasSuffix(key, "Name") || slices.Contains([]string{"apiVersion", "kind", "name", "namespace", "key", "parameter", "type", "formula"}, key)
	return isName && f.section != "annotations"
}
