// Package redact hides a user's secrets in messages and logs.
package redact

import "strings"

// Redactor hides a fixed set of values. It is safe for concurrent use, and nil hides nothing.
type Redactor struct{ values []string }

// String returns s with every secret replaced by a mark.
func (r *Redactor) String(s string) string {
	if r == nil {
		return s
	}
	for _, value := range r.values {
		s = strings.ReplaceAll(s, value, "[redacted]")
	}
	return s
}
