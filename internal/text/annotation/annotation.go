// Package annotation writes the workflow commands with which GitHub Actions shows a message on a
// file and line. All that they hold stays text.
package annotation

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

// Level is how GitHub shows an annotation.
type Level string

// The levels, the worst first.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Notice  Level = "notice"
)

// Annotation is one message.
type Annotation struct {
	Level Level
	// Origin is "file:line". With any other, the message is about the whole job.
	Origin         string
	Title, Message string
}

var (
	fileAndLine     = regexp.MustCompile(`^(.+):([1-9]\d*)$`)
	messageEscapes  = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// String is the command, which must stand on a line of its own.
func (a Annotation) String() string {
	property := func(text string) string { return propertyEscapes.Replace(plaintext.Line(text)) }
	place := ""
	match := fileAndLine.FindStringSubmatch(a.Origin)
	if match != nil && match[1] != "stdin" {
		place = fmt.Sprintf("file=%s,line=%s,", property(inWorkspace(match[1])), match[2])
	}
	return fmt.Sprintf("::%s %stitle=%s::%s", a.Level, place, property(a.Title), messageEscapes.Replace(plaintext.Block(a.Message)))
}

// inWorkspace names a file from the repository's root, as GitHub does, whichever directory a step runs in.
func inWorkspace(file string) string {
	// If either fails, the path is empty.
	absolute, _ := filepath.Abs(file)
	relative, _ := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute)
	return cmp.Or(relative, filepath.Clean(file))
}
