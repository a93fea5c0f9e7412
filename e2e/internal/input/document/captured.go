package document

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

var (
	logLine = regexp.MustCompile(`^(W(ARNING|arning): |[IWEF]\d{4} \d\d:\d\d:\d\d|\w+\.go:\d+: |(time=\S+ )?level=[A-Z]+ |Pulled: |Digest: sha256:|\$ \w|Release "[^"]*" (has been upgraded|does not exist))`)
	// A command that printed an error may have left out any object.
	errorLine   = regexp.MustCompile(`^([Ee]rror: \S+ \S|Error from server|Unable to connect to the server|The connection to the server)`)
	helmHeading = regexp.MustCompile(`^(NAME: \S+|LAST DEPLOYED: .*|HOOKS:|MANIFEST:|NOTES:)\s*$`)
	hasKind     = regexp.MustCompile(`\bkind["']?\s*:`)
	fence       = regexp.MustCompile("(?m)^(```|~~~).*")
)

// WithoutCapture blanks what a terminal or a Markdown page puts around manifests, so that the other
// lines keep their numbers. It also returns the first line that it took for a program's message, or 0.
func (b Budget) WithoutCapture(text []byte) (clean []byte, firstMessage int, err error) {
	// This counts on a copy of the budget, only to refuse a huge text before any work is done on it.
	if err := b.spend(text); err != nil {
		return nil, 0, err
	}
	clean = make([]byte, 0, len(text))
	hasSources := bytes.Contains(text, []byte("# Source: "))
	// heading is set inside a section of Helm's own words, such as "NOTES:".
	var heading string
	var offset, number int
	for line := range bytes.Lines(text) {
		isBlanked := heading != ""
		offset += len(line)
		number++
		switch {
		case bytes.HasPrefix(line, []byte("---")) && bytes.HasPrefix(text[offset:], []byte("# Source: ")):
			heading = ""
			isBlanked = false
		case heading == "NOTES:" && bytes.HasPrefix(line, []byte("kind: ")):
			return nil, 0, &yamlfile.Error{Line: number, Message: "this object stands in Helm's notes, which are no manifests; use `helm template`, and give other files by name"}
		case line[0] <= ' ':
			// An indented line belongs to whatever came before it.
		case hasSources && helmHeading.Match(line):
			heading = string(bytes.TrimSpace(line))
			isBlanked = true
		case isBlanked:
		case errorLine.Match(line):
			return nil, 0, &yamlfile.Error{Line: number, Message: "this line is an error of the command whose output this is, so objects may be missing; mend that, and capture it again"}
		case logLine.Match(line):
			isBlanked = true
			firstMessage = cmp.Or(firstMessage, number)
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
		holdsObject := hasKind.MatchString(stretch) && strings.Contains(stretch, "apiVersion") || strings.Contains(stretch, "triggers:")
		if len(stretches) > 1 && !holdsObject {
			stretches[i] = strings.Repeat("\n", strings.Count(stretch, "\n"))
		}
	}
	return []byte(strings.Join(stretches, "---"))
}
