package manifest

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

var (
	logLine = regexp.MustCompile(`^(W(ARNING|arning): |[IWEF]\d{4} \d\d:\d\d:\d\d|\w+\.go:\d+: |(time=\S+ )?level=[A-Z]+ |Pulled: |Digest: sha256:|\$ \w|Release "[^"]*" (has been upgraded|does not exist))`)
	// After one of these, the output may lack anything.
	errorLine   = regexp.MustCompile(`^([Ee]rror: \S+ \S|Error from server|Unable to connect to the server|The connection to the server)`)
	helmHeading = regexp.MustCompile(`^(NAME: \S+|LAST DEPLOYED: .*|HOOKS:|MANIFEST:|NOTES:)\s*$`)
	hasKind     = regexp.MustCompile(`\bkind["']?\s*:`)
	fence       = regexp.MustCompile("(?m)^(```|~~~).*")
)

// withoutCapture blanks what a terminal or a page puts around manifests, and keeps the lines'
// numbers. It returns the first line that it took for a program's message, or 0.
func withoutCapture(text []byte) (clean []byte, firstMessage int, err error) {
	clean = make([]byte, 0, len(text))
	hasSources := bytes.Contains(text, []byte("# Source: "))
	// heading is that of the words of Helm's own that the line is in, if any.
	heading, offset, number := "", 0, 0
	for line := range bytes.Lines(text) {
		rest := text[offset:]
		isBlanked := heading != ""
		offset += len(line)
		number++
		switch {
		case bytes.HasPrefix(line, []byte("---")) && bytes.HasPrefix(rest[len(line):], []byte("# Source: ")):
			heading, isBlanked = "", false
		case heading == "NOTES:" && bytes.HasPrefix(line, []byte("kind: ")):
			return nil, 0, &yamlfile.Error{Line: number, Message: "this object stands in Helm's notes, which are no manifests; use `helm template`, and give other files by name"}
		case line[0] <= ' ':
		case hasSources && helmHeading.Match(line):
			heading, isBlanked = string(bytes.TrimSpace(line)), true
		case isBlanked:
		case errorLine.Match(line):
			return nil, 0, &yamlfile.Error{Line: number, Message: "this line is an error of the command whose output this is, so objects may be missing; mend that, and capture it again"}
		case logLine.Match(line):
			isBlanked = true
			if firstMessage == 0 {
				firstMessage = number
			}
		}
		if isBlanked {
			line = []byte("\n")
		}
		clean = append(clean, line...)
	}
	return withoutMarkdown(clean), firstMessage, nil
}

// withoutMarkdown makes each fence a separator, and blanks the stretches that hold no object.
func withoutMarkdown(text []byte) []byte {
	if !bytes.Contains(text, []byte("```")) && !bytes.Contains(text, []byte("~~~")) {
		return text
	}
	stretches := fence.Split(string(text), -1)
	for i, stretch := range stretches {
		if len(stretches) > 1 && (!hasKind.MatchString(stretch) || !strings.Contains(stretch, "apiVersion")) && !strings.Contains(stretch, "triggers:") {
			stretches[i] = strings.Repeat("\n", strings.Count(stretch, "\n"))
		}
	}
	return []byte(strings.Join(stretches, "---"))
}

const (
	oddSpace        = `[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}]`
	oddSpaceMessage = "this line has a no-break space, or another special one, where YAML needs a plain space; replace it"
)

var (
	oddSpaceInLine  = regexp.MustCompile(`(?m)(^ *-?|:)` + oddSpace)
	oddSpaceInKey   = regexp.MustCompile(oddSpace)
	oddSpaceInValue = regexp.MustCompile(`^(-|[\w./-]+:)?` + oddSpace + `|^\S+` + oddSpace + `$`)
)

// oddSpaceIn looks through a text that does not parse.
func oddSpaceIn(text []byte) error {
	if span := oddSpaceInLine.FindIndex(text); span != nil {
		return faultAt(text, span[0], oddSpaceMessage)
	}
	return nil
}

// oddSpaceAt looks through a document, in which such a space has become a part of a key or a value.
func oddSpaceAt(node *yaml.Node, isKey bool) error {
	pattern := oddSpaceInValue
	if isKey {
		pattern = oddSpaceInKey
	}
	if node.Style == 0 && strings.ContainsFunc(node.Value, func(c rune) bool { return c >= 0x80 }) && pattern.MatchString(node.Value) {
		return yamlfile.At(node, oddSpaceMessage)
	}
	for i, member := range node.Content {
		if err := oddSpaceAt(member, node.Kind == yaml.MappingNode && i%2 == 0); err != nil {
			return err
		}
	}
	return nil
}
