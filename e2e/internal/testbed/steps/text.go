package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

// expectText looks for a text in all that has been seen so far. That it has not come counts only
// once the operator, its polls and the HPA controller have had their time.
func (r *run) expectText(ctx context.Context, expect *scenarios.Expect) error {
	clock := r.newRestClock(ctx)
	var sample trace.Sample
	err := poll(ctx, func(ctx context.Context) (waited bool, err error) {
		// A warning comes with the API server's answer, or never.
		waited = expect.Warning != ""
		if !waited {
			waited, err = clock.isAtRest(ctx, clock.start, question{aboutStatus: true})
		}
		if err != nil {
			return false, err
		}
		place, texts, err := r.textsFor(ctx, expect)
		sample = sampleText(expect, place, texts)
		found := (sample.Mismatch == "") != expect.Absent
		return found || waited, err
	})
	r.trace.Add(trace.Event{Expectation: &trace.Expectation{Samples: []trace.Sample{sample}, AtRest: err == nil}})
	return err
}

// textsFor returns the texts among which an expect step looks, and what to call one of them.
func (r *run) textsFor(ctx context.Context, expect *scenarios.Expect) (place string, texts []string, err error) {
	switch {
	case expect.Event != "":
		texts, err = r.keda.Events(ctx, r.namespace.Name)
		return "Event", texts, err
	case expect.Log != "":
		err = r.keda.Logs.Read(ctx)
		return "line of the operator's log", []string{r.keda.Logs.Found(r.namespace.Name, expect.Log)}, err
	case expect.Warning != "":
		for _, event := range r.trace.Events {
			if event.Admission != nil {
				texts = append(texts, event.Admission.Warnings...)
			}
		}
		return "admission warning", texts, nil
	}
	texts, err = r.requests()
	return "request", texts, err
}

func sampleText(expect *scenarios.Expect, place string, texts []string) trace.Sample {
	wanted := cmp.Or(expect.Event, expect.Log, expect.Warning, expect.Request)
	i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, wanted) })
	switch {
	case i >= 0 && expect.Absent:
		return trace.Sample{Value: texts[i], Mismatch: fmt.Sprintf("expected no %s with %q, but there is: %s", place, wanted, texts[i])}
	case i >= 0:
		return trace.Sample{Value: texts[i]}
	case expect.Absent:
		return trace.Sample{Value: "no such " + place}
	}
	sample := trace.Sample{Value: "no such " + place, Mismatch: fmt.Sprintf("no %s has %q", place, wanted)}
	if expect.Request != "" && texts != nil {
		sample.Mismatch += "; KEDA sent " + strings.Join(texts, "; ")
	}
	return sample
}
