package vary

import (
	"encoding/base64"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// FromManifest is one of the user's objects, with its servers' names moved into ${STAND_IN}: a
// scenario file gets stand-ins nowhere else.
func FromManifest(scenario *scenarios.Scenario) Case {
	c := CaseOf(scenario)
	var hosts []string
	for _, trigger := range standin.TriggersOf(scenario) {
		plan, none := network.PlanFor(trigger)
		for _, address := range plan.Addresses {
			if host, _, _ := net.SplitHostPort(address); none == nil {
				hosts = append(hosts, regexp.QuoteMeta(host))
			}
		}
	}
	if hosts == nil {
		return c
	}
	named := regexp.MustCompile(`(?i)(^|[^\w.-])(` + strings.Join(hosts, "|") + `)(://|[^\w.-]|$)`)
	for _, step := range scenario.Steps {
		c = c.edited(step.Apply.Reference, func(object *document) {
			decodeSecret(object)
			for _, path := range object.Paths(nil) {
				if text := object.Text(path); mayNameServer(path) && named.MatchString(text) {
					object.Set(path, keda.ValueOf(withStandIns(named, text)))
				}
			}
		})
	}
	return c
}

func withStandIns(named *regexp.Regexp, text string) string {
	for from := 0; ; {
		span := named.FindStringSubmatchIndex(text[from:])
		if span == nil {
			return text
		}
		end := from + span[5]
		// A host can be called like its scheme, as in redis://redis.
		if !strings.HasPrefix(text[end:], "://") {
			text = text[:end] + "." + standInHost + text[end:]
			end += len("." + standInHost)
		}
		from = end
	}
}

// mayNameServer holds for a trigger's parameter, and for all that one can come from.
func mayNameServer(path keda.Path) bool {
	return path.HasPrefix(triggersPath) && slices.Contains(path, "metadata") || path[0] == "data" || path[0] == "stringData" ||
		slices.Contains(path, "env") && path.Last() == "value"
}

// decodeSecret moves text out of base64, where no placeholder works.
func decodeSecret(object *document) {
	if object.reference.Kind != "Secret" {
		return
	}
	for _, path := range object.Children(keda.Path{"data"}) {
		decoded, err := base64.StdEncoding.DecodeString(object.Text(path))
		plain := keda.Path{"stringData", path.Last()}
		if text := string(decoded); err == nil && text == strings.ToValidUTF8(text, "") && !object.Has(plain) {
			object.Set(plain, keda.ValueOf(strings.ReplaceAll(text, "${", "$${")))
			object.Set(path, keda.Absent)
		}
	}
}
