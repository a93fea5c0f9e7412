package manifest

import (
	"fmt"
	"slices"
	"strings"
)

// label is a cell's name, and what can tell it from others of that name.
type label struct {
	object  string
	details details
}

// details are in the order in which they are tried.
type details [choiceDetail + 1]string

const (
	kindDetail = iota
	placeDetail
	entryDetail
	deployerDetail
	choiceDetail
)

func (b *bundle) details() details {
	if b.deployer == nil {
		return details{placeDetail: b.place}
	}
	return details{placeDetail: b.place, entryDetail: "from " + b.entry.bundle.place, deployerDetail: "as " + b.deployer.name}
}

func labelOf(d *document, chosen []*document) label {
	l := label{d.identity().namespace + "/" + d.name, d.bundle.details()}
	if d.kind == kindScaledJob {
		l.details[kindDetail] = d.kind
	}
	var places []string
	for _, other := range chosen {
		places = append(places, other.bundle.place)
	}
	if places != nil {
		l.details[choiceDetail] = "with " + strings.Join(places, " and ")
	}
	return l
}

// labelWithKind is for an object that is no ScaledObject or ScaledJob.
func labelWithKind(d *document) label {
	return label{d.kind + " " + strings.TrimPrefix(d.namespace+"/"+d.name, "/"), d.bundle.details()}
}

// namesOf gives each label a name of its own, with only the details that it takes for that.
func namesOf(labels []label) []string {
	suffixes := make([][]string, len(labels))
	names := make([]string, len(labels))
	for i, l := range labels {
		names[i] = l.object
	}
	for detail := range len(details{}) {
		first, differs := map[string]string{}, map[string]bool{}
		for i, name := range names {
			own := labels[i].details[detail]
			if _, isSeen := first[name]; !isSeen {
				first[name] = own
			}
			differs[name] = differs[name] || first[name] != own
		}
		for i, name := range slices.Clone(names) {
			if own := labels[i].details[detail]; differs[name] && own != "" {
				suffixes[i] = append(suffixes[i], own)
				names[i] = fmt.Sprintf("%s (%s)", labels[i].object, strings.Join(suffixes[i], ", "))
			}
		}
	}
	taken := map[string]bool{}
	for i, name := range slices.Clone(names) {
		for number := 2; taken[names[i]]; number++ {
			names[i] = fmt.Sprintf("%s #%d", name, number)
		}
		taken[names[i]] = true
	}
	return names
}
