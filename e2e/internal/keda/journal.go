package keda

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/kube"
)

// maxErrors bounds the distinct errors that are kept for one namespace.
const maxErrors = 20

// Journal is what the logs have said so far, sorted by the object that it concerns.
type Journal struct {
	lock            sync.Mutex
	reconciles      map[objectKey]Reconciles
	writes          map[objectKey]HPAWrites
	namespaces      map[string]NamespaceNotes
	complaints      map[string][]Entry
	crashes         []Crash
	incompatibility *Incompatible
}

type objectKey struct{ kind, namespace, name string }

// Reconciles is the operator's work on one object. They are numbered from 1.
type Reconciles struct {
	Started int
	// LastFailed is the number of the last one that failed, with Error. It ended a run of Streak
	// failures in a row, which took Span.
	LastFailed, Streak int
	Error              string
	Span               time.Duration

	streakStart time.Time
}

// HPAWrites is the operator's successful writes to one HPA, and the spec in the last of them.
type HPAWrites struct {
	Count        int
	Sent, Stored json.RawMessage
}

// NamespaceNotes is what else concerns the objects of one namespace.
type NamespaceNotes struct {
	// Errors are the distinct errors that the operator logged.
	Errors []string
	// Panic is one that a component recovered from.
	Panic *Crash
	// FailedOpen counts requests that were admitted because Webhook did not answer.
	FailedOpen int
	Webhook    string
	// HPASyncs counts the HPA controller's looks at a target.
	HPASyncs int
}

// Crash is a component's exit or panic.
type Crash struct {
	Component artifact.Component
	Words     string
	// Exit is the exit status, if the component ended.
	Exit string
}

func (c Crash) Error() string { return "KEDA's " + string(c.Component) + " crashed: " + c.Words }

func newJournal() *Journal {
	return &Journal{reconciles: map[objectKey]Reconciles{}, writes: map[objectKey]HPAWrites{},
		namespaces: map[string]NamespaceNotes{}, complaints: map[string][]Entry{}}
}

// Reconciles returns the record of a ScaledObject or ScaledJob.
func (j *Journal) Reconciles(ref kube.Ref) Reconciles {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.reconciles[objectKey{ref.Kind, ref.Namespace, ref.Name}]
}

// HPAWrites returns the record of an HPA or, without a name, the count for the whole namespace.
func (j *Journal) HPAWrites(namespace, name string) HPAWrites {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.writes[objectKey{namespace: namespace, name: name}]
}

// Namespace returns the notes on a namespace.
func (j *Journal) Namespace(name string) NamespaceNotes {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.namespaces[name]
}

// Complaints returns the webhook's distinct validation errors about objects of a name.
// It logs no namespace with them.
func (j *Journal) Complaints(name string) []Entry {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.complaints[name]
}

func (j *Journal) addLine(component artifact.Component, entry Entry, now time.Time) {
	j.lock.Lock()
	defer j.lock.Unlock()
	switch {
	case entry.isPanic():
		j.addPanic(component, entry)
	case component == artifact.Webhooks && entry.Message == "validation error" && entry.Name != "":
		if !slices.Contains(j.complaints[entry.Name], entry) {
			j.complaints[entry.Name] = append(j.complaints[entry.Name], entry)
		}
	// From 2.21 the webhooks need that API too, and end before the operator has looked for it.
	case entry.showsIncompatibility() && j.incompatibility == nil:
		j.incompatibility = &Incompatible{component, entry.Error}
	}
	if component == artifact.Operator && entry.Namespace != "" {
		j.addOperatorLine(entry, now)
	}
}

func (j *Journal) addPanic(component artifact.Component, entry Entry) {
	crash := Crash{Component: component, Words: entry.panicText()}
	notes := j.namespaces[entry.Namespace]
	if entry.Namespace == "" {
		j.crashes = append(j.crashes, crash)
	} else if notes.Panic == nil {
		notes.Panic = &crash
		j.namespaces[entry.Namespace] = notes
	}
}

func (j *Journal) addOperatorLine(entry Entry, now time.Time) {
	key := objectKey{entry.Kind, entry.Namespace, entry.Name}
	record := j.reconciles[key]
	switch {
	case entry.startsReconcile():
		key.kind = entry.Message[len("Reconciling "):]
		record = j.reconciles[key]
		record.Started++
		j.reconciles[key] = record
	case entry.failsReconcile():
		if record.Streak == 0 || record.LastFailed < record.Started-1 {
			record.Streak, record.streakStart = 0, now
		}
		record.Streak++
		record.LastFailed, record.Error, record.Span = record.Started, entry.Error, now.Sub(record.streakStart)
		j.reconciles[key] = record
	}
	if notes := j.namespaces[entry.Namespace]; entry.Error != "" && len(notes.Errors) < maxErrors && !slices.Contains(notes.Errors, entry.Error) {
		notes.Errors = append(notes.Errors, entry.Error)
		j.namespaces[entry.Namespace] = notes
	}
}

// forgetStreaks makes errors prove themselves anew to a restarted operator.
func (j *Journal) forgetStreaks() {
	j.lock.Lock()
	defer j.lock.Unlock()
	for key, record := range j.reconciles {
		j.reconciles[key] = Reconciles{Started: record.Started}
	}
}

func (j *Journal) addAudit(event auditEvent) {
	j.lock.Lock()
	defer j.lock.Unlock()
	namespace := event.Object.Namespace
	notes := j.namespaces[namespace]
	switch webhook := event.failedOpen(); {
	case event.isHPAWrite() && event.Status.Code < http.StatusMultipleChoices:
		for _, key := range []objectKey{{namespace: namespace}, {namespace: namespace, name: event.Object.Name}} {
			j.writes[key] = HPAWrites{Count: j.writes[key].Count + 1, Sent: event.Request.Spec, Stored: event.Response.Spec}
		}
	case event.Object.Subresource == "scale":
		notes.HPASyncs++
	case webhook != "":
		notes.FailedOpen, notes.Webhook = notes.FailedOpen+1, webhook
	}
	j.namespaces[namespace] = notes
}
