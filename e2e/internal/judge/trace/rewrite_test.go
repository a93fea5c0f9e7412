package trace

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRewritingReachesEveryTextAndNoKey(t *testing.T) {
	original := New("a", nil)
	original.Add(Event{State: &State{HPA: &HPA{Name: "name", Spec: json.RawMessage(`{"name":"a \"name\"","replicas":1234}`)}}})
	original.Add(Event{Variation: &Variation{Trace: Trace{Events: []Event{{Fault: "name 1234"}}}}})

	rewritten := original.Rewritten(strings.NewReplacer("name", `"x`, "1234", "y").Replace)
	assert.JSONEq(t, `{"name":"a \"\"x\"","replicas":1234}`, string(rewritten.Events[0].State.HPA.Spec))
	assert.Equal(t, `"x y`, rewritten.Events[1].Variation.Trace.Events[0].Fault)
	assert.Equal(t, "name", original.Events[0].State.HPA.Name)
}
