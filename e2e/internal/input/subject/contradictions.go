package subject

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/input/slip"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// What the input is silent on may be made up. What it contradicts may not: the object would fail
// on the user's cluster, and a made-up value would hide that.

func (t *try) contradict(format string, args ...any) {
	t.contradictions = append(t.contradictions, trace.Contradiction{Text: fmt.Sprintf(format, args...)})
}

// checkKeys notes the slips in a trigger's metadata.
func (t *try) checkKeys(position int, trigger keda.Trigger) {
	for _, key := range slip.InKeys(trigger.Type, trigger.Metadata) {
		text := fmt.Sprintf("trigger %d (%s) has the key %q, which KEDA ignores; write %q", position+1, trigger.Type, key.Written, key.Meant)
		t.contradictions = append(t.contradictions, trace.Contradiction{Text: text, IsMisspeltKey: true})
	}
}

// These are the kinds that are taken for one another.
var (
	workloadKinds       = []string{"deployment", "statefulset", "rollout"}
	authenticationKinds = []string{strings.ToLower(keda.TriggerAuthentication), strings.ToLower(keda.ClusterTriggerAuthentication)}
)

// contradictsReference is for an object that the input lacks. It reports whether the reference was
// meant for another, which the build has renamed or which stands unused beside it.
func (t *try) contradictsReference(group, kind, name string) bool {
	if newName := t.newName(group, kind, name); newName != "" {
		t.contradict("it needs the %s %q, which the build renames to %q; tell kustomize of that reference with a nameReference under `configurations`", kind, name, newName)
		return true
	}
	wanted := document.NewID(group, kind, t.namespace, name)
	meant, isSlip := lo.Find(t.Objects, func(o *build.Object) bool {
		id := build.IDOfWhatIsMade(o)
		isOtherKind := id.Name == name && id.Kind != wanted.Kind && areTakenForOneAnother(wanted, id)
		isMisspelt := id.Group == wanted.Group && id.Kind == wanted.Kind && slip.InName(name, id.Name)
		return (isOtherKind || isMisspelt) && t.standsBeside(o) && !t.uses(o)
	})
	switch {
	case !isSlip:
	case build.IDOfWhatIsMade(meant).Name == name:
		t.contradict("there is no %s %q, and nothing uses the %s of that name (%s); write `kind: %[3]s`", kind, name, meant.Kind, meant.Origin())
	default:
		t.contradict("there is no %s %q, and nothing uses %q (%s); write that name", kind, name, build.IDOfWhatIsMade(meant).Name, meant.Origin())
	}
	return isSlip
}

// areTakenForOneAnother is false for a Rollout that is wanted, since one often takes its pods from a Deployment of its name.
func areTakenForOneAnother(wanted, found document.ID) bool {
	areWorkloads := slices.Contains(workloadKinds, wanted.Kind) && slices.Contains(workloadKinds, found.Kind) && wanted.Kind != "rollout"
	return areWorkloads || slices.Contains(authenticationKinds, wanted.Kind) && slices.Contains(authenticationKinds, found.Kind)
}

// standsBeside reports whether an object is surely deployed where the try's object could use it.
func (t *try) standsBeside(o *build.Object) bool {
	sharesNamespace := o.Kind == keda.ClusterTriggerAuthentication || slices.Contains(t.namespaces(), o.ID().Namespace)
	return sharesNamespace && o.Bundle.Group() == t.object.Bundle.Group() && !t.BelongsElsewhere(o, t.object)
}

// uses reports whether anything that is deployed with an object refers to it as KEDA's objects do.
func (p *planner) uses(o *build.Object) bool {
	if _, isKnown := p.isUsed[o]; !isKnown {
		id := build.IDOfWhatIsMade(o)
		name := regexp.MustCompile(`^` + regexp.QuoteMeta(id.Name) + `$`)
		p.isUsed[o] = slices.ContainsFunc(p.Objects, func(other *build.Object) bool {
			sharesNamespace := id.Namespace == other.ID().Namespace || o.Namespace == "" || other.Namespace == "" || o.Kind == keda.ClusterTriggerAuthentication
			return other != o && other.Bundle.Group() == o.Bundle.Group() && sharesNamespace && refersTo(other, id, name)
		})
	}
	return p.isUsed[o]
}

func refersTo(o *build.Object, id document.ID, name *regexp.Regexp) bool {
	switch {
	case slices.Contains(authenticationKinds, id.Kind):
		return o.IsScalable() && slices.ContainsFunc(o.Scalable().Spec.Triggers, func(trigger keda.Trigger) bool {
			return trigger.AuthenticationRef.Name == id.Name && strings.EqualFold(trigger.AuthenticationRef.KindOrDefault(), id.Kind)
		})
	case id.Kind == strings.ToLower(document.Secret) || id.Kind == strings.ToLower(document.ConfigMap):
		return o.RefersByName(name)
	}
	isTarget := (o.Kind == keda.ScaledObject || o.Kind == hpaKind) && targetOf(o).name == id.Name && targetOf(o).id().Kind == id.Kind
	return isTarget || o.Mentions(name, "spec", "workloadRef")
}

// declarationsOf returns what the input says of a Secret's or a ConfigMap's keys. own is the
// version that the try has taken, if any, and stands for all other versions.
func (t *try) declarationsOf(namespaces []string, kind, name string, own *build.Object) (found []build.Declaration) {
	for _, namespace := range namespaces {
		for _, declared := range t.Declarations[document.NewID("", kind, namespace, name)] {
			isOtherVersion := own != nil && declared.Kind == kind && declared.Object != own
			if !isOtherVersion && !t.BelongsElsewhere(declared.Object, t.object) {
				found = append(found, declared)
			}
		}
	}
	return found
}

// lackKey reports whether there are declarations, and all of them rule a key out.
func lackKey(declarations []build.Declaration, key string) bool {
	return len(declarations) > 0 && lo.NoneBy(declarations, func(d build.Declaration) bool { return d.IsOpen || slices.Contains(d.Keys, key) })
}

// contradictsKey reports whether the input declares a Secret or a ConfigMap, and not that key of it.
func (t *try) contradictsKey(key DataKey, declarations []build.Declaration) bool {
	if !lackKey(declarations, key.Key) {
		return false
	}
	first := declarations[0]
	t.contradict("it needs %s, and the %s at %s declares only %s", key, first.Kind, first.Origin(), listKeys(first.Keys, key.Key))
	return true
}

// listKeys names the first few keys, and before them any that a wanted one is a slip for.
func listKeys(keys []string, wanted string) string {
	const most = 5
	near, others := lo.FilterReject(keys, func(key string, _ int) bool { return slip.InName(wanted, key) })
	quoted := lo.Map(slices.Concat(near, others), func(key string, _ int) string { return fmt.Sprintf("%q", key) })
	if len(quoted) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted[:most], ", "), len(quoted)-most)
	}
	return strings.Join(quoted, ", ")
}
