package matrix

// Schema is what a KEDA release's CRDs accept, by kind and path, as in "ScaledObject spec.triggers[].type".
type Schema map[string]Field

// Field is what a CRD demands of one field.
type Field struct {
	Type     string `json:"type,omitempty"`
	Required bool   `json:"required,omitempty"`
	// Min and Max bound a number, the length of a text, or the items of a list.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// Enum and Default are JSON text.
	Enum    []string `json:"enum,omitempty"`
	Default string   `json:"default,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	// Rules are CEL expressions.
	Rules []string `json:"rules,omitempty"`
}
