package kedalog

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// These bound the distinct errors that are kept for one namespace, and for one object.
const (
	maxTexts     = 20
	maxPerObject = 500
)

// Journal is what the logs have said so far, sorted by the object that it concerns.
type Journal struct {
	lock sync.Mutex
	// namespaces holds nil for a namespace that is forgotten, so that late lines about it are dropped.
	namespaces   map[string]*namespace
	complaints   map[string][]Complaint
	panics       []Panic
	lastWords    map[artifact.Component]LastWords
	incompatible *trace.Quote
	recent       Recent
	// sought holds, by namespace and text, the line that was found.
	sought map[string]map[string]string
}

type namespace struct {
	Notes
	reconciles map[objectKey]Reconciles
	// failedReads counts the lines with each error of an object's triggers.
	failedReads map[objectKey]map[string]int
	// abandoned counts the polls that ended before they could set a condition.
	abandoned map[objectKey]int
	writes    map[string]HPAWrites
	unmatched map[objectKey][]UnmatchedKey
}

type objectKey struct{ kind, name string }

// Reconciles describes the operator's reconciles of one object, which are numbered from 1.
type Reconciles struct {
	Started int
	// LastFailed is the number of the last one that failed, which ended the run of Failures.
	LastFailed int
	Failures   trace.Failures

	firstFailure time.Time
}

// HPAWrites is the operator's successful writes to one HPA, and the spec in the last of them.
type HPAWrites struct {
	Count        int
	Sent, Stored json.RawMessage
}

// Notes is what else concerns the objects of one namespace.
type Notes struct {
	// Errors are the distinct errors that the operator logged.
	Errors []string
	// Panics counts the panics that name the namespace. Panic is the last.
	Panics int
	Panic  Panic
	// FailedOpen counts requests that were admitted because Webhook did not answer.
	FailedOpen int
	Webhook    string
	// HPAWrites counts the operator's writes to all HPAs, and HPAPasses the HPA controller's looks at a target.
	HPAWrites, HPAPasses int
	// FailedWrites counts the failures to create a Job or to scale a target. FailedWrite is the last
	// of them, unless a later attempt has succeeded.
	FailedWrites int
	FailedWrite  *trace.FailedWrite
}

// Complaint is a validation error of the webhook's.
type Complaint struct{ Line, Error string }

// NewJournal returns an empty journal.
func NewJournal() *Journal {
	return &Journal{
		namespaces: map[string]*namespace{}, complaints: map[string][]Complaint{}, lastWords: map[artifact.Component]LastWords{},
		sought: map[string]map[string]string{},
	}
}

// in returns a namespace's record. For a forgotten namespace it returns an empty one that is not kept.
func (j *Journal) in(name string) *namespace {
	record, known := j.namespaces[name]
	if record == nil {
		record = &namespace{
			reconciles:  map[objectKey]Reconciles{},
			failedReads: map[objectKey]map[string]int{},
			abandoned:   map[objectKey]int{},
			writes:      map[string]HPAWrites{},
			unmatched:   map[objectKey][]UnmatchedKey{},
		}
	}
	if !known {
		j.namespaces[name] = record
	}
	return record
}

// Forget frees the record of a namespace that is gone.
func (j *Journal) Forget(namespace string) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.namespaces[namespace] = nil
	delete(j.sought, namespace)
}

// Reconciles returns the record of a ScaledObject or ScaledJob.
func (j *Journal) Reconciles(ref kube.Ref) Reconciles {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.in(ref.Namespace).reconciles[objectKey{ref.Kind, ref.Name}]
}

// FailedReads returns how often each error of an object's triggers has been logged.
func (j *Journal) FailedReads(ref kube.Ref) map[string]int {
	j.lock.Lock()
	defer j.lock.Unlock()
	return maps.Clone(j.in(ref.Namespace).failedReads[objectKey{ref.Kind, ref.Name}])
}

// AbandonedPolls returns how many polls of an object ended because its scalers could not be built.
func (j *Journal) AbandonedPolls(ref kube.Ref) int {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.in(ref.Namespace).abandoned[objectKey{ref.Kind, ref.Name}]
}

