package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/markdowntext"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

const privateRoute = "**Report this privately, and not in a public issue.** Whoever may create such an object can stop KEDA for the whole cluster. " +
	"[KEDA's security policy](https://github.com/kedacore/keda/security/policy) says where to send it.\n\n"

// Got is the bad pair's own words.
func (c Claim) Got(p Played) string {
	seen := p.Seen[c.Bad].AsScenario
	return seen.Message()
}

// Draft is a report for upstream, for a person to check and to send. shownBy is a built-in scenario's name, if any.
func (c Claim) Draft(p Played, shownBy string) (string, error) {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n", markdowntext.Inline(c.Title()))
	if c.Kind == Crashes {
		page.WriteString(privateRoute)
	}
	if shownBy != "" {
		fmt.Fprintf(&page, "The built-in scenario `%s` already shows this. See its `source` before you report it.\n\n", shownBy)
	} else {
		page.WriteString("This is a draft by `keda-compat explore`. Search KEDA's issues before you send it.\n\n")
	}
	page.WriteString("## Versions\n\n| Kubernetes | KEDA | outcome |\n|---|---|---|\n")
	for i, pair := range p.Pairs {
		outcome := "not run"
		if p.Seen[i] != nil {
			outcome = string(p.Seen[i].AsScenario.Outcome)
		}
		fmt.Fprintf(&page, "| %s | %s | %s |\n", pair.Kubernetes.Minor, markdowntext.Inline(string(pair.KEDA.Version)), outcome)
	}
	if err := c.writeSteps(&page); err != nil {
		return "", err
	}
	bad := p.Seen[c.Bad]
	fmt.Fprintf(&page, "\n## Expected\n\n%s\n\n## Got\n\nOn %s the outcome is `%s`:\n\n%s", c.expected(p), describe(p.Pairs[c.Bad]), bad.AsScenario.Outcome, markdowntext.Fenced("", "text", c.Got(p)))
	if bad.Supplied != nil {
		fmt.Fprintf(&page, "\nKubernetes and KEDA were real. These were played: %s.\n", markdowntext.Inline(strings.Join(bad.Supplied, "; ")))
	}
	return page.String(), nil
}

func describe(pair matrix.Pair) string {
	return markdowntext.Inline(fmt.Sprintf("Kubernetes %s with KEDA %s", pair.Kubernetes.Minor, pair.KEDA.Version))
}

func (c Claim) expected(p Played) string {
	switch {
	case c.Kind == History:
		return fmt.Sprintf("The same as when the last manifest is applied fresh: `%s`, with every check above met.", c.Want)
	case c.Good != None:
		return fmt.Sprintf("The same as on %s: `%s`, with every check above met.", describe(p.Pairs[c.Good]), c.Want)
	case c.Want == matrix.Rejected:
		return "The object either works, or is refused when it is applied."
	case c.Want == matrix.Deleted:
		return "KEDA lets go of the object."
	}
	return "KEDA makes the HPA, and then leaves it alone."
}

func (c Claim) writeSteps(page *strings.Builder) error {
	page.WriteString("\n## Manifest\n\nUnless a step applies one, the target is a Deployment `app` with one replica, and with cpu and memory requests.\n")
	var list strings.Builder
	for _, step := range c.Case.Steps {
		words, content := inWords(step)
		fmt.Fprintf(&list, "\n1. %s\n", markdowntext.Inline(words))
		if content == nil {
			continue
		}
		text, err := yamlfile.Encode(content)
		if err != nil {
			return err
		}
		list.WriteString("\n" + markdowntext.Fenced("   ", "yaml", text))
	}
	if strings.Contains(list.String(), "${") {
		page.WriteString("Put your own servers in place of `${STAND_IN}` and `${METRIC_SERVER}`. `${CRON+1h}` is a daily cron line, an hour from now in UTC.\n")
	}
	page.WriteString(list.String())
	return nil
}

// Hiding returns the play with the secrets taken out of all that a draft quotes.
func (p Played) Hiding(hide func(string) string) Played {
	p.Seen = slices.Clone(p.Seen)
	for i, seen := range p.Seen {
		if seen == nil {
			continue
		}
		hidden := *seen
		hidden.AsScenario.Quote = hide(seen.AsScenario.Quote)
		hidden.Supplied = nil
		for _, supplied := range seen.Supplied {
			hidden.Supplied = append(hidden.Supplied, hide(supplied))
		}
		p.Seen[i] = &hidden
	}
	return p
}
