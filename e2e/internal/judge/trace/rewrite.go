package trace

import (
	"encoding/json"
	"regexp"
)

// stringValue matches every string of a JSON text, and the colon that makes one a key.
var stringValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// Rewritten returns a copy of the trace with all of its text passed through rewrite.
func (t *Trace) Rewritten(rewrite func(string) string) *Trace {
	text, _ := json.Marshal(t) // It holds only plain data, and JSON from the API server.
	rewritten := new(Trace)
	// Only the start can fail to decode, if a secret looks like part of it.
	_ = json.Unmarshal(RewriteJSON(text, rewrite), rewritten)
	rewritten.Start = t.Start
	return rewritten
}

// RewriteJSON passes the string values of compact JSON through rewrite. The result stays valid.
func RewriteJSON(document json.RawMessage, rewrite func(string) string) json.RawMessage {
	if document == nil {
		return nil
	}
	return stringValue.ReplaceAllFunc(document, func(quoted []byte) []byte {
		var value string
		if json.Unmarshal(quoted, &value) != nil {
			return quoted
		}
		rewritten, _ := json.Marshal(rewrite(value)) // A string always marshals.
		return rewritten
	})
}
