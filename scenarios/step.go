package scenarios

// Step is one action. Exactly one of Apply, Delete, Restart, Scale, Metric, Readings and Expect is set.
type Step struct {
	Apply *Object `yaml:"apply,omitempty"`
	// DryRun sends Apply as a server-side dry run.
	DryRun bool `yaml:"dryRun,omitempty"`
	// MayBeRejected lets the scenario go on if the API server refuses Apply.
	MayBeRejected bool `yaml:"mayBeRejected,omitempty"`

	Delete *Reference `yaml:"delete,omitempty"`
	// Restart is "operator".
	Restart string `yaml:"restart,omitempty"`
	// Scale sets the replicas of the subject's target.
	Scale *int `yaml:"scale,omitempty"`

	// Metric is the number that the metric server and the stand-ins return from now on, or "fail".
	Metric string `yaml:"metric,omitempty"`
	// Of limits Metric to the triggers that read ${METRIC_SERVER}/OF or OF.${STAND_IN}.
	Of string `yaml:"of,omitempty"`
	// Times ends a failure once KEDA has met it so often.
	Times int `yaml:"times,omitempty"`

	Readings *Readings `yaml:"readings,omitempty"`
	Expect   *Expect   `yaml:"expect,omitempty"`
}

// Readings are what the target's pods use between them, in percent of one pod's requests.
type Readings struct {
	CPU    int `yaml:"cpu,omitempty"`
	Memory int `yaml:"memory,omitempty"`
}

// Reference names an object in the scenario's namespace. APIVersion may be left out for common kinds.
type Reference struct {
	APIVersion string `yaml:"apiVersion,omitempty"`
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
}

// Expect states the fields of an object, its absence, or how many objects of a kind there are.
// Without a Kind, it states a piece of text that is, or with Absent is not, to be seen.
type Expect struct {
	APIVersion string `yaml:"apiVersion,omitempty"`
	Kind       string `yaml:"kind,omitempty"`
	Name       string `yaml:"name,omitempty"`
	// Fields maps JSONPath expressions, such as spec.replicas, to values; nil means absent.
	Fields map[string]*string `yaml:"fields,omitempty"`
	Absent bool               `yaml:"absent,omitempty"`
	Count  *int               `yaml:"count,omitempty"`
	// Same demands the very objects that the last expect step on them saw, and not new ones.
	Same bool `yaml:"same,omitempty"`
	// Stays demands that it holds without a break until the last step has ended.
	Stays bool `yaml:"stays,omitempty"`

	// These are texts to look for in an Event, the operator's log, an admission warning, and a request
	// to a stand-in.
	Event   string `yaml:"event,omitempty"`
	Log     string `yaml:"log,omitempty"`
	Warning string `yaml:"warning,omitempty"`
	Request string `yaml:"request,omitempty"`
}

// IsScalable reports whether the reference names a ScaledObject or a ScaledJob.
func (r Reference) IsScalable() bool { return r.Kind == "ScaledObject" || r.Kind == "ScaledJob" }
