package yamlfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Error is a fault at one place of a file that a user wrote.
type Error struct {
	File    string
	Line    int // 0 if the fault has no single line
	Message string
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	case e.Line == 0:
		return fmt.Sprintf("%s: %s", e.File, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// At reports a fault at node. In adds the file's name later.
func At(node *yaml.Node, format string, args ...any) error {
	return &Error{Line: node.Line, Message: fmt.Sprintf(format, args...)}
}

var linePrefix = regexp.MustCompile(`(?s)^(?:yaml: )?(?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

// In places an error from At or from the YAML library in the named file.
func In(file string, err error) error {
	if err == nil {
		return nil
	}
	parts := linePrefix.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	message := parts[2]
	if strings.Contains(message, "tab character") || strings.Contains(message, "cannot start any token") {
		message += "; indent with spaces, and quote a value that starts with a special character"
	}
	return &Error{File: file, Line: line, Message: message}
}
