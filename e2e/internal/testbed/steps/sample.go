package steps

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/jsonpath"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/scenarios"
)

// identitiesOf returns the UID of the object with a name or, if the name is empty, those of all.
func identitiesOf(objects []kube.Object, name string) (identities []types.UID) {
	for _, object := range objects {
		if name == "" || object.GetName() == name {
			identities = append(identities, object.GetUID())
		}
	}
	slices.Sort(identities)
	return identities
}

// sampleOf reads what an expect step looks at from all the objects of its kind. before identifies
// the objects that the last such step saw.
func sampleOf(expect *scenarios.Expect, objects []kube.Object, before []types.UID) (trace.Sample, error) {
	sample, err := sampleValue(expect, objects)
	if expect.Same && sample.Mismatch == "" && !slices.Equal(before, identitiesOf(objects, expect.Name)) {
		sample.Value += ", made anew"
		sample.Mismatch = fmt.Sprintf("expected the same %s as before, but it was deleted and made anew", strings.TrimSpace(expect.Kind+" "+expect.Name))
	}
	return sample, err
}

func sampleValue(expect *scenarios.Expect, objects []kube.Object) (trace.Sample, error) {
	var names []string
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	what := expect.Kind + " " + expect.Name
	i := slices.Index(names, expect.Name)
	switch {
	case expect.Count != nil:
		sample := trace.Sample{Value: fmt.Sprintf("%d of kind %s", len(objects), expect.Kind), Count: new(len(objects))}
		if len(objects) != *expect.Count {
			sample.Mismatch = fmt.Sprintf("expected %d of kind %s, but there are %d", *expect.Count, expect.Kind, len(objects))
			// Random names would make equal results differ.
			if len(names) > 0 && !expect.HasGeneratedNames() {
				sample.Mismatch += ": " + strings.Join(names, ", ")
			}
		}
		return sample, nil
	case expect.Name == "":
		return sampleEach(expect, objects)
	case i < 0 && expect.Absent:
		return trace.Sample{Value: "no " + what}, nil
	case i < 0:
		return trace.Sample{Value: "no " + what, Mismatch: fmt.Sprintf("expected %s, but there is none", what)}, nil
	case expect.Absent:
		return trace.Sample{Value: what, Mismatch: fmt.Sprintf("expected no %s, but it is there", what)}, nil
	}
	return sampleFields(&objects[i], what, expect.Fields)
}

// sampleEach looks at the fields of all objects of a kind, of which there must be one at least.
func sampleEach(expect *scenarios.Expect, objects []kube.Object) (trace.Sample, error) {
	if len(objects) == 0 {
		return trace.Sample{Value: "no " + expect.Kind, Mismatch: fmt.Sprintf("expected a %s, but there is none", expect.Kind)}, nil
	}
	var values, mismatches []string
	for i := range objects {
		sample, err := sampleFields(&objects[i], "a "+expect.Kind, expect.Fields)
		if err != nil {
			return sample, err
		}
		values = append(values, sample.Value)
		mismatches = append(mismatches, sample.Mismatch)
	}
	slices.Sort(values)
	// The empty mismatch of an object that is as expected sorts first, and so hides no other.
	return trace.Sample{Value: strings.Join(slices.Compact(values), "; "), Mismatch: slices.Max(mismatches)}, nil
}

// sampleFields reads the fields of an object, which a mismatch calls what.
func sampleFields(object *kube.Object, what string, fields map[string]*string) (trace.Sample, error) {
	var values, differences []string
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		var seen bytes.Buffer
		expression := jsonpath.New(path).AllowMissingKeys(true)
		if err := expression.Parse("{." + path + "}"); err != nil {
			return trace.Sample{}, err
		}
		// An index past the end of a list is an error, and means that the field is absent.
		_ = expression.Execute(&seen, object.Object)
		got := seen.String()
		want := lo.FromPtr(fields[path])
		values = append(values, path+" "+cmp.Or(got, "absent"))
		if got != want {
			differences = append(differences, fmt.Sprintf("%s is %s, not %s", path, cmp.Or(got, "absent"), cmp.Or(want, "absent")))
		}
	}
	sample := trace.Sample{Value: strings.Join(values, ", ")}
	if _, asked := fields[replicasPath]; asked && len(fields) == 1 {
		if replicas, found := replicasOf(object); found {
			sample.Count = &replicas
		}
	}
	if differences != nil {
		sample.Mismatch = fmt.Sprintf("in %s, %s", what, strings.Join(differences, "; "))
	}
	return sample, nil
}
