package finding

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/fields"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/verdict/hpaspec"
	"github.com/keda-compat/keda-compat/internal/verdict/signature"
)

// Namespace is the name that traces give the namespace of every case.
const Namespace = "explored-case"

// difference is between two objects that both work. With no hpaField, request or jobField, it is in the counts.
type difference struct {
	signature, context string
	// hpaField is a JSONPath. hpaValue is nil if the good HPA lacks it.
	hpaField string
	hpaValue *string
	// request is a piece that only the good pair sends or, with isAdded, only the bad one.
	request string
	isAdded bool
	// jobField is a JSONPath that only the good pair's Jobs have as it was set.
	jobField string
}

// scalingDifference prefers a difference in the HPA to one in the counts, since it shows without load.
func scalingDifference(good, bad *Observation) []difference {
	if d, differs := hpaDifference(good, bad); differs {
		return []difference{d}
	}
	for _, counts := range changeBetween(good, bad).Scaling.Replicas {
		want := Count(counts.Before)
		got := Count(counts.After)
		// A count that flaps on the good pair cannot be expected of the others.
		if want == Flapping {
			continue
		}
		word := "more"
		if got == Flapping {
			word = "flapping"
		} else if got < want {
			word = "fewer"
		}
		return []difference{{signature: word + " replicas", context: fmt.Sprint(want, got)}}
	}
	return nil
}

func hpaDifference(good, bad *Observation) (d difference, differs bool) {
	want := hpaspec.Read(good.Evidence.HPA)
	got := hpaspec.Read(bad.Evidence.HPA)
	if want == nil || got == nil {
		return d, false
	}
	all := maps.Clone(want)
	maps.Copy(all, got)
	paths := slices.Sorted(maps.Keys(all))
	i := slices.IndexFunc(paths, func(path string) bool { return want[path] != got[path] })
	if i < 0 {
		return d, false
	}
	d.signature = "the HPA's " + signature.Of(paths[i])
	// An expect step names a field by its position in the stored spec, so that path is looked up here.
	top, _, _ := strings.Cut(strings.ReplaceAll(paths[i], "[", "."), ".")
	wantLeaves := fields.Leaves("spec", good.Evidence.HPA)
	gotLeaves := fields.Leaves("spec", bad.Evidence.HPA)
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(wantLeaves)), slices.Sorted(maps.Keys(gotLeaves))) {
		isSame := hpaspec.Canonical(path, strings.Trim(wantLeaves[path], `"`)) == hpaspec.Canonical(path, strings.Trim(gotLeaves[path], `"`))
		if strings.HasPrefix(path, "spec."+top) && !strings.Contains(path, ".metric.") && !isSame {
			d.hpaField = path
			if text, found := wantLeaves[path]; found {
				d.hpaValue = new(strings.Trim(text, `"`))
			}
			return d, true
		}
	}
	return d, false
}

func jobDifference(good, bad *Observation) (d difference, differs bool) {
	if good.JobField == nil || bad.JobField == nil || !good.JobField.IsKept || bad.JobField.IsKept {
		return d, false
	}
	lost := good.JobField.Path
	// Each of a Job's own blocks is one feature, and is lost whole.
	if path := keda.PathOf(lost); path[1] != "template" {
		lost = path[:2].String()
	}
	return difference{signature: "the Jobs lose " + lost, jobField: good.JobField.Path}, true
}

func requestDifference(good, bad *Observation) []difference {
	if good.Requests == nil || bad.Requests == nil {
		return nil
	}
	lost := onlyIn(good.Requests, bad.Requests)
	added := onlyIn(bad.Requests, good.Requests)
	if lost == "" && added == "" {
		return nil
	}
	// The values are the case's own, and only the keys are KEDA's.
	key := func(piece string) string {
		name, _, _ := strings.Cut(piece, "=")
		return signature.Of(name)
	}
	return []difference{{signature: fmt.Sprintf("the request has %q in place of %q", key(added), key(lost)), request: cmp.Or(lost, added), isAdded: lost == ""}}
}

// onlyIn returns the first word of some requests that none of the others has. An expect step cannot
// name the namespace.
func onlyIn(requests, others []string) string {
	rest := strings.Join(others, "\n")
	for word := range strings.FieldsSeq(strings.Join(requests, " ")) {
		if !strings.Contains(rest, word) && !strings.Contains(word, Namespace) && !strings.Contains(word, "${") {
			return word
		}
	}
	return ""
}
