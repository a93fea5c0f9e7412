package helm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// Merge returns the JSON of several files of values, of which a later one wins. It passes over a broken one.
func Merge(all []Values) json.RawMessage {
	merged := json.RawMessage("{}")
	for _, file := range all {
		var own map[string]json.RawMessage
		document.DecodeYAML(file.Content, &own)
		if next, err := jsonpatch.MergePatch(merged, []byte(keda.ValueOf(own))); err == nil && own != nil {
			merged = next
		}
	}
	return merged
}

// pathElement matches a key, in which a dot may be escaped, or an index.
var pathElement = regexp.MustCompile(`\[(\d{1,3})\]|((?:\\.|[^.\[\\])+)`)

// MergedValues returns a release's own values without running helm. What an assignment sets is text.
func (r Release) MergedValues() *keda.Document {
	merged := keda.Edit(Merge(append([]Values{{Content: r.Defaults}}, r.Values...)))
	for _, assignment := range r.Assignments {
		var path keda.Path
		for _, element := range pathElement.FindAllStringSubmatch(assignment.Path, -1) {
			path = append(path, cmp.Or(element[1], escape.ReplaceAllString(element[2], "$1")))
		}
		value := keda.ValueOf(assignment.Value)
		if !assignment.IsText && strings.HasPrefix(assignment.Value, "{") {
			value = keda.ValueOf(strings.Split(strings.Trim(assignment.Value, "{}"), ","))
		}
		merged.Set(path, value)
	}
	return merged
}

// CheckValues returns the error, with its line, for a file that Merge would pass over.
func CheckValues(file Values) error { return new(values).addFile(file.Name, file.Content) }
