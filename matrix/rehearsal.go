package matrix

// Rehearsal is what an upgrade printed. Its cells alone would not tell the route, or which step brings a problem.
type Rehearsal struct {
	// Steps starts with the pair before the upgrade.
	Steps    []RehearsalStep    `json:"steps"`
	Sections []RehearsalSection `json:"sections"`
	// Conclusion counts the entries of the sections.
	Conclusion string `json:"conclusion"`
}

// RehearsalStep is one pair on the route.
type RehearsalStep struct {
	// Name is "start", "step 1" and so on.
	Name       string  `json:"name"`
	Kubernetes Version `json:"kubernetes"`
	KEDA       Version `json:"keda"`
	// Summary counts the objects that work there.
	Summary string `json:"summary"`
}

// RehearsalSection holds one kind of thing that became of objects.
type RehearsalSection struct {
	Heading string `json:"heading"`
	// NeedsAttention is set for the problems that the upgrade brings, and for what has no answer.
	NeedsAttention bool             `json:"needsAttention,omitempty"`
	Entries        []RehearsalEntry `json:"entries"`
}

// RehearsalEntry is one thing to say about an object.
type RehearsalEntry struct {
	Object string `json:"object"`
	Origin string `json:"origin,omitempty"`
	// Step is a position in Rehearsal.Steps, if the entry is about one. At names it.
	Step     *int   `json:"step,omitempty"`
	At       string `json:"at,omitempty"`
	Headline string `json:"headline,omitempty"`
	// Details have the cluster's words, the cause and the fix.
	Details []RehearsalDetail `json:"details,omitempty"`
}

// RehearsalDetail is a text, which may have a label.
type RehearsalDetail struct {
	Label string `json:"label,omitempty"`
	Text  string `json:"text"`
}
