package scenarios

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestTheYAMLInADescriptionIsTheSameScenario(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, s *Scenario) {
		require.Empty(t, s.description().YAML)
		s.Name = "mine"
		again, err := parse(s.Name, []byte(s.description().YAML))
		require.NoError(t, err)
		assert.Equal(t, s, again)
	})
}

func TestAScenarioThatShouldBeRejectedIsATrapUnlessItSaysOtherwise(t *testing.T) {
	assert.Equal(t, matrix.Trap, (&Scenario{Want: matrix.Rejected}).description().Class)
	assert.Equal(t, matrix.Fault, (&Scenario{Want: matrix.Created}).description().Class)
	assert.Equal(t, matrix.Trap, (&Scenario{Want: matrix.Created, Class: matrix.Trap}).description().Class)

	_, err := parse("mine", []byte("title: Mine\nclass: bug\n"))
	assert.ErrorContains(t, err, `class cannot be "bug"`)
}
