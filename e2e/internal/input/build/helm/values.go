package helm

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/e2e/internal/input/redact"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

// values is what has gone into a chart, as far as it is needed to hide secrets.
type values struct {
	// all holds every value, and secrets the secret parts of those.
	all, secrets []string
}

var (
	// This matches one key=value of a --set, where the value may be a {list} or have escaped commas.
	assignment = regexp.MustCompile(`(?s)([^=,]+)=(?:\{([^}]*)\}|((?:\\.|[^,\\])*))`)
	escape     = regexp.MustCompile(`(?s)\\(.)`)
	// Only the last key of a path such as auth.tokens[0] says what the value is.
	aroundLastKey = regexp.MustCompile(`^.*\.|(\[\d+\])+$`)
	// Charts use keys such as existingSecret and topologyKey for names.
	nameKey   = regexp.MustCompile(`(?i)(^|topology|label|secret|password)key$|secrets?$`)
	plainName = regexp.MustCompile(`^[a-z][a-z_./-]*$`)
)

func (v *values) add(key, value string) {
	v.all = append(v.all, value)
	if !nameKey.MatchString(key) || !plainName.MatchString(value) {
		v.secrets = append(v.secrets, redact.Texts(value, redact.InValue(key, value))...)
	}
}

func (v *values) addSet(argument string) {
	for _, parts := range assignment.FindAllStringSubmatch(argument, -1) {
		key := aroundLastKey.ReplaceAllString(parts[1], "")
		for _, value := range append(strings.Split(parts[2], ","), escape.ReplaceAllString(parts[3], "$1")) {
			v.add(key, value)
		}
	}
	// helm takes what follows a comma in a password for a key, and quotes it in its error.
	v.secrets = append(v.secrets, strings.Split(assignment.ReplaceAllString(argument, ""), ",")...)
}

// addFile refuses a broken file before helm sees it, as helm's message may quote a value.
func (v *values) addFile(name string, data []byte) error {
	err := new(document.Budget).Parse(files.UTF8(data), func(root *yaml.Node) error {
		for _, node := range yamlfile.All(root) {
			for _, key := range yamlfile.Keys(node) {
				v.addMember(key, node)
			}
		}
		return nil
	})
	return yamlfile.In(name, err)
}

func (v *values) addMember(key string, mapping *yaml.Node) {
	name := key
	// An item of a list of variables has its name beside its value.
	if key == "value" {
		name = yamlfile.Text(mapping, "name")
	}
	v.add(name, yamlfile.Text(mapping, key))
	for _, item := range yamlfile.Items(mapping, key) {
		v.add(name, item.Value)
	}
}

// searchable returns the secrets that can be told from other text in the chart's output, in the
// forms that templates commonly give them.
func (v values) searchable() (forms []string) {
	for _, secret := range lo.Uniq(v.secrets) {
		isShortWord := len(secret) < 8 && plainName.MatchString(secret)
		if !redact.IsTooCommon(secret) && !isShortWord {
			forms = append(forms, strings.TrimSpace(secret), url.QueryEscape(secret), base64.StdEncoding.EncodeToString([]byte(secret)))
		}
	}
	return lo.Uniq(lo.Compact(forms))
}

// quotation matches a quoted text, and not the apostrophe of "don't".
var quotation = regexp.MustCompile(`\B'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"`)

// hide takes the values out of what helm says. A value that is quoted is hidden whatever its key.
// Elsewhere a plain word is hidden only if it is a secret, as it may just as well be a file's name.
func (v values) hide(text string) string {
	text = quotation.ReplaceAllStringFunc(text, func(quoted string) string {
		inner := escape.ReplaceAllString(quoted[1:len(quoted)-1], "$1")
		isPartOfSecret := slices.ContainsFunc(v.secrets, func(secret string) bool { return strings.Contains(secret, inner) })
		if inner == "" || !isPartOfSecret && !slices.Contains(v.all, inner) {
			return quoted
		}
		return quoted[:1] + matrix.Redacted + quoted[:1]
	})
	unusual := lo.Reject(v.all, func(value string, _ int) bool { return plainName.MatchString(value) })
	return redact.ForSecrets(slices.Concat(v.secrets, unusual)).String(text)
}
