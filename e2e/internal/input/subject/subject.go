// Package subject makes each ScaledObject and ScaledJob of the input a scenario of its own, which
// applies it together with all that KEDA consults for it.
package subject

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/advice"
	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/installation"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/scenarios"
)

// Subject is one of the user's objects with all that KEDA consults for it.
type Subject struct {
	Scenario *scenarios.Scenario
	// Label becomes the scenario's name.
	Label build.Label
	// Namespace is the user's. The scenario's objects name none.
	Namespace string
	// Origin is the object's file and line.
	Origin string
	// Supplied says what was made up, or taken from another build, because the object's own lacks it.
	Supplied []string
	// HasMadeUpTarget is set if the input lacks the target.
	HasMadeUpTarget bool
	// Missing names the credentials that the input lacks.
	Missing []trace.Credential
	// Contradictions are where the object disagrees with the rest of the input, or with any KEDA.
	Contradictions []trace.Contradiction
	// References are the other objects that it names.
	References []Reference
	// Advice is about its target. Package advice has that about the object itself.
	Advice []advice.Advice
	// KEDA is the user's own that serves the object, or nil if the input holds none.
	KEDA *installation.KEDA
	// KafkaPartitions holds those of the topics that the input declares.
	KafkaPartitions map[string]int
	// Workload is the object with the containers. For a ScaledJob, that is the object itself.
	Workload scenarios.Reference
	// Sources holds, for each trigger, the places outside it from which it takes parameters.
	Sources [][]Source
	// FromEnv holds the values that triggers take from a container's environment.
	FromEnv []string

	// Digest is equal for subjects that are built alike. It covers their secrets, and so must never be saved or shown.
	Digest [sha256.Size]byte
	// Disguised holds the steps without their secrets, even if the scenario has the real ones.
	Disguised []scenarios.Step
	// HasRealSecrets is set if the scenario's steps hold any secret that is not disguised.
	HasRealSecrets bool
	// SecretHosts holds the names of its servers that are disguises.
	SecretHosts []string
	// MadeUp is nil unless values could be made up for some of the missing credentials.
	MadeUp *standin.MadeUp
}

// Object returns the ScaledObject or ScaledJob itself, as it is applied.
func (s Subject) Object() *scenarios.Object {
	reference, _ := s.Scenario.SubjectReference() // Each subject's scenario has one.
	step, _ := lo.Find(s.Scenario.Steps, func(step scenarios.Step) bool { return step.Apply.Reference == reference })
	return step.Apply
}

// Source is a place outside a trigger from which it takes a parameter.
type Source struct {
	Parameter string
	// Key is empty if the source is a container's variable.
	Key                 DataKey
	Container, Variable string
	// IsUnseen is set if what would hold the value is not in the input. One that is there without
	// the value, as with a misspelt key, would fail in production too.
	IsUnseen bool
}

// DataKey is one key of a Secret or a ConfigMap.
type DataKey struct{ Kind, Name, Key string }

func (k DataKey) String() string { return fmt.Sprintf("the key %q of %s %q", k.Key, k.Kind, k.Name) }

// IsVariable reports whether the source is a container's variable.
func (s Source) IsVariable() bool { return s.Key.Kind == "" }

func (s Source) String() string {
	if s.IsVariable() {
		return fmt.Sprintf("the variable %q", s.Variable)
	}
	return s.Key.String()
}

// repeats reports whether two subjects apply just the same under one name.
func (s Subject) repeats(other Subject) bool {
	return s.Label.Name == other.Label.Name && s.KEDA == other.KEDA && slices.EqualFunc(s.Scenario.Steps, other.Scenario.Steps, func(a, b scenarios.Step) bool {
		return a.MayBeRejected == b.MayBeRejected && bytes.Equal(a.Apply.JSON, b.Apply.JSON)
	})
}
