package play

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/util/jsonpath"

	"github.com/keda-compat/keda-compat/e2e/internal/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// enoughSyncs is how often the HPA controller must look at a target, beyond any fallback
// threshold, before replicas that stay wrong are a finding.
const enoughSyncs = 10

// defaultPollingInterval is KEDA's, in seconds.
const defaultPollingInterval = 30

// expect waits until the step holds, or until the controller responsible has demonstrably run.
func (p *player) expect(ctx context.Context, expect *scenarios.Expect) error {
	hasRun := p.operatorHasRun
	if dependsOnScaling(expect) {
		hasRun = (&scalingWitness{player: p, expect: expect, since: -1, start: time.Now(), next: time.Now().Add(witnessPause)}).hasRun
	}
	var unmet string
	err := poll(ctx, func() (_ bool, err error) {
		if unmet, err = p.compare(ctx, expect); unmet == "" || err != nil {
			return true, err
		}
		if ran, err := hasRun(ctx); !ran || err != nil {
			return false, err
		}
		unmet, err = p.compare(ctx, expect)
		return true, err
	})
	if cause := context.Cause(ctx); errors.Is(cause, errTimeout) {
		return fmt.Errorf("%w: nothing shows that the controller responsible has run; %s", cause, unmet)
	}
	if err == nil && p.evidence.Unmet == "" {
		p.evidence.Unmet = unmet
	}
	return err
}

// dependsOnScaling tells what polls and the HPA controller bring about from what a reconcile does.
func dependsOnScaling(expect *scenarios.Expect) bool {
	return expect.Kind == "Job" || slices.ContainsFunc(slices.Collect(maps.Keys(expect.Fields)), func(path string) bool {
		path = strings.TrimLeft(path, "$.")
		return path == "spec.replicas" || strings.HasPrefix(path, "status")
	})
}

func (p *player) operatorHasRun(ctx context.Context) (bool, error) { return true, p.afterChange(ctx) }

// scalingWitness counts the HPA controller's looks at the target while it has what it needs.
type scalingWitness struct {
	*player
	expect *scenarios.Expect
	since  int
	start  time.Time
	// next is when to look again. Each look asks much of the cluster that is being waited for.
	next time.Time
}

func (w *scalingWitness) hasRun(ctx context.Context) (bool, error) {
	if time.Now().Before(w.next) {
		return false, nil
	}
	w.next = time.Now().Add(witnessPause)
	subject, err := w.storedSubject(ctx)
	if err != nil || subject == nil {
		return true, err
	}
	hpa, _, err := w.hpasOf(ctx, subject)
	if err != nil || subject.GetKind() == "ScaledJob" {
		return false, err
	}
	spec := readScalable(subject).Spec
	// KEDA's own polls must have had their turn too.
	polled := time.Since(w.start) > 2*time.Duration(cmp.Or(spec.PollingInterval, defaultPollingInterval))*time.Second
	if hpa == nil {
		return polled, nil
	}
	syncs := w.monitor.Namespace(w.namespace).HPASyncs
	if w.since < 0 || w.isOthersWork(hpa) || w.monitor.MetricsFlow(ctx) != nil {
		w.since = syncs
	}
	return polled && syncs-w.since >= enoughSyncs+spec.Fallback.FailureThreshold, nil
}

// isOthersWork reports that the HPA controller is holding back on purpose, or that scaling to or
// from zero is at stake. That is done by KEDA's polls, which leave no trace to count.
func (w *scalingWitness) isOthersWork(hpa *kube.Object) bool {
	replicas := w.expect.Fields["spec.replicas"]
	return replicas != nil && *replicas == "0" || kube.ConditionOf(hpa, "ScalingActive").Reason == "ScalingDisabled" ||
		strings.HasSuffix(kube.ConditionOf(hpa, "AbleToScale").Reason, "Stabilized") ||
		slices.Contains([]string{"ScaleUpLimit", "ScaleDownLimit"}, kube.ConditionOf(hpa, "ScalingLimited").Reason)
}

// compare returns how the cluster differs from what is expected, or nothing.
func (p *player) compare(ctx context.Context, expect *scenarios.Expect) (string, error) {
	ref := p.ref(scenarios.Reference{APIVersion: expect.APIVersion, Kind: expect.Kind, Name: expect.Name})
	if expect.Count != nil {
		objects, err := p.client.List(ctx, ref)
		var names []string
		for _, object := range objects {
			names = append(names, object.GetName())
		}
		if err != nil || len(objects) == *expect.Count {
			return "", err
		}
		return fmt.Sprintf("expected %d of kind %s, but there are %d: %s", *expect.Count, ref.Kind, len(objects), strings.Join(names, ", ")), nil
	}
	switch object, err := p.client.Get(ctx, ref); {
	case err != nil || object == nil && expect.Absent:
		return "", err
	case object == nil:
		return fmt.Sprintf("expected %s, but there is none", ref), nil
	case expect.Absent:
		return fmt.Sprintf("expected no %s, but it is there", ref), nil
	default:
		return compareFields(object, expect.Fields)
	}
}

func compareFields(object *kube.Object, fields map[string]*string) (string, error) {
	var differences []string
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		var seen bytes.Buffer
		expression := jsonpath.New(path).AllowMissingKeys(true)
		if err := expression.Parse("{." + path + "}"); err != nil {
			return "", err
		}
		// An index past the end of a list is an error, and means that the field is absent.
		_ = expression.Execute(&seen, object.Object)
		got, want := seen.String(), ""
		if fields[path] != nil {
			want = *fields[path]
		}
		if got != want {
			differences = append(differences, fmt.Sprintf("%s is %s, not %s", path, orAbsent(got), orAbsent(want)))
		}
	}
	if differences == nil {
		return "", nil
	}
	return fmt.Sprintf("in %s, %s", kube.RefOf(object), strings.Join(differences, "; ")), nil
}

func orAbsent(value string) string {
	if value == "" {
		return "absent"
	}
	return value
}
