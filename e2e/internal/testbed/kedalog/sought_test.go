package kedalog

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
)

func TestOnlyTheOperatorsLinesAboutANamespaceAreFound(t *testing.T) {
	journal := NewJournal()
	journal.Seek("run1-a", "Updated HPA")
	journal.AddLine(artifact.Operator, "t\tINFO\tUpdated HPA\t{\"namespace\": \"run11-a\"}")
	journal.AddLine(artifact.Operator, "t\tINFO\tCreating HPA\t{\"namespace\": \"run1-a\"}")
	journal.AddLine(artifact.Webhooks, "t\tINFO\tUpdated HPA\t{\"namespace\": \"run1-a\"}")
	assert.Empty(t, journal.Found("run1-a", "Updated HPA"))
	journal.AddLine(artifact.Operator, "t\tINFO\tUpdated HPA\t{\"namespace\": \"run1-a\"}")
	assert.Equal(t, `INFO Updated HPA {"namespace": "run1-a"}`, journal.Found("run1-a", "Updated HPA"))
}
