package route

import (
	"fmt"
	"strings"

	"github.com/keda-compat/keda-compat/matrix"
)

// SplitEnd reads the value of --from or --to, such as 1.30/2.17.
func SplitEnd(flag, text string) (kubernetes, keda string, err error) {
	kubernetes, keda, _ = strings.Cut(text, "/")
	if kubernetes == "" || keda == "" {
		return "", "", fmt.Errorf("%s takes a Kubernetes and a KEDA version, such as %[1]s 1.30/2.17", flag)
	}
	return kubernetes, keda, nil
}

// End finds the one pair of the matrix that the value of a flag such as --from names.
func End(m *matrix.Matrix, flag, text string) (matrix.Pair, error) {
	kubernetes, keda, err := SplitEnd(flag, text)
	if err != nil {
		return matrix.Pair{}, err
	}
	pairs, err := m.Select(kubernetes, keda)
	switch {
	case err != nil:
		return matrix.Pair{}, fmt.Errorf("%s: %w", flag, err)
	case len(pairs) > 1:
		return matrix.Pair{}, fmt.Errorf("%s takes one pair, and %q names %d", flag, text, len(pairs))
	}
	return pairs[0], nil
}
