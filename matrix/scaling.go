package matrix

// Trigger is what became of one of an object's triggers.
type Trigger struct {
	Type string `json:"type"`
	Name string `json:"name,omitempty"`
	// Read is true only if KEDA got a value for it. Otherwise Why may say what stood in the way.
	Read bool   `json:"read"`
	Why  string `json:"why,omitempty"`
	// HadNoServer is set if it has no stand-in and KEDA had no route out, so that it was bound to fail.
	HadNoServer bool `json:"hadNoServer,omitempty"`
	// Server holds the addresses at which a stand-in answered it.
	Server string `json:"server,omitempty"`
	// Request is what KEDA asked a stand-in for, in a form that is equal on two versions that ask the same.
	Request string `json:"request,omitempty"`
	// Window is a cron trigger's, in words.
	Window string `json:"window,omitempty"`
	// Scaling holds the replicas that it gives alone, while the other triggers are idle.
	Scaling []LoadStep `json:"scaling,omitempty"`
}

// LoadStep is the count at which an object came to rest under a load: a number, "down" or "cron-open".
type LoadStep struct {
	Load     string `json:"load"`
	Replicas int    `json:"replicas"`
}

// MissingLoad is a load step that has no count, and the reason.
type MissingLoad struct {
	// Trigger counts from 1, and is set for a step of that trigger alone.
	Trigger int    `json:"trigger,omitempty"`
	Load    string `json:"load"`
	Why     string `json:"why"`
}

// Timeline is how an object follows a load that comes and goes, in the seconds of a real cluster.
type Timeline struct {
	// Trigger counts from 1, and is set if that trigger alone had the load.
	Trigger int    `json:"trigger,omitempty"`
	Load    string `json:"load"`
	// From is the count at rest, before the load.
	From int `json:"from"`
	// Up holds each change from the moment that the load came, and Down each from the moment that it went.
	Up   []Moment `json:"up"`
	Down []Moment `json:"down"`
	// Precision is by how many seconds a time may be off.
	Precision int `json:"precision"`
	// Notes say where the run was not like a real one.
	Notes []string `json:"notes,omitempty"`
}

// Moment is a change of the count.
type Moment struct {
	Seconds  int `json:"seconds"`
	Replicas int `json:"replicas"`
}

// Test is one that the user wrote for an object, with its result.
type Test struct {
	// Origin is its file and line.
	Origin string `json:"origin"`
	// Trigger counts from 1, and is set if only that trigger has the load.
	Trigger  int    `json:"trigger,omitempty"`
	Load     string `json:"load"`
	Replicas int    `json:"replicas"`
	// Within, if set, is the most seconds that it may take to get there.
	Within int        `json:"within,omitempty"`
	Result TestResult `json:"result"`
	// Seen says what was seen instead, or why nothing was.
	Seen string `json:"seen,omitempty"`
}

// TestResult is what became of a Test.
type TestResult string

// A test is undecided if its load step has no count, or if its time is too near its limit to tell.
const (
	TestMet       TestResult = "met"
	TestUnmet     TestResult = "unmet"
	TestUndecided TestResult = "undecided"
)
