package report

import "github.com/keda-compat/keda-compat/internal/text/plaintext"

// pageSearch is all that search takes, for search.js.
type pageSearch struct {
	Respellings []string   `json:"respellings"`
	MaxTerms    int        `json:"maxTerms"`
	Signs       []pageSign `json:"signs"`
	Subjects    []pageHit  `json:"subjects"`
	Command     string     `json:"command"`
}

type pageSign struct {
	sign
	Hits []pageHit `json:"hits"`
}

type pageHit struct {
	hit
	Details []int `json:"details"`
}

func (x *index) pageSearch(store func(...[]detail) []int) pageSearch {
	stored := func(hits []hit) []pageHit {
		list := []pageHit{}
		for _, h := range hits {
			h.Name, h.Title, h.Words = plaintext.Line(h.Name), plaintext.Line(h.Title), plaintext.Line(h.Words)
			list = append(list, pageHit{h, store(h.details)})
		}
		return list
	}
	data := pageSearch{respellings(), maxTerms, []pageSign{}, stored(x.subjectHits()), checkCommand}
	for _, s := range x.signs() {
		data.Signs = append(data.Signs, pageSign{s, stored(s.Hits)})
	}
	return data
}
