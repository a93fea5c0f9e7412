package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
)

// maxListed bounds the names on one line of the account.
const maxListed = 8

// leftOut holds paths by what they are.
type leftOut map[string][]string

func (l leftOut) add(what string, paths ...string) {
	if len(paths) > 0 {
		l[what] = append(l[what], paths...)
	}
}

// forget takes back the files that turned out to be used.
func (l leftOut) forget(used map[string]bool) {
	for what, paths := range l {
		l[what] = slices.DeleteFunc(paths, func(path string) bool { return used[realOr(path)] })
	}
	maps.DeleteFunc(l, func(_ string, paths []string) bool { return len(paths) == 0 })
}

func (b *bundle) notice(format string, args ...any) {
	b.notices = append(b.notices, fmt.Sprintf(format, args...))
}

// giveUp says why the bundle's objects were not seen. If they may include one to try, that takes a cell.
func (b *bundle) giveUp(origin string, mayScale bool, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	b.notice("%s", why)
	if mayScale {
		b.untried = append(b.untried, Untried{label: label{object: b.place, details: b.details()}, Origin: origin, Why: why})
	}
}

// isObject tells an object from a whole bundle.
func (u Untried) isObject() bool { return u.label.object != u.label.details[placeDetail] }

// omissions returns a line for each thing that the results do not cover.
func (r *reader) omissions(bundles []*bundle) (lines []string) {
	said := map[string]bool{}
	for _, b := range bundles {
		for _, notice := range b.notices {
			if !said[notice] {
				said[notice] = true
				lines = append(lines, plaintext.Line("notice: "+notice))
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(r.leftOut)) {
		paths := slices.Compact(slices.Sorted(slices.Values(r.leftOut[what])))
		listed := strings.Join(paths[:min(len(paths), maxListed)], ", ")
		if len(paths) > maxListed {
			listed += fmt.Sprintf(" and %d more", len(paths)-maxListed)
		}
		lines = append(lines, plaintext.Line(fmt.Sprintf("left out: %s (%d): %s", what, len(paths), listed)))
	}
	return lines
}

func (in *Input) count(inv *inventory) string {
	forms := map[form]int{}
	for _, b := range inv.bundles {
		if b.documents != nil {
			forms[b.form]++
		}
	}
	var from []string
	for own, noun := range []string{plainFile: "file", kustomization: "kustomization", chart: "chart"} {
		if count := forms[form(own)]; count > 0 {
			from = append(from, counted(count, noun))
		}
	}
	return fmt.Sprintf("read: %s from %s; ScaledObjects and ScaledJobs to try: %d; not tried: %d",
		counted(len(inv.documents), "object"), strings.Join(from, ", "), len(in.subjects), len(in.Untried))
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
