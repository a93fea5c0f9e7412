package kedalog

import (
	"cmp"
	"slices"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

// Panic is a panic that a component logged. The component may or may not have survived it.
type Panic struct {
	Component artifact.Component
	Words     string
}

// LastWords is the line that best explains a component's exit.
type LastWords struct {
	Words   string
	IsPanic bool
	// Namespace is the one that the panic named, and Scaler the first in its stack, if any.
	Namespace, Scaler string
	// Recent is as it stood when the operator panicked.
	Recent Recent
}

// Recent holds the namespaces of the operator's latest lines, the latest first.
type Recent [8]string

func (r *Recent) add(namespace string) {
	end := slices.Index(r[:], namespace)
	if end < 0 {
		end = len(r) - 1
	}
	copy(r[1:], r[:end])
	r[0] = namespace
}

// Panics returns the panics that name no namespace, oldest first.
func (j *Journal) Panics() []Panic {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.panics
}

// LastWords returns what may explain a component's exit.
func (j *Journal) LastWords(component artifact.Component) LastWords {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.lastWords[component]
}

// addLastWords keeps a line if it would explain an exit better than what came before it.
func (j *Journal) addLastWords(component artifact.Component, e entry) {
	last := j.lastWords[component]
	switch {
	case e.isPanic():
		j.addPanic(component, e)
	case e.level == "" && last.IsPanic:
		// The line is part of the panic's stack trace.
		last.Scaler = cmp.Or(last.Scaler, e.scaler())
		j.lastWords[component] = last
	case e.level == "ERROR" || e.level == "" && last.Words == "":
		// While a panic unwinds, other goroutines go on logging.
		if !last.IsPanic || !j.endsProgram(component) {
			j.lastWords[component] = LastWords{Words: e.line}
		}
	}
}

// endsProgram reports whether a component's last panic got past the reconcile that it began in.
func (j *Journal) endsProgram(component artifact.Component) bool {
	return len(j.panics) > 0 && j.panics[len(j.panics)-1] == Panic{component, j.lastWords[component].Words}
}

func (j *Journal) addPanic(component artifact.Component, e entry) {
	found := Panic{component, e.panicText()}
	last := LastWords{Words: found.Words, IsPanic: true, Namespace: e.namespace}
	if component == artifact.Operator {
		last.Recent = j.recent
	}
	if e.namespace != "" {
		record := j.in(e.namespace)
		record.Panics++
		record.Panic = found
	} else {
		j.panics = append(j.panics, found)
		// Older releases log a reconcile's panic with its object, and then let it end the program.
		if j.lastWords[component].Words == found.Words {
			last.Namespace = j.lastWords[component].Namespace
		}
	}
	j.lastWords[component] = last
}
