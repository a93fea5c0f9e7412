package steps

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// playCountedPods gives each kubernetes-workload trigger so many pods to count.
func (l *LoadTest) playCountedPods(ctx context.Context, count int) error {
	if l.counted == nil {
		var target *podLabels
		if l.target.hasPods() {
			target = &l.target.podLabels
		}
		sets, err := labelsOfCountedPods(l.scalable.Spec.Triggers, target)
		if err != nil || len(sets) == 0 {
			return err
		}
		for i, set := range sets {
			metadata := metav1.ObjectMeta{Labels: set, Annotations: map[string]string{countedAnnotation: "true"}}
			l.counted = append(l.counted, l.newBarePods(fmt.Sprint("counted", i), corev1.PodTemplateSpec{ObjectMeta: metadata}))
		}
	}
	if l.target == nil {
		return l.setCountedPods(ctx, count)
	}
	// The pods come one by one, and the HPA's tolerance would keep whatever count it had reached
	// shortly before the last. So the target's status is held until the HPA has seen them all.
	return l.target.whileStatusIsHeld(ctx, func() error {
		if err := l.setCountedPods(ctx, count); err != nil {
			return err
		}
		return l.awaitHPA(ctx)
	})
}

func (l *LoadTest) setCountedPods(ctx context.Context, count int) error {
	for _, set := range l.counted {
		if err := set.setCount(ctx, count); err != nil {
			return err
		}
	}
	return nil
}

// awaitHPA returns once the HPA controller has read its metrics anew.
func (l *LoadTest) awaitHPA(ctx context.Context) error {
	if err := l.keda.Logs.Read(ctx); err != nil {
		return err
	}
	// A pass shows as it begins, so it takes one more to know that it has ended.
	firstPass := l.hpaPasses()
	return l.keda.Logs.Await(ctx, func() bool { return l.hpaPasses()-firstPass > shortRest.passes })
}

// labelsOfCountedPods returns the labels of as few sets of pods as it can, such that the podSelector
// of each kubernetes-workload trigger matches exactly one set. target is nil if the target has no pods.
func labelsOfCountedPods(triggers []keda.Trigger, target *podLabels) ([]labels.Set, error) {
	var selectors []labels.Selector
	for _, trigger := range triggers {
		if trigger.Type != keda.KubernetesWorkload {
			continue
		}
		selector, err := labels.Parse(trigger.Metadata["podSelector"])
		if err != nil {
			return nil, limitError("its podSelector cannot be read: " + err.Error())
		}
		selectors = append(selectors, selector)
	}

	var groups []labels.Requirements
	for _, selector := range selectors {
		own, _ := selector.Requirements()
		canShare := slices.IndexFunc(groups, func(group labels.Requirements) bool {
			return labelsThatMeet(slices.Concat(group, own)) != nil
		})
		switch {
		case labelsThatMeet(own) == nil:
			return nil, limitError(fmt.Sprintf("no pod can match the podSelector %q", selector))
		case canShare >= 0:
			groups[canShare] = slices.Concat(groups[canShare], own)
		default:
			groups = append(groups, own)
		}
	}
	var sets []labels.Set
	for _, group := range groups {
		sets = append(sets, labelsThatMeet(group))
	}
	return sets, checkOverlap(selectors, sets, target)
}

// checkOverlap fails if a trigger, or the HPA, would count pods that are played for another.
func checkOverlap(selectors []labels.Selector, sets []labels.Set, target *podLabels) error {
	for _, selector := range selectors {
		matches := 0
		for _, set := range sets {
			if selector.Matches(set) {
				matches++
			}
		}
		if matches > 1 {
			return limitError(fmt.Sprintf("the podSelector %q also matches the pods of another trigger", selector))
		}
		if target != nil && selector.Matches(target.labels) {
			return limitError(fmt.Sprintf("the podSelector %q matches the target's own pods, whose number no load can set", selector))
		}
	}
	for _, set := range sets {
		if target != nil && target.selector.Matches(set) {
			return limitError("the pods that its podSelector matches would belong to the target")
		}
	}
	return nil
}

// labelsThatMeet returns labels that meet all the requirements, or nil if there are none.
func labelsThatMeet(requirements labels.Requirements) labels.Set {
	byKey := map[string]labels.Requirements{}
	for _, requirement := range requirements {
		byKey[requirement.Key()] = append(byKey[requirement.Key()], requirement)
	}
	set := labels.Set{}
	for key, ofKey := range byKey {
		selector := labels.NewSelector().Add(ofKey...)
		// A label is left out wherever that will do.
		if selector.Matches(labels.Set{}) {
			continue
		}
		values := candidateValues(ofKey)
		found := slices.IndexFunc(values, func(value string) bool { return selector.Matches(labels.Set{key: value}) })
		if found < 0 {
			return nil
		}
		set[key] = values[found]
	}
	return set
}

// candidateValues returns values of one label, one of which meets the requirements if any value does.
func candidateValues(requirements labels.Requirements) []string {
	var values []string
	lowest := 0
	for _, requirement := range requirements {
		for _, value := range requirement.Values().List() {
			values = append(values, value)
			if bound, err := strconv.Atoi(value); err == nil && requirement.Operator() == "gt" {
				lowest = max(lowest, bound+1)
			}
		}
	}
	// With more numbers than the requirements name values, they cannot all be ruled out by name.
	for offset := range len(values) + 1 {
		values = append(values, strconv.Itoa(lowest+offset))
	}
	return values
}
