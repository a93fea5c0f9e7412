package rehearsal

import (
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/scalingtext"
	"github.com/keda-compat/keda-compat/matrix"
)

func (r *Rehearsal) printShift(p *page, found shift) {
	headline := "behaves differently"
	if !found.isProblem() {
		headline = "sends another request"
	}
	origin := found.object.Answers[found.step][Created].Origin
	p.line("  %s (%s) at %s: %s", found.object.Name, origin, r.stepName(found.step), headline)
	for _, count := range found.replicas {
		p.line("    %s at %s", count.difference.String(), r.stepName(count.step))
	}
	for _, request := range found.requests {
		p.line("    %s at %s", request.difference.String(), r.stepName(request.step))
	}
}

func (r *Rehearsal) printFine(p *page, objects []Object) {
	if objects != nil {
		p.line("\nFine: these keep working, and can be applied and created, at every step")
	}
	for _, object := range objects {
		caveat := ""
		if object.hasUnreadTrigger() {
			caveat = ": " + scalingtext.NotReadMark + " as far as was seen; a trigger is not read"
		}
		p.line("  %s (%s)%s", object.Name, object.Answers[0][Stored].Origin, caveat)
		line := scalingtext.Line(object.loaded()...)
		if line != "" {
			p.line("    %s", line)
		}
	}
}

func (o Object) hasUnreadTrigger() bool {
	return slices.ContainsFunc(o.loaded(), func(cell *matrix.Cell) bool { return len(scalingtext.NotRead(cell)) > 0 })
}

func (r *Rehearsal) printUnread(p *page, objects []Object) {
	if objects != nil {
		p.line("\n%s Not read: KEDA got no value for these triggers, so a change in how they scale would go unseen", scalingtext.NotReadMark)
	}
	for _, object := range objects {
		p.line("  %s (%s)", object.Name, object.Answers[0][Stored].Origin)
		var triggers []string
		steps := map[string][]string{}
		for step, cell := range object.loaded() {
			for _, trigger := range scalingtext.NotRead(cell) {
				if steps[trigger] == nil {
					triggers = append(triggers, trigger)
				}
				steps[trigger] = append(steps[trigger], r.stepName(step))
			}
		}
		for _, trigger := range triggers {
			when := strings.Join(steps[trigger], ", ")
			if len(steps[trigger]) == len(r.Steps) {
				when = "every step"
			}
			p.detail("not read at "+when, trigger)
		}
	}
}
