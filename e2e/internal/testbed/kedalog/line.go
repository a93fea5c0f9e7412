// Package kedalog turns the lines that each KEDA release logs, and the API server's audit log, into
// typed events, and keeps them by the object that they concern.
package kedalog

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// eventType is what a line reports. A line of any type may tell of a panic too.
type eventType int

const (
	other eventType = iota
	reconcileStarted
	reconcileFailed
	triggerFailed
	// apiMissing is KEDA's statement that the HPA API that it needs is not served.
	apiMissing
	validationFailed
	keyUnmatched
)

// entry is one line of a KEDA log.
type entry struct {
	// line is the line without its time stamp.
	line           string
	level, message string
	err            string
	// kind, namespace and name identify the object that the line is about, as far as it says.
	kind, namespace, name string
	// typeField is the field "type". It holds the object's kind in some lines, and something else in others.
	typeField string
}

// entryFields holds the names that the releases have given to the same things.
type entryFields struct {
	Error           string `json:"error"`
	SuppressedError string `json:"suppressedError"`
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	ObjectNamespace string `json:"scaledObject.Namespace"`
	ObjectName      string `json:"scaledObject.Name"`
	JobNamespace    string `json:"scaledJob.Namespace"`
	JobName         string `json:"scaledJob.Name"`
	Controller      string `json:"controller"`
	Type            string `json:"type"`
}

// parseEntry reads zap's console format: time, level, perhaps a logger, message and fields,
// with tabs between. Any other line has no level.
func parseEntry(line string) entry {
	columns := strings.Split(line, "\t")
	if len(columns) < 3 || !levelSyntax.MatchString(columns[1]) {
		return parseKlog(line)
	}
	e := entry{line: strings.Join(columns[1:], " "), level: columns[1]}
	last := len(columns) - 1
	var fields entryFields
	if last > 2 && strings.HasPrefix(columns[last], "{") {
		// A field of an unexpected type is skipped, and the others are still read.
		_ = json.Unmarshal([]byte(columns[last]), &fields)
		last--
	}
	e.message = columns[last]
	e.err = cmp.Or(fields.Error, fields.SuppressedError)
	e.namespace = cmp.Or(fields.ObjectNamespace, fields.JobNamespace, fields.Namespace)
	e.name = cmp.Or(fields.ObjectName, fields.JobName, fields.Name)
	e.typeField = fields.Type
	switch {
	case fields.Controller == "scaledobject" || fields.ObjectName != "":
		e.kind = "ScaledObject"
	case fields.Controller == "scaledjob" || fields.JobName != "":
		e.kind = "ScaledJob"
	}
	return e
}

var klogField = regexp.MustCompile(`"([\w.]+)"=("(?:[^"\\]|\\.)*")`)

// parseKlog reads the "key"="value" pairs in which older adapters report a trigger's failure.
func parseKlog(line string) entry {
	fields := map[string]string{}
	for _, match := range klogField.FindAllStringSubmatch(line, -1) {
		fields[match[1]], _ = strconv.Unquote(match[2]) // A value that is not Go's is left empty.
	}
	e := entry{line: line, message: fields["msg"], err: fields["error"], namespace: fields["scaledObject.Namespace"], name: fields["scaledObject.Name"]}
	if e.name != "" {
		e.kind = "ScaledObject"
	}
	return e
}

var (
	levelSyntax = regexp.MustCompile(`^[A-Z]{4,6}$`)
	rawPanic    = regexp.MustCompile(`^(panic: |fatal error: )|^\S+ \S+ http2?: panic serving |^E\d{4} .*\] "?Observed a panic`)
	missingAPI  = regexp.MustCompile(`no matches for kind "HorizontalPodAutoscaler"|autoscaling/v2\w*: the server could not find the requested resource`)
	// failedRead holds the messages of a poll, of a read for the HPA, and of a fallback that hides either.
	failedRead = regexp.MustCompile(`^(?i:error getting (scale decision|metric (source|for|spec)|state of scaledObject|scalers cache)|suppressing error)`)
)

func (e entry) eventType() eventType {
	switch {
	case e.message == "Reconciling ScaledObject" || e.message == "Reconciling ScaledJob":
		return reconcileStarted
	case e.message == "Reconciler error" && e.kind != "":
		return reconcileFailed
	case e.message == "validation error" && e.name != "":
		return validationFailed
	case e.level == "ERROR" && e.namespace == "" && missingAPI.MatchString(e.err):
		return apiMissing
	case e.err != "" && e.kind != "" && failedRead.MatchString(e.message):
		return triggerFailed
	case unmatchedKeyMessage.MatchString(e.message):
		return keyUnmatched
	}
	return other
}

func (e entry) abandonsPoll() bool { return e.message == "error getting state of scaledObject" }

func (e entry) isPanic() bool {
	if e.level == "" {
		// Most such lines are the frames of a stack, and the pattern is slow.
		return (strings.Contains(e.line, "panic") || strings.HasPrefix(e.line, "fatal")) && rawPanic.MatchString(e.line)
	}
	return strings.HasPrefix(e.message, "Observed a panic") || strings.Contains(e.message, ": panic serving ") ||
		strings.HasPrefix(e.err, "panic: ") && strings.HasSuffix(e.err, "[recovered]")
}

var scalerFrame = regexp.MustCompile(`/pkg/scalers/(\w+?)_scaler\.go:`)

// scaler returns the scaler that a line of a stack trace is in, spelt as a trigger's type, such as azure-blob.
func (e entry) scaler() string {
	if match := scalerFrame.FindStringSubmatch(e.line); match != nil {
		return strings.ReplaceAll(match[1], "_", "-")
	}
	return ""
}

var panicWords = regexp.MustCompile(`(?:panic serving \S+ |in reconciler: |"panic": "|panic="|panic: "?)((?:[^"\\\[]|\\.|\[\d|\[-)+)`)

// panicText is what the program panicked with, without addresses that change from run to run.
func (e entry) panicText() string {
	match := panicWords.FindStringSubmatch(e.line)
	if match == nil {
		return e.line
	}
	text, _, _ := strings.Cut(match[1], " {")
	return "panic: " + strings.TrimSpace(text)
}
