package report

import (
	"maps"
	"slices"
	"strings"
)

// maxTerms is the most words that are still a query, and not a pasted message.
const maxTerms = 20

// match is a hit, and how often the text shows it.
type match struct {
	hit
	times int
}

// search finds the known problems in a message or a log, and apart from them those that only share
// its words. search.js does the same, and testdata/search.json holds the cases of both.
func search(signs []sign, subjects []hit, text string) (matches []match, byWords []hit) {
	flat := flatten(text)
	rest, matched := flat, map[string]bool{}
	for _, s := range signs {
		expression := s.Pattern.compile()
		times := s.times(expression.FindAllStringSubmatch(rest, -1), text)
		if times == 0 {
			continue
		}
		if !s.IsSymptom {
			// A shorter message inside this one is no second problem.
			rest = expression.ReplaceAllLiteralString(rest, " | ")
		}
		for _, h := range s.Hits {
			switch {
			case h.NeedsFrame && (h.Frame == "" || !strings.Contains(flat, h.Frame)):
				byWords = append(byWords, h)
			case !s.IsSymptom || !matched[h.Name]:
				matches, matched[h.Name] = append(matches, match{h, times}), true
			}
		}
	}
	terms := strings.SplitN(flat, " ", maxTerms+1)
	if flat != "" && len(terms) <= maxTerms && matches == nil {
		for _, h := range append(allHits(signs), subjects...) {
			if !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(h.Words, term) }) {
				byWords = append(byWords, h)
			}
		}
	}
	return matches, slices.DeleteFunc(byWords, func(h hit) bool {
		isRepeat := matched[h.Name]
		matched[h.Name] = true
		return isRepeat
	})
}

// allHits has the shortest messages first, as they are those that most versions print.
func allHits(signs []sign) []hit {
	var hits []hit
	for _, s := range slices.Backward(signs) {
		hits = append(hits, s.Hits...)
	}
	return hits
}

// times counts a sign's sightings. One that must repeat counts for the object that gives it most,
// and then only if that is often, or all that the text holds.
func (s sign) times(found [][]string, text string) int {
	if s.Repeats == 0 || len(found) == 0 {
		return len(found)
	}
	byObject := map[string]int{}
	for _, groups := range found {
		byObject[groups[1]]++
	}
	most := slices.Max(slices.Collect(maps.Values(byObject)))
	if most >= s.Repeats || most > strings.Count(strings.TrimSpace(text), "\n") {
		return most
	}
	return 0
}
