package disguise

import (
	"regexp"
	"strings"
)

// A word is syntax only where it acts as such: in postgres://postgres:postgres@db, only the first.
// The first group of each pattern is kept in the disguise.
var fixedSyntax = []*regexp.Regexp{
	regexp.MustCompile(`(-----(?:BEGIN|END) [A-Z0-9 ]{1,40}-----|Proc-Type: 4,ENCRYPTED|DEK-Info: [A-Z0-9-]{1,20},)`),
	regexp.MustCompile(`(?i)\b((?:jdbc:)?(?:` + strings.Join(strings.Fields(strings.ReplaceAll(schemes, "+", `\+`)), "|") + `)):/`),
	regexp.MustCompile(`(?i)^(odbc|jdbc|dns|unix):`),
	regexp.MustCompile(`(?i)(?:^|[@/])(tcp[46]?|unix)\(`),
	regexp.MustCompile(`(?i)=(tcp|np|lpc):`),
	regexp.MustCompile(`(?i)\b(bearer|basic|token|apikey) \S`),
	regexp.MustCompile(`(%PASSWORD%|/\.default\b)`),
	regexp.MustCompile(`(?:"\s*:|[\[,])\s*(true|false|null)\b`),
	regexp.MustCompile(`(?m)^\s*(\[(?:libdefaults|realms|domain_realm)\])`),
	regexp.MustCompile(`/(v\d(?:\.\d)?|api)\b`),
	regexp.MustCompile(`\b(projects|subscriptions|topics)/`),
	regexp.MustCompile(`\b(arn:aws[a-z-]{0,8}:(?:iam|sts|sqs|kinesis|dynamodb|kafka|secretsmanager)):`),
	regexp.MustCompile(`:(role|user|assumed-role|stream|table)/`),
	regexp.MustCompile(`\b((?:us|eu|ap|sa|ca|me|af|il|mx|cn)(?:-gov)?-(?:central|(?:north|south)?(?:east|west)?)-\d)\b`),
	regexp.MustCompile(`(?i)\b(localhost)(?:$|[\s:/),;?"])`),
	regexp.MustCompile(`(?i)(?:^|[./="])((?:` + strings.Join(strings.Fields(strings.ReplaceAll(domains, ".", `\.`)), "|") + `))(?:$|[\s:/),;?"])`),
	regexp.MustCompile(`\w\.(invalid|example|test|local|svc)(?:$|[\s:/),;?"])`),
	// Drivers look these values up in tables that are too long to repeat.
	regexp.MustCompile(`(?i)[?& ](?:loc|timezone|charset|collation|client_encoding)=([\w%/+,-]{1,40})(?:$|[&\s])`),
}

var (
	// A reference must still name its variable.
	reference = regexp.MustCompile(`(\$\([\w.-]+\))`)

	keyAndSeparator = regexp.MustCompile(`([A-Za-z][\w.-]*(?: [A-Za-z]+){0,2})(?:\s*=\s*'?|"\s*:\s*"?|: )`)
	leadingMode     = regexp.MustCompile(`^[\w+-]+`)
	credentialKey   = regexp.MustCompile(`(?i)pass|pwd|secret|token|key$|sig|user|uid|authorization`)
	port            = regexp.MustCompile(`[:=,](\d{2,5})\b(@?)`)
)

// syntaxOf marks the bytes of a text that belong to words which a parser looks for.
func syntaxOf(text string, hasReferences bool) []bool {
	kept := make(marks, len(text))
	for _, pattern := range fixedSyntax {
		kept.addGroups(pattern, text)
	}
	if hasReferences {
		kept.addGroups(reference, text)
	}
	kept.addOptions(text)
	for _, match := range port.FindAllStringSubmatchIndex(text, -1) {
		// A number before an @ is a password, even if it is a usual port.
		isPassword := match[5] > match[4]
		if !isPassword && usualPorts[text[match[2]:match[3]]] {
			kept.add(match[2], match[3])
		}
	}
	return kept
}

// marks says of each byte of a text whether the disguise keeps it.
type marks []bool

func (m marks) add(start, end int) {
	for i := start; i < end; i++ {
		m[i] = true
	}
}

func (m marks) addGroups(pattern *regexp.Regexp, text string) {
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		m.add(match[2], match[3])
	}
}

// addOptions marks the known keys of a connection string, a query or JSON, and their modes.
func (m marks) addOptions(text string) {
	for _, match := range keyAndSeparator.FindAllStringSubmatchIndex(text, -1) {
		key := knownKeyAtEnd(text[match[2]:match[3]])
		if key == "" {
			continue
		}
		m.add(match[3]-len(key), match[3])
		mode := leadingMode.FindString(text[match[1]:])
		if isSwitch(mode) || isMode(mode) && !credentialKey.MatchString(key) {
			m.add(match[1], match[1]+len(mode))
		}
	}
}

// knownKeyAtEnd tells "Initial Catalog" from a value and a key, as in "host=db port".
func knownKeyAtEnd(words string) string {
	for words != "" && !keys[normalKey(words)] {
		_, words, _ = strings.Cut(words, " ")
	}
	return words
}
