package scenarios

// Step is one action. Exactly one of Apply, Delete, Restart, Scale, Metric, Readings, Pods, NamespaceLabels and Expect is set.
type Step struct {
	Apply *Object `yaml:"apply,omitempty"`
	// DryRun sends Apply as a server-side dry run.
	DryRun bool `yaml:"dryRun,omitempty"`
	// MayBeRejected lets the scenario go on if the API server refuses Apply.
	MayBeRejected bool `yaml:"mayBeRejected,omitempty"`
	// Strict asks the API server to refuse a field that it does not know.
	Strict bool `yaml:"strict,omitempty"`
	// ServerSide sends Apply as a server-side apply, which takes no field from another manager by force.
	ServerSide bool `yaml:"serverSide,omitempty"`
	// OlderSchema stores Apply as if under an older CRD, whose schema set no bounds on values.
	OlderSchema bool `yaml:"olderSchema,omitempty"`

	Delete *Reference `yaml:"delete,omitempty"`
	// Restart is "operator".
	Restart string `yaml:"restart,omitempty"`
	// Scale sets the replicas of the subject's target.
	Scale *int `yaml:"scale,omitempty"`

	// Metric is the number that the metric server and the stand-ins return from now on, or one of
	// MetricFails, MetricNaN and MetricNone.
	Metric string `yaml:"metric,omitempty"`
	// Of limits Metric to the triggers that read ${METRIC_SERVER}/OF or OF.${STAND_IN}.
	Of string `yaml:"of,omitempty"`
	// Times ends a failure once KEDA has met it so often.
	Times int `yaml:"times,omitempty"`

	Readings *Readings `yaml:"readings,omitempty"`
	// Pods is what the played kubelet does with pods.
	Pods PodAction `yaml:"pods,omitempty"`
	// Pod limits Readings, or Pods that end, to one pod. The oldest that runs is 1.
	Pod int `yaml:"pod,omitempty"`

	// NamespaceLabels are added to the scenario's namespace.
	NamespaceLabels map[string]string `yaml:"namespaceLabels,omitempty"`

	Expect *Expect `yaml:"expect,omitempty"`
}

// These are the values of Step.Metric that are no number.
const (
	// MetricFails has the servers fail.
	MetricFails = "fail"
	// MetricNaN has the metric server answer NaN, as Prometheus does for 0/0.
	MetricNaN = "NaN"
	// MetricNone has the metric server answer without data, as Prometheus does if no series matches.
	MetricNone = "none"
)

// PodAction is what a pods step has the played kubelet do.
type PodAction string

const (
	// PodsReady makes each pod ready as it comes, and ends it as soon as it is deleted.
	PodsReady PodAction = "ready"
	// PodsEndSlowly is like PodsReady, but keeps a deleted pod terminating until PodsReady.
	PodsEndSlowly PodAction = "end-slowly"
	// PodsSucceed ends the pods that run with exit code 0.
	PodsSucceed PodAction = "succeed"
	// PodsFail ends the pods that run with exit code 1.
	PodsFail PodAction = "fail"
)

// Ends reports whether the action ends pods that run.
func (a PodAction) Ends() bool { return a == PodsSucceed || a == PodsFail }

// Readings are what the target's pods use between them, or what one of them uses, in percent of
// one pod's requests.
type Readings struct {
	CPU    int `yaml:"cpu,omitempty"`
	Memory int `yaml:"memory,omitempty"`
	// Absent leaves pods without any reading.
	Absent bool `yaml:"absent,omitempty"`
	// Without names a container that the readings leave out.
	Without string `yaml:"without,omitempty"`
}

// MarshalYAML spells out a cpu of 0 where nothing else would say that the pods are idle.
func (r Readings) MarshalYAML() (any, error) {
	type withoutZeros Readings
	if r.CPU != 0 || r.Memory != 0 || r.Absent {
		return withoutZeros(r), nil
	}
	return struct {
		CPU     int    `yaml:"cpu"`
		Without string `yaml:"without,omitempty"`
	}{Without: r.Without}, nil
}

// Reference names an object in the scenario's namespace. APIVersion may be left out for common kinds.
type Reference struct {
	APIVersion string `yaml:"apiVersion,omitempty"`
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
}

// Expect states the fields of an object or of all of a kind, its absence, or how many objects of a kind there are.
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

// HasGeneratedNames reports whether a controller names the objects of the kind, so that a step cannot.
func (e *Expect) HasGeneratedNames() bool { return e.Kind == "Job" || e.Kind == "Pod" }
