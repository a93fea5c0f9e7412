package yamlfile

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Encode writes a value as this project's files are written, indented by two.
func Encode(value any) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(value), encoder.Close()); err != nil {
		return "", err
	}
	return text.String(), nil
}
