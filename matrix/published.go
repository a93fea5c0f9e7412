package matrix

import (
	"bytes"
	_ "embed"
)

//go:embed published.json.gz
var published []byte

// Published returns the run of the whole matrix that ships with this release.
func Published() (*Results, error) {
	return decodeResults("published.json.gz", bytes.NewReader(published))
}
