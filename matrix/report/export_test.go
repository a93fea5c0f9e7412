package report

import (
	"io"

	"github.com/keda-compat/keda-compat/matrix"
)

// Explainer is Explain for many texts. Indexing the results takes nearly all the time, and is done once.
func Explainer(results *matrix.Results) func(w io.Writer, text string) (bool, error) {
	x := newIndex(results)
	known := x.searchIndex()
	return func(w io.Writer, text string) (bool, error) { return x.explain(w, known, text, false) }
}

// Sentence is what reports say of one scenario.
func Sentence(results *matrix.Results, name string) string { return newIndex(results).sentence(name) }

// FirstSquare is the text of the main grid's first square.
func FirstSquare(results *matrix.Results) string {
	x := newIndex(results)
	return x.squareText(x.squares()[0])
}
