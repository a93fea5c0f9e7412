package engine

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/matrix"
)

// withWebhooks holds the releases of KEDA that have admission webhooks.
const withWebhooks matrix.Range = ">=2.10"

var (
	variableSyntax = regexp.MustCompile(`^[A-Za-z_][\w.-]*=[^\x00]*$`)
	flagSyntax     = regexp.MustCompile(`^--\w[\w.-]*(=[^\x00]*)?$`)
	resourceSyntax = regexp.MustCompile(`^([\w.*-]*/[\w*-]+|` + matrix.NoScalableResources + `)$`)
)

// tidySettings refuses bad syntax, and gives equal settings one spelling. An error quotes no
// argument, since it may be a secret.
func tidySettings(given *matrix.Settings) (matrix.Settings, error) {
	given = cmp.Or(given, new(matrix.Settings))
	for i, variable := range given.OperatorEnv {
		if !variableSyntax.MatchString(variable) {
			return matrix.Settings{}, badInput("--operator-env number %d is not NAME=VALUE, as in --operator-env KEDA_HTTP_DEFAULT_TIMEOUT=10000", i+1)
		}
	}
	for i, flag := range given.OperatorFlags {
		if !flagSyntax.MatchString(flag) {
			return matrix.Settings{}, badInput("--operator-flag number %d is not --name=value, as in --operator-flag=--k8s-cluster-name=prod", i+1)
		}
	}
	for i, resource := range given.ScalableResources {
		if !resourceSyntax.MatchString(resource) {
			return matrix.Settings{}, badInput("--scalable-resource number %d is not GROUP/RESOURCE, as in argoproj.io/rollouts, or %s", i+1, matrix.NoScalableResources)
		}
	}
	return sortSettings(*given), nil
}

// sortSettings gives equal settings one spelling.
func sortSettings(given matrix.Settings) matrix.Settings {
	byName := func(a, b string) int { return cmp.Compare(nameOf(a), nameOf(b)) }
	// The last value of a variable wins, so it is sorted first and kept. A flag may collect all of its values.
	variables := slices.Clone(given.OperatorEnv)
	slices.Reverse(variables)
	slices.SortStableFunc(variables, byName)
	return matrix.Settings{
		NoWebhooks:        given.NoWebhooks,
		OperatorEnv:       slices.CompactFunc(variables, func(a, b string) bool { return byName(a, b) == 0 }),
		OperatorFlags:     slices.SortedStableFunc(slices.Values(given.OperatorFlags), byName),
		ScalableResources: slices.Compact(slices.Sorted(slices.Values(given.ScalableResources))),
	}
}

func nameOf(setting string) string {
	name, _, _ := strings.Cut(setting, "=")
	return name
}

// admitSettings refuses what a testbed must choose itself, and hides the secrets of the rest from now on.
func (e *Engine) admitSettings() error {
	var errs []error
	for _, setting := range slices.Concat(e.settings.OperatorEnv, e.settings.OperatorFlags) {
		why := cluster.WhyFixed(nameOf(setting), e.network)
		if why != "" {
			errs = append(errs, badInput("the operator's %s cannot be set, as %s; leave it out", nameOf(setting), why))
		}
	}
	e.redactor = redactors{e.redactor, redact.ForSecrets(e.secretsOfSettings())}
	return errors.Join(errs...)
}

// secretsIn finds the secret parts of a variable or a flag.
func secretsIn(setting string) []redact.Span {
	name, value, _ := strings.Cut(setting, "=")
	valueStart := len(name) + len("=")
	var spans []redact.Span
	for _, span := range redact.InValue(name, value) {
		spans = append(spans, redact.Span{Start: valueStart + span.Start, End: valueStart + span.End})
	}
	return spans
}

// secretsOfSettings returns the secrets that the operator gets, each in a form that can be searched for.
func (e *Engine) secretsOfSettings() (secrets []string) {
	for _, setting := range slices.Concat(e.settings.OperatorEnv, e.settings.OperatorFlags) {
		for _, span := range secretsIn(setting) {
			secrets = append(secrets, redact.InContext(setting, span))
		}
	}
	return secrets
}

// redactor hides secrets in a text.
type redactor interface{ String(text string) string }

// redactors hides what any of its members hides.
type redactors []redactor

func (all redactors) String(text string) string {
	for _, r := range all {
		text = r.String(text)
	}
	return text
}

// asSet takes the webhooks out of a pair, if the settings turn them off.
func asSet(settings matrix.Settings, pair matrix.Pair) matrix.Pair {
	if settings.NoWebhooks {
		pair.KEDA.Programs.Webhooks = nil
	}
	return pair
}

// recordedSettings are what the cells of a pair say about its KEDA, or nil if it is as released.
func recordedSettings(settings matrix.Settings, pair matrix.Pair) *matrix.Settings {
	withoutSecrets := func(settings []string) (hidden []string) {
		for _, setting := range settings {
			hidden = append(hidden, redact.Hide(setting, secretsIn(setting)))
		}
		return hidden
	}
	recorded := &matrix.Settings{
		// A matrix can leave out the webhooks too.
		NoWebhooks:        settings.NoWebhooks || pair.KEDA.Programs.Webhooks == nil && withWebhooks.Contains(pair.KEDA.Version),
		OperatorEnv:       withoutSecrets(settings.OperatorEnv),
		OperatorFlags:     withoutSecrets(settings.OperatorFlags),
		ScalableResources: settings.ScalableResources,
	}
	if recorded.String() == "" {
		return nil
	}
	return recorded
}
