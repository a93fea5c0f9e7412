package subject

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// These roles have several kinds. That of a Secret or a ConfigMap is its kind.
const (
	targetRole         = "target"
	authenticationRole = "authentication"
)

// Reference is an object that a subject names.
type Reference struct {
	Role, Kind, Name string
	// Resolves is set if the input has it, or has something that makes it.
	Resolves bool
}

func (t *try) refer(role, kind, name string, resolves bool) {
	t.references = append(t.references, Reference{role, kind, name, resolves})
}

// LostSince returns the references that lead nowhere, where those of the base did not. One that was
// outside the input all along, or that comes with a new trigger, is none of these.
func (s Subject) LostSince(base Subject) (lost []trace.Contradiction) {
	for _, reference := range s.References {
		if reference.Resolves || slices.Contains(base.References, reference) {
			continue
		}
		was, wasThere := lo.Find(base.References, func(old Reference) bool {
			return old.Role == reference.Role && old.Resolves && !slices.Contains(s.References, old)
		})
		same := reference
		same.Resolves = true
		needs := fmt.Sprintf("it needs the %s %q, which ", reference.Kind, reference.Name)
		switch {
		case slices.Contains(base.References, same):
			lost = append(lost, trace.Contradiction{Text: needs + "the base has and the input no longer does; put that back, or refer to what takes its place"})
		case wasThere:
			lost = append(lost, trace.Contradiction{Text: needs + fmt.Sprintf("is not in the input; the base refers to the %s %q, which is", was.Kind, was.Name)})
		}
	}
	return lost
}

// digest leaves out all that tells where the files lie.
func (s Subject) digest() [sha256.Size]byte {
	settings := ""
	if s.KEDA != nil {
		settings = fmt.Sprint(s.KEDA.Settings.String(), s.KEDA.IsChart, s.KEDA.PinnedVersion)
	}
	// These types hold nothing that JSON cannot.
	built, _ := json.Marshal([]any{s.Scenario.Steps, s.Missing, s.References, len(s.Contradictions), len(s.Advice), s.KafkaPartitions, settings})
	return sha256.Sum256(built)
}
