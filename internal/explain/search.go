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

// Search finds the known problems in a message or a log, each of them once. If there are none, it
// returns those that only share words with the text. The page's search.js does the same, and
// matrix/report/testdata/search.json holds the cases of both.
func (x *Index) Search(text string) (matches []Match, byWords []Hit) {
	flat := flatten(text)
	for _, sign := range x.Signs {
		times := sign.times(sign.Pattern.compile().FindAllStringSubmatch(flat, -1), text)
		if times == 0 {
			continue
		}
		for _, hit := range sign.Hits {
			switch {
			case hit.Frame == "":
				matches = append(matches, Match{hit, times})
			case strings.Contains(flat, hit.Frame):
				matches = append(matches, Match{hit, strings.Count(flat, hit.Frame)})
			default:
				byWords = append(byWords, hit)
			}
		}
	}
	if matches != nil {
		return lo.UniqBy(matches, func(match Match) string { return match.Name }), nil
	}
	return nil, lo.UniqBy(append(byWords, x.withAllWords(strings.ToLower(flat))...), func(hit Hit) string { return hit.Name })
}

// withAllWords returns the hits that have every word of a short query.
func (x *Index) withAllWords(query string) []Hit {
	terms := strings.SplitN(query, " ", MaxTerms+1)
	if query == "" || len(terms) > MaxTerms {
		return nil
	}
	hits := lo.FlatMap(x.Signs, func(sign Sign, _ int) []Hit { return sign.Hits })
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
