package explain

import (
	"slices"
	"strings"

	"github.com/samber/lo"
)

// MaxTerms is the most words that are still a query, and not a pasted message.
const MaxTerms = 20

// Match is a hit, and how often the text shows it.
type Match struct {
	Hit
	Times int
}

// Search finds the known problems in a message or a log, each of them once. Apart from them, it
// returns those that only share words with the text. The page's search.js does the same, and
// matrix/report/testdata/search.json holds the cases of both.
func (x *Index) Search(text string) (matches []Match, byWords []Hit) {
	flat := flatten(text)
	rest := flat
	position := map[string]int{}
	for _, sign := range x.Signs {
		expression := sign.Pattern.compile()
		times := sign.times(expression.FindAllStringSubmatch(rest, -1), text)
		if times == 0 {
			continue
		}
		if !sign.IsSymptom {
			// A shorter message inside this one is no second problem.
			rest = expression.ReplaceAllLiteralString(rest, " | ")
		}
		for _, hit := range sign.Hits {
			switch i, isMatched := position[hit.Name]; {
			case hit.NeedsFrame && (hit.Frame == "" || !strings.Contains(flat, hit.Frame)):
				byWords = append(byWords, hit)
			case !isMatched:
				position[hit.Name] = len(matches)
				matches = append(matches, Match{hit, times})
			case !sign.IsSymptom:
				matches[i].Times += times
			}
		}
	}
	if matches == nil {
		byWords = append(byWords, x.withAllWords(flat)...)
	}
	byWords = lo.UniqBy(byWords, func(hit Hit) string { return hit.Name })
	return matches, lo.Reject(byWords, func(hit Hit, _ int) bool { return lo.HasKey(position, hit.Name) })
}

// withAllWords returns the hits that have every word of a short query. The shortest messages come
// first, as they are those that most versions print.
func (x *Index) withAllWords(query string) []Hit {
	terms := strings.SplitN(query, " ", MaxTerms+1)
	if query == "" || len(terms) > MaxTerms {
		return nil
	}
	var hits []Hit
	for _, sign := range slices.Backward(x.Signs) {
		hits = append(hits, sign.Hits...)
	}
	return lo.Filter(append(hits, x.Subjects...), func(hit Hit, _ int) bool {
		return lo.EveryBy(terms, func(term string) bool { return strings.Contains(hit.Words, term) })
	})
}

// times counts how often a sign was found. One that must repeat counts for the object that gives it
// most, and then only if that is often, or all that the text holds.
func (s Sign) times(found [][]string, text string) int {
	if s.Repeats == 0 || len(found) == 0 {
		return len(found)
	}
	byObject := lo.CountValuesBy(found, func(groups []string) string { return groups[1] })
	most := slices.Max(lo.Values(byObject))
	if most >= s.Repeats || most > strings.Count(strings.TrimSpace(text), "\n") {
		return most
	}
	return 0
}
