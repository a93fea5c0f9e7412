package keda

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
)

// Entry is one line of a KEDA log.
type Entry struct {
	// Line is the line without its time stamp.
	Line           string
	Level, Message string
	Error          string
	// Kind, Namespace and Name identify the object that the line is about, as far as it says.
	Kind, Namespace, Name string
}

// entryFields holds the names that the releases have given to the same things.
type entryFields struct {
	Error           string `json:"error"`
	Namespace       string `json:"namespace"`
	Name            string `json:"name"`
	ObjectNamespace string `json:"scaledObject.Namespace"`
	ObjectName      string `json:"scaledObject.Name"`
	JobNamespace    string `json:"scaledJob.Namespace"`
	JobName         string `json:"scaledJob.Name"`
	Controller      string `json:"controller"`
}

// parseEntry reads zap's console format: time, level, perhaps a logger, message and fields,
// with tabs between. Any other line, such as a panic's, comes back as only a Line.
func parseEntry(line string) Entry {
	columns := strings.Split(line, "\t")
	if len(columns) < 3 || !levelSyntax.MatchString(columns[1]) {
		return Entry{Line: line}
	}
	entry := Entry{Line: strings.Join(columns[1:], " "), Level: columns[1]}
	last := len(columns) - 1
	var fields entryFields
	if last > 2 && strings.HasPrefix(columns[last], "{") {
		// A field of an unexpected type is skipped, and the others are still read.
		_ = json.Unmarshal([]byte(columns[last]), &fields)
		last--
	}
	entry.Message, entry.Error = columns[last], fields.Error
	entry.Namespace = cmp.Or(fields.ObjectNamespace, fields.JobNamespace, fields.Namespace)
	entry.Name = cmp.Or(fields.ObjectName, fields.JobName, fields.Name)
	switch {
	case fields.Controller == "scaledobject" || fields.ObjectName != "":
		entry.Kind = "ScaledObject"
	case fields.Controller == "scaledjob" || fields.JobName != "":
		entry.Kind = "ScaledJob"
	}
	return entry
}

var (
	levelSyntax = regexp.MustCompile(`^[A-Z]{4,6}$`)
	rawPanic    = regexp.MustCompile(`^(panic: |fatal error: )|^\S+ \S+ http2?: panic serving |^E\d{4} .*\] "?Observed a panic`)
	// missingAPI is how every release reports that the HPA API that it needs is not served.
	missingAPI = regexp.MustCompile(`no matches for kind "HorizontalPodAutoscaler"|autoscaling/v2\w*: the server could not find the requested resource`)
)

func (e Entry) isPanic() bool {
	if e.Level == "" {
		return rawPanic.MatchString(e.Line)
	}
	return strings.HasPrefix(e.Message, "Observed a panic") || strings.Contains(e.Message, ": panic serving ") ||
		strings.HasPrefix(e.Error, "panic: ") && strings.HasSuffix(e.Error, "[recovered]")
}

var panicWords = regexp.MustCompile(`(?:panic serving \S+ |in reconciler: |"panic": "|panic="|panic: "?)((?:[^"\\\[]|\\.|\[\d|\[-)+)`)

// panicText is what the program panicked with, without addresses that change from run to run.
func (e Entry) panicText() string {
	match := panicWords.FindStringSubmatch(e.Line)
	if match == nil {
		return e.Line
	}
	text, _, _ := strings.Cut(match[1], " {")
	return "panic: " + strings.TrimSpace(text)
}

func (e Entry) showsIncompatibility() bool {
	return e.Level == "ERROR" && e.Namespace == "" && missingAPI.MatchString(e.Error)
}

func (e Entry) startsReconcile() bool {
	return e.Message == "Reconciling ScaledObject" || e.Message == "Reconciling ScaledJob"
}

func (e Entry) failsReconcile() bool { return e.Message == "Reconciler error" && e.Kind != "" }
