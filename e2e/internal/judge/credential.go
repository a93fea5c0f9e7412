package judge

import (
	"regexp"
	"slices"
	"strings"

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

	emptyLocation = regexp.MustCompile("(?i)AMQP scheme must be either|unknown host URL scheme:? (``|\"\"|$)|unsupported protocol scheme \"\"|" +
		`parse "": empty url|no Host in request URL|missing address|can't parse (storage|event hub) connection string|scheme must be "mongodb"|failed to extract organization name`)
	emptyValue = regexp.MustCompile(`parsing "": invalid syntax|env variable value is empty|SASL mode  given|TLS (value )?given(:|, got)$|\$\(\w+\)`)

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
	if len(missing) == 0 || strings.TrimSpace(message) == "" || fromAPIServer.MatchString(withoutValues(message)) {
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

// gaps is what the input lacks, in lower case.
type gaps struct {
	credentials string
	parameters  []string
}

func readMissing(missing []trace.Credential) gaps {
	var g gaps
	for _, credential := range missing {
		g.credentials += strings.ToLower(credential.Name) + "\n"
		for _, parameter := range credential.Parameters {
			g.parameters = append(g.parameters, strings.ToLower(parameter))
		}
	}
	g.parameters = slices.DeleteFunc(g.parameters, func(name string) bool { return name == "" })
	return g
}

func (g gaps) has(parameter string) bool {
	return slices.Contains(g.parameters, strings.ToLower(parameter))
}

func (g gaps) hasLike(word *regexp.Regexp) bool {
	return g.has(trace.AnyParameter) || slices.ContainsFunc(g.parameters, word.MatchString)
}

func (g gaps) couldSupply(names []string, places string) bool {
	return places != "triggerMetadata" && slices.ContainsFunc(names, g.has) ||
		strings.Contains(places, "authParams") && g.has(trace.AnyParameter)
}

func (g gaps) explain(line string) bool {
	if parts := absentObject.FindStringSubmatch(line); parts != nil {
		return strings.Contains(g.credentials, strings.ToLower(parts[1]+" "+parts[2]))
	}
	switch {
	case noIdentity.MatchString(line):
		return g.has(trace.Identity) || g.has(trace.AnyParameter)
	case emptyLocation.MatchString(line):
		return g.hasLike(locationWord)
	case emptyValue.MatchString(line):
		return slices.ContainsFunc(g.parameters, func(name string) bool { return name != trace.Identity })
	}
	// Only the clause that complains counts: "error parsing connection: no query given" is about the query.
	return slices.ContainsFunc(strings.Split(withoutValues(line), ": "), g.explainAbsence)
}

func (g gaps) explainAbsence(clause string) bool {
	if !absence.MatchString(clause) {
		return false
	}
	if mentions(clause, g.parameters) {
		return true
	}
	// Without its connection string, a scaler asks for the string's parts instead.
	return !metadataOnly.MatchString(clause) && (locationWord.MatchString(clause) && g.hasLike(locationWord) ||
		secretWord.MatchString(clause) && (g.hasLike(secretWord) || g.hasLike(locationWord)))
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
