package report

import (
	"github.com/keda-compat/keda-compat/internal/explain"
	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

// pageSearch is an explain.Index as search.js reads it.
type pageSearch struct {
	Respellings []string   `json:"respellings"`
	MaxTerms    int        `json:"maxTerms"`
	Signs       []pageSign `json:"signs"`
	Subjects    []pageHit  `json:"subjects"`
	Command     string     `json:"command"`
}

type pageSign struct {
	explain.Sign
	Hits []pageHit `json:"hits"`
}

type pageHit struct {
	explain.Hit
	// Details are positions in the page's list of details.
	Details []int `json:"details"`
}

func (x *index) pageSearch(store func(...[]detail) []int) pageSearch {
	pageHits := func(hits []explain.Hit) []pageHit {
		list := []pageHit{}
		for _, hit := range hits {
			details := store(x.hitDetails(hit))
			hit.Name = plaintext.Line(hit.Name)
			hit.Title = plaintext.Line(hit.Title)
			hit.Frame = plaintext.Line(hit.Frame)
			hit.UsualCause = plaintext.Line(hit.UsualCause)
			hit.Words = plaintext.Line(hit.Words)
			list = append(list, pageHit{hit, details})
		}
		return list
	}
	known := x.searchIndex()
	data := pageSearch{
		Respellings: explain.Respellings(),
		MaxTerms:    explain.MaxTerms,
		Signs:       []pageSign{},
		Subjects:    pageHits(known.Subjects),
		Command:     checkCommand,
	}
	for _, sign := range known.Signs {
		data.Signs = append(data.Signs, pageSign{sign, pageHits(sign.Hits)})
	}
	return data
}
