package subject

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// target is what a scaleTargetRef names, with KEDA's defaults.
type target struct {
	document.Type
	namespace, name string
}

func targetOf(o *build.Object) target {
	ref := o.Scalable().Target()
	return target{document.Type{APIVersion: ref.APIVersion, Kind: ref.Kind}, o.Namespace, ref.Name}
}

func (t target) id() document.ID { return document.NewID(t.Group(), t.Kind, t.namespace, t.name) }

var builtInWorkloads = []document.Type{
	{APIVersion: "apps/v1", Kind: "Deployment"}, {APIVersion: "apps/v1", Kind: "StatefulSet"}, {APIVersion: "apps/v1", Kind: "ReplicaSet"},
	{APIVersion: "apps/v1", Kind: "DaemonSet"}, {APIVersion: "v1", Kind: "ReplicationController"},
}

// placeTarget places the user's target and returns its pod, or else makes up a target and returns nil.
// A target that no cluster could have is not made up, so that KEDA says what is wrong with it.
func (t *try) placeTarget(wanted target) *keda.Pod {
	workload, isKnown := lo.Find(builtInWorkloads, func(builtIn document.Type) bool { return strings.EqualFold(builtIn.Kind, wanted.Kind) })
	if definition, isCustom := t.definitions[kindID(wanted.Type)]; isCustom {
		workload, isKnown = definition.Type, true
		if definition.isMadeUp {
			t.placeMadeUp(definition.object, "a definition of the kind %s.%s, with a scale subresource", definition.Kind, wanted.Group())
		} else {
			t.place(definition.object, false)
		}
	}
	own := t.find(wanted.Group(), wanted.Kind, wanted.name)
	t.refer(targetRole, wanted.Kind, wanted.name, own != nil)
	if own != nil {
		t.placeOwn(own)
		if tool := t.ResetsReplicas(own); tool != "" {
			text := fmt.Sprintf("its target sets spec.replicas, and %s will keep putting that count back; remove the field", tool)
			t.advice = append(t.advice, advice.Advice{Warning: matrix.ReplicasInGit, Text: text})
		}
		return own.Pod()
	}
	if !t.contradictsReference(wanted.Group(), wanted.Kind, wanted.name) && isKnown && canBeName(wanted.name) {
		t.hasMadeUpTarget = true
		madeUp := makeUpWorkload(workload, wanted.name, t.containerNames(wanted))
		t.placeMadeUp(madeUp, "the target, %s %q, with cpu and memory requests", workload.Kind, wanted.name)
	}
	return nil
}

// containerNames returns the containers that the try's ScaledObjects expect a target to have.
func (t *try) containerNames(wanted target) []string {
	var names []string
	for _, o := range t.competing {
		if targetOf(o).id() != wanted.id() {
			continue
		}
		names = append(names, o.Scalable().EnvSourceContainer())
		for _, trigger := range o.Scalable().Spec.Triggers {
			if !keda.IsReadByKEDA(trigger.Type) {
				names = append(names, trigger.Metadata["containerName"])
			}
		}
	}
	names = lo.Filter(names, func(name string, _ int) bool { return len(validation.IsDNS1123Label(name)) == 0 })
	if len(names) == 0 {
		return []string{"main"}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// block is a piece of a made-up object, on its way to JSON.
type block = map[string]any

func makeUpWorkload(workload document.Type, name string, containerNames []string) *scenarios.Object {
	containers := lo.Map(containerNames, func(name string, _ int) block {
		return block{"name": name, "image": "registry.k8s.io/pause:3.9", "resources": block{"requests": block{"cpu": "100m", "memory": "64Mi"}}}
	})
	labels := block{"app": strings.TrimRight(name[:min(len(name), validation.LabelValueMaxLength)], ".-")}
	fields := block{"spec.selector": block{"matchLabels": labels}, "spec.template.metadata.labels": labels, "spec.template.spec.containers": containers}
	switch workload.Kind {
	case "ReplicationController":
		fields["spec.selector"] = labels
	case "StatefulSet":
		fields["spec.serviceName"] = "made-up"
	}
	return document.MakeUp(workload, name, fields)
}
