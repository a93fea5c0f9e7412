// Package expect reads the file of `check --expect`, in which users say how their objects must scale.
package expect

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/keda-compat/keda-compat/e2e/internal/input/files"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/internal/yamlfile"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	formatVersion = 1
	// maxTests bounds those of one object, each of which takes some seconds.
	maxTests = 50
	// maxWithin leaves room below the time for which a timeline is watched.
	maxWithin = time.Hour
)

type file struct {
	FormatVersion *int               `yaml:"formatVersion"`
	Objects       map[string][]entry `yaml:"objects"`
}

type entry struct {
	Trigger string `yaml:"trigger"`
	Load    string `yaml:"load"`
	// Replicas is no int, since the YAML library would cut 1.5 down to 1.
	Replicas *float64 `yaml:"replicas"`
	Within   string   `yaml:"within"`
}

// Read returns the tests by the name of their object. objects holds each name of the input, with
// nil for one that cannot be tried.
func Read(path string, objects map[string]*keda.Scalable) (map[string][]matrix.Test, error) {
	data, err := files.Read(path)
	if err != nil {
		return nil, fmt.Errorf("--expect %s: %w", path, err)
	}
	tests, err := parse(path, data, objects)
	return tests, yamlfile.In(path, err)
}

func parse(path string, data []byte, objects map[string]*keda.Scalable) (map[string][]matrix.Test, error) {
	var written file
	root, err := yamlfile.Decode(data, &written)
	switch {
	case err != nil:
		return nil, err
	case lo.FromPtrOr(written.FormatVersion, formatVersion) != formatVersion:
		return nil, yamlfile.At(yamlfile.Find(root, "formatVersion"), "this keda-compat reads formatVersion %d; update it, or correct the number", formatVersion)
	case len(written.Objects) == 0:
		return nil, yamlfile.At(root, "there is no test; list them under objects, as in `shop/orders: [{load: 500, replicas: 10}]`")
	}
	tests := map[string][]matrix.Test{}
	for _, name := range yamlfile.Keys(yamlfile.Child(root, "objects")) {
		entries := written.Objects[name]
		key := keyOf(yamlfile.Find(root, "objects"), name)
		object, isKnown := objects[name]
		switch {
		case !isKnown:
			return nil, yamlfile.At(key, "the input has no object %q; %s", name, suggest(name, slices.Sorted(maps.Keys(objects))))
		case len(entries) == 0 || len(entries) > maxTests:
			return nil, yamlfile.At(key, "give %s from 1 to %d tests, such as `- {load: 500, replicas: 10}`", name, maxTests)
		}
		for i, e := range entries {
			node := yamlfile.Find(root, "objects", name, i)
			test, err := e.testOf(object)
			if err != nil {
				return nil, yamlfile.At(node, "%v", err)
			}
			test.Origin = fmt.Sprintf("%s:%d", path, node.Line)
			tests[name] = append(tests[name], test)
		}
	}
	return tests, nil
}

func keyOf(mapping *yaml.Node, name string) *yaml.Node {
	return lo.FindOrElse(mapping.Content, mapping, func(node *yaml.Node) bool { return node.Value == name })
}

// suggest prefers the names that hold the written one: those with a namespace, or with an overlay.
func suggest(written string, names []string) string {
	const shown = 8
	if near := lo.Filter(names, func(name string, _ int) bool { return strings.Contains(name, written) }); len(near) > 0 {
		names = near
	}
	quoted := lo.Map(names[:min(len(names), shown)], func(name string, _ int) string { return strconv.Quote(name) })
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("%d more", len(names)-shown))
	}
	return "name it as check does: " + strings.Join(quoted, ", ")
}

func (e entry) testOf(object *keda.Scalable) (test matrix.Test, err error) {
	if e.Replicas == nil || *e.Replicas < 0 || *e.Replicas != float64(int32(*e.Replicas)) {
		return test, errors.New("a test needs replicas, with a whole number from 0 up")
	}
	test.Replicas = int(*e.Replicas)
	if test.Load, err = loadOf(e.Load); err != nil {
		return test, err
	}
	if test.Within, err = secondsOf(e.Within); err != nil {
		return test, err
	}
	isNumber := standin.Load(test.Load).Number() > 0 || test.Load == "0"
	switch {
	case test.Within > 0 && !isNumber:
		return test, fmt.Errorf("within times the way up to a load that is a number; take it out of a test of %s", test.Load)
	case e.Trigger != "" && test.Load == string(standin.Down):
		return test, errors.New("with load: down all servers are down; take trigger out")
	// An object that is not tried gets no load, so its triggers do not matter.
	case object == nil:
		return test, nil
	}
	if test.Trigger, err = positionOf(e.Trigger, object.Spec.Triggers); err != nil {
		return test, err
	}
	return test, fits(test, object.TriggerTypes(), isNumber)
}

func loadOf(written string) (string, error) {
	written = strings.ToLower(strings.TrimSpace(written))
	if written == string(standin.Down) || written == string(standin.CronOpen) {
		return written, nil
	}
	number, err := strconv.ParseFloat(written, 64)
	if err != nil || number != math.Trunc(number) || number < 0 || number > standin.MaxOwnLoad {
		return "", fmt.Errorf("a test needs a load: a whole number from 0 to %d, down, or cron-open; this one has %q", standin.MaxOwnLoad, written)
	}
	return strconv.Itoa(int(number)), nil
}

func secondsOf(within string) (int, error) {
	if within == "" {
		return 0, nil
	}
	duration, err := time.ParseDuration(strings.ReplaceAll(strings.ReplaceAll(within, "min", "m"), " ", ""))
	if err != nil || duration < time.Second || duration > maxWithin {
		return 0, fmt.Errorf("within takes a time from 1s to 1h with its unit, such as 90s or 5m; this one has %q", within)
	}
	return int(duration.Seconds()), nil
}

// positionOf counts from 1. It is 0 if no trigger is named.
func positionOf(written string, triggers []keda.Trigger) (int, error) {
	if written == "" {
		return 0, nil
	}
	if named := slices.IndexFunc(triggers, func(trigger keda.Trigger) bool { return trigger.Name == written }); named >= 0 {
		return named + 1, nil
	}
	if position, err := strconv.Atoi(written); err == nil && position >= 1 && position <= len(triggers) {
		return position, nil
	}
	all := lo.Map(triggers, func(trigger keda.Trigger, i int) string {
		return fmt.Sprintf("%d (%s)", i+1, strings.TrimSpace(trigger.Type+" "+trigger.Name))
	})
	return 0, fmt.Errorf("the object has no trigger %q; give the position or the name of one of these: %s", written, strings.Join(all, ", "))
}

// fits returns an error for a load that none of the test's triggers can have.
func fits(test matrix.Test, types []string, isNumber bool) error {
	if test.Trigger > 0 {
		types = types[test.Trigger-1 : test.Trigger]
	}
	switch {
	case test.Load == string(standin.Down) && !slices.ContainsFunc(types, keda.NeedsServer):
		return errors.New("the object reads no server that could be down; take this test out")
	case test.Load == string(standin.CronOpen) && !slices.Contains(types, keda.Cron):
		return errors.New("load: cron-open needs a cron trigger; give a number")
	case isNumber && test.Trigger > 0 && types[0] == keda.Cron:
		return errors.New("a cron trigger reads no load; write load: cron-open")
	case test.Within > 0 && slices.Contains(types, keda.KubernetesWorkload):
		return errors.New("the pods that a kubernetes-workload trigger counts cannot be made at once, so it cannot be timed; take within out")
	}
	return nil
}
