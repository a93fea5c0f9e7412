package judge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

var (
	// KEDA's typed configuration names the parameter and the places where it may be given.
	requiredParameter = regexp.MustCompile(`missing required parameter "([^"]+)" in \[([^\]]*)\]`)

	// Scalers that parse by hand each have their own words for an absent value.
	absence = regexp.MustCompile(`(?i)\bno .*\b(given|provided|specified|available)|\bmissing\b|\brequired\b|\bneither\b|` +
		`\bnot (found|given|set|supplied|provided)|\bmust (\w+ )?(be|provide) ?(provided|set|specified|given|either)|` +
		`\b(is|are) expected|\b(is|be|an) empty|doesn't exist|\brequires\b`)
	secretWord   = regexp.MustCompile(`(?i)passw|user|token|secret|credential|cert|\bca\b|\bauth|sasl|tls|(\b|api|app|access|application|client|account)key|(client|tenant|access|cloud|application)id|rolearn|kerberos|realm`)
	locationWord = regexp.MustCompile(`(?i)connection|host|\bports?\b|address|endpoint|\bur[il]\b|(organization|auth)url|dbname|database|sslmode|organization ?name|(workspace|insights)id`)
	// These name a place too, but a TriggerAuthentication cannot supply them.
	metadataOnly = regexp.MustCompile(`(?i)(server|scaler|prometheus) ?address|keyspace|keycondition|no url given in metadata`)

	// Client libraries say these things of an address, or of another value, that is empty.
	emptyLocation = regexp.MustCompile("(?i)AMQP scheme must be either|unknown host URL scheme:? (``|\"\"|$)|unsupported protocol scheme \"\"|" +
		`parse "": empty url|no Host in request URL|missing address|can't parse (storage|event hub) connection string|scheme must be "mongodb"|failed to extract organization name`)
	emptyValue = regexp.MustCompile(`parsing "": invalid syntax|env variable value is empty|SASL mode  given|TLS (value )?given(:|, got)$|\$\(\w+\)`)

	// The SDKs of clouds and vaults say these things where a pod has no identity.
	noIdentity = regexp.MustCompile(`(?i)could not find default credentials|NoCredentialProviders|failed to (retrieve|refresh cached) credentials|no EC2 IMDS role|` +
		`no (client ID|tenant ID|token file) specified|(WorkloadIdentity|ManagedIdentity|DefaultAzure|ChainedToken|AzureCLI)Credential|sources must contain at least one TokenCredential|` +
		`error reading service account token|open /var/run/secrets/|could not get Vault token|k8s SA file not in config|bound service account token|` +
		`service account token audiences|no configured token audience|not defined for GCE|metadata: GCE|filepath-auth-root-path not configured`)

	absentObject = regexp.MustCompile(`(?i)\b(secret|configmap|(?:cluster)?triggerauthentication)s?(?:\.keda\.sh)? ("[^"]+") not found`)
)

// WantsIdentity reports whether KEDA's words say that it looked for a cloud's or a vault's identity, which no testbed has.
func WantsIdentity(message string) bool { return noIdentity.MatchString(message) }

// lacksCredential reports whether the absent credentials can explain all
// of an error of KEDA's. KEDA puts each of several faults on a line of its own.
func lacksCredential(message string, missing []trace.Credential) bool {
	if len(missing) == 0 || strings.TrimSpace(message) == "" || apiServerRefusal.MatchString(withoutValues(message)) || isRefusal(message) {
		return false
	}
	lacking := readMissing(missing)
	var absent []string
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		if parts := requiredParameter.FindStringSubmatch(line); parts != nil {
			names := strings.Split(parts[1], ",")
			if !lacking.couldSupply(names, parts[2]) {
				return false
			}
			absent = append(absent, names...)
		} else if line != "" && !lacking.explain(line) && !mentions(withoutValues(line), absent) {
			// KEDA goes on to validate an absent parameter's empty value, so a line about it is no new fault.
			return false
		}
	}
	return true
}

// missingValues is what the input lacks, in lower case.
type missingValues struct {
	credentials string
	parameters  []string
}

func readMissing(missing []trace.Credential) missingValues {
	var m missingValues
	for _, credential := range missing {
		m.credentials += strings.ToLower(credential.Name) + "\n"
		for _, parameter := range lo.Compact(credential.Parameters) {
			m.parameters = append(m.parameters, strings.ToLower(parameter))
		}
	}
	return m
}

func (m missingValues) has(parameter string) bool {
	return slices.Contains(m.parameters, strings.ToLower(parameter))
}

func (m missingValues) hasLike(word *regexp.Regexp) bool {
	return m.has(trace.AnyParameter) || slices.ContainsFunc(m.parameters, word.MatchString)
}

// couldSupply reports whether a missing credential could give one of the parameters, in one of the
// places where KEDA looks for it.
func (m missingValues) couldSupply(names []string, places string) bool {
	return places != "triggerMetadata" && slices.ContainsFunc(names, m.has) ||
		strings.Contains(places, "authParams") && m.has(trace.AnyParameter)
}

// explain reports whether the missing values account for one line of an error.
func (m missingValues) explain(line string) bool {
	if parts := absentObject.FindStringSubmatch(line); parts != nil {
		return strings.Contains(m.credentials, strings.ToLower(parts[1]+" "+parts[2]))
	}
	switch {
	case noIdentity.MatchString(line):
		return m.has(trace.Identity) || m.has(trace.AnyParameter)
	case emptyLocation.MatchString(line):
		return m.hasLike(locationWord)
	case emptyValue.MatchString(line):
		return slices.ContainsFunc(m.parameters, func(name string) bool { return name != trace.Identity })
	}
	// Only the clause that complains counts: "error parsing connection: no query given" is about the query.
	return slices.ContainsFunc(strings.Split(withoutValues(line), ": "), m.explainAbsence)
}

func (m missingValues) explainAbsence(clause string) bool {
	if !absence.MatchString(clause) {
		return false
	}
	if mentions(clause, m.parameters) {
		return true
	}
	wantsLocation := locationWord.MatchString(clause) && m.hasLike(locationWord)
	// Without its connection string, a scaler asks for the string's parts instead, such as the password.
	wantsSecret := secretWord.MatchString(clause) && (m.hasLike(secretWord) || m.hasLike(locationWord))
	return (wantsLocation || wantsSecret) && !metadataOnly.MatchString(clause)
}

// mentions finds consumerGroup in "no consumer group given". A name as short as "ca" is part of
// too many words to count.
func mentions(text string, parameters []string) bool {
	squeezed := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	return slices.ContainsFunc(parameters, func(name string) bool { return len(name) > 3 && strings.Contains(squeezed, strings.ToLower(name)) })
}

func describeMissing(missing []trace.Credential) string {
	var phrases []string
	for _, credential := range missing {
		phrases = append(phrases, credential.Name+" (for "+strings.Join(credential.Parameters, ", ")+")")
	}
	return strings.Join(phrases, "; ")
}
