package build

import (
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// Label is a cell's name, and the details that can tell it from others of that name.
type Label struct {
	Name    string
	details [detailCount]string
}

// The details are tried in this order.
const (
	kindDetail = iota
	placeDetail
	clusterDetail
	deployerDetail
	choiceDetail
	detailCount
)

func (b *Bundle) label(name string) Label {
	l := Label{Name: name}
	l.details[placeDetail] = b.Place
	if b.deployer != nil {
		l.details[clusterDetail] = "from " + b.firstDeployer.Bundle.Place
		l.details[deployerDetail] = "as " + b.deployer.Name
	}
	return l
}

// Label is for a ScaledObject or a ScaledJob that is tried with the chosen versions of what it refers to.
func (o *Object) Label(chosen []*Object) Label {
	l := o.Bundle.label(o.ID().Namespace + "/" + o.Name)
	if o.Kind == keda.ScaledJob {
		l.details[kindDetail] = o.Kind
	}
	if len(chosen) > 0 {
		places := lo.Map(chosen, func(other *Object, _ int) string { return other.Bundle.Place })
		l.details[choiceDetail] = "with " + strings.Join(places, " and ")
	}
	return l
}

// LabelWithKind is for an object of any other kind.
func (o *Object) LabelWithKind() Label {
	return o.Bundle.label(o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"))
}

// UniqueNames gives each label a name of its own, with only the details that it takes for that.
func UniqueNames(labels []Label) []string {
	names := lo.Map(labels, func(l Label, _ int) string { return l.Name })
	suffixes := make([][]string, len(labels))
	for detail := range detailCount {
		// values holds the different values of this detail among the labels that have one name so far.
		values := map[string][]string{}
		for i, name := range names {
			values[name] = append(values[name], labels[i].details[detail])
		}
		values = lo.MapValues(values, func(all []string, _ string) []string { return lo.Uniq(all) })
		for i, name := range names {
			if own := labels[i].details[detail]; own != "" && len(values[name]) > 1 {
				suffixes[i] = append(suffixes[i], own)
				names[i] = fmt.Sprintf("%s (%s)", labels[i].Name, strings.Join(suffixes[i], ", "))
			}
		}
	}
	taken := map[string]bool{}
	for i, name := range names {
		for number := 2; taken[names[i]]; number++ {
			names[i] = fmt.Sprintf("%s #%d", name, number)
		}
		taken[names[i]] = true
	}
	return names
}

// Identity is equal for the objects that one could have become by a change.
func (l Label) Identity() string { return l.Name + " " + l.details[kindDetail] }

// Whereabouts says how the object is deployed. It holds paths, as the user named them.
func (l Label) Whereabouts() string { return strings.Join(l.details[placeDetail:], "\n") + "\n" }
