package scenarios

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// Values are what the placeholders in an object stand for.
type Values struct {
	Namespace string
	// MetricServer is the base URL of the suite's metric server.
	MetricServer string
	// StandInDomain ends the host names that the scenario's stand-ins answer on.
	StandInDomain string
	Now           time.Time
	// TokenSecret is the name of the Secret that Kubernetes generated for the scenario's ServiceAccount.
	TokenSecret string
}

const (
	escapedOpening          = "$${"
	namespacePlaceholder    = "${NAMESPACE}"
	metricServerPlaceholder = "${METRIC_SERVER}"
	standInPlaceholder      = "${STAND_IN}"
	tokenSecretPlaceholder  = "${TOKEN_SECRET}"
)

var (
	// An unclosed placeholder matches too, so that it is reported and not sent as it is.
	placeholderSyntax = regexp.MustCompile(`\$\$\{|\$\{[^{}"\n]*\}?`)
	clockPlaceholder  = regexp.MustCompile(`^\$\{(CRON|TIME)([+-].+)?\}$`)
)

// Expand returns the object's JSON with its placeholders filled in. An unknown placeholder,
// which Load refuses, stays as it is.
func (o *Object) Expand(values Values) []byte {
	return placeholderSyntax.ReplaceAllFunc(o.JSON, func(placeholder []byte) []byte {
		text, err := values.resolve(string(placeholder))
		if err != nil {
			return placeholder
		}
		// The placeholder stands inside a JSON string, so its value is escaped and loses its quotes.
		quoted, _ := json.Marshal(text)
		return quoted[1 : len(quoted)-1]
	})
}

// UsesMetricServer reports whether an object of the scenario points at the suite's metric server.
func (s *Scenario) UsesMetricServer() bool { return s.uses(metricServerPlaceholder) }

// UsesStandIns reports whether an object of the scenario names a host for a stand-in to answer on.
func (s *Scenario) UsesStandIns() bool { return s.uses(standInPlaceholder) }

// UsesTokenSecret reports whether an object of the scenario names the Secret of a ServiceAccount's token.
func (s *Scenario) UsesTokenSecret() bool { return s.uses(tokenSecretPlaceholder) }

func (s *Scenario) uses(placeholder string) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool {
		return step.Apply != nil && mentions(step.Apply, placeholder)
	})
}

func mentions(object *Object, placeholder string) bool {
	return slices.Contains(placeholdersIn(string(object.JSON)), placeholder)
}

// ServiceAccounts returns the names of those that some steps store.
func ServiceAccounts(steps []Step) (names []string) {
	for _, step := range steps {
		if step.Apply != nil && step.Apply.Kind == "ServiceAccount" && !step.DryRun && !slices.Contains(names, step.Apply.Name) {
			names = append(names, step.Apply.Name)
		}
	}
	return names
}

func placeholdersIn(text string) []string { return placeholderSyntax.FindAllString(text, -1) }

func (v Values) resolve(placeholder string) (string, error) {
	switch placeholder {
	case escapedOpening:
		return "${", nil
	case namespacePlaceholder:
		return v.Namespace, nil
	case metricServerPlaceholder:
		return v.MetricServer, nil
	case standInPlaceholder:
		return v.StandInDomain, nil
	case tokenSecretPlaceholder:
		return v.TokenSecret, nil
	}
	parts := clockPlaceholder.FindStringSubmatch(placeholder)
	if parts == nil {
		return "", fmt.Errorf("unknown placeholder %s; use ${NAMESPACE}, ${METRIC_SERVER}, ${STAND_IN}, ${TOKEN_SECRET}, ${CRON+2h} or ${TIME+2h}, or write $${ for a literal ${", placeholder)
	}
	moment := v.Now.UTC()
	if offsetText := parts[2]; offsetText != "" {
		offset, err := time.ParseDuration(offsetText)
		if err != nil {
			return "", fmt.Errorf("the offset in %s is not a duration; use the units h, m and s, as in +2h or -1h30m", placeholder)
		}
		moment = moment.Add(offset)
	}
	if parts[1] == "TIME" {
		return moment.Format(time.RFC3339), nil
	}
	return fmt.Sprintf("%d %d * * *", moment.Minute(), moment.Hour()), nil
}