// HPAWrites returns the record of an HPA.
func (j *Journal) HPAWrites(namespace, name string) HPAWrites {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.in(namespace).writes[name]
}

// Notes returns the notes on a namespace.
func (j *Journal) Notes(namespace string) Notes {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.in(namespace).Notes
}

// Complaints returns the webhook's distinct validation errors about objects of a name.
// It logs no namespace with them.
func (j *Journal) Complaints(name string) []Complaint {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.complaints[name]
}

// Incompatible returns a component's statement that it cannot work on this cluster, if any.
func (j *Journal) Incompatible() *trace.Quote {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.incompatible
}

// NoteRestart drops a component's last words. For the operator it also drops the failed reconciles,
// so that an error counts only if the new process gives it again.
func (j *Journal) NoteRestart(component artifact.Component) {
	j.lock.Lock()
	defer j.lock.Unlock()
	delete(j.lastWords, component)
	for _, record := range j.namespaces {
		if record == nil || component != artifact.Operator {
			continue
		}
		for key, reconciles := range record.reconciles {
			record.reconciles[key] = Reconciles{Started: reconciles.Started}
		}
	}
}

// AddLine takes in a line of a component's log.
func (j *Journal) AddLine(component artifact.Component, line string) {
	e := parseEntry(line)
	j.lock.Lock()
	defer j.lock.Unlock()
	if component == artifact.Operator {
		j.addIfSought(e.line)
	}
	if component == artifact.Operator && e.namespace != "" {
		j.recent.add(e.namespace)
	}
	j.addLastWords(component, e)
	switch eventType := e.eventType(); {
	case eventType == validationFailed && component == artifact.Webhooks:
		j.addComplaint(e)
	case eventType == apiMissing && j.incompatible == nil:
		// Any component counts: from 2.21 the webhooks need that API too, and end before the operator has looked for it.
		j.incompatible = &trace.Quote{Component: string(component), Words: e.err}
	case e.namespace == "":
		// All else is kept by namespace.
	case eventType == triggerFailed:
		// Any component counts: before 2.9 the adapter reads triggers by itself.
		j.in(e.namespace).addFailedRead(e)
	case eventType == keyUnmatched:
		j.in(e.namespace).addUnmatchedKey(e)
	case component == artifact.Operator:
		j.in(e.namespace).addOperatorLine(e, eventType)
	}
}

// addComplaint keeps the newest complaints about a name, since many objects may share it.
func (j *Journal) addComplaint(e entry) {
	complaint := Complaint{Line: e.line, Error: e.err}
	others := lo.Without(j.complaints[e.name], complaint)
	newest := others[max(0, len(others)-maxPerObject):]
	j.complaints[e.name] = append(newest, complaint)
}

func (n *namespace) addFailedRead(e entry) {
	key := objectKey{e.kind, e.name}
	if n.failedReads[key] == nil {
		n.failedReads[key] = map[string]int{}
	}
	// An error that differs each time, as by a port number, must not fill the memory.
	if counts := n.failedReads[key]; counts[e.err] == 0 && len(counts) >= maxPerObject {
		clear(counts)
	}
	n.failedReads[key][e.err]++
	if e.abandonsPoll() {
		n.abandoned[key]++
	}
	n.Errors = addDistinct(n.Errors, e.err)
}

func (n *namespace) addOperatorLine(e entry, eventType eventType) {
	key := objectKey{e.kind, e.name}
	switch eventType {
	case reconcileStarted:
		key.kind = strings.TrimPrefix(e.message, "Reconciling ")
		record := n.reconciles[key]
		record.Started++
		n.reconciles[key] = record
	case reconcileFailed:
		record := n.reconciles[key]
		if record.Failures.InARow == 0 || record.LastFailed < record.Started-1 {
			record.Failures.InARow = 0
			record.firstFailure = time.Now()
		}
		record.LastFailed = record.Started
		record.Failures.Error = e.err
		record.Failures.InARow++
		record.Failures.Seconds = time.Since(record.firstFailure).Round(time.Millisecond).Seconds()
		n.reconciles[key] = record
	}
	if e.err != "" {
		n.Errors = addDistinct(n.Errors, e.err)
	}
}

func addDistinct[T comparable](list []T, item T) []T {
	if len(list) >= maxTexts || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
