package advice

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

func TestAMeanIsWarnedOfOnlyWhereItIsDivided(t *testing.T) {
	const mean = `"triggers": [{"type": "prometheus", "metadata": {"query": "avg(latency_ms)"}`
	on := func(kind, spec string) []Advice {
		return On(keda.ReadScalable([]byte(`{"kind": "` + kind + `", "spec": {` + spec + `}}`)))
	}
	assert.Equal(t, matrix.MeanDivided, on(keda.ScaledObject, mean+`}]`)[0].Warning)
	assert.Empty(t, on(keda.ScaledObject, mean+`, "metricType": "Value"}]`))
	assert.Empty(t, on(keda.ScaledObject, mean+`}], "advanced": {"scalingModifiers": {"formula": "a"}}`))
	assert.Empty(t, on(keda.ScaledJob, mean+`}]`))
}

func TestCronWindows(t *testing.T) {
	for _, test := range []struct{ start, end, words, warning string }{
		{"0 7 * * 1-5", "0 21 * * MON-FRI", "weekdays 07:00–21:00", ""},
		{"30 6 * * *", "0 20 * * 0-6", "daily 06:30–20:00", ""},
		{"0 7 * * 1-5", "0 21 * * *", "from weekdays 07:00 to daily 21:00", "Friday 07:00 to Sunday 21:00"},
		{"0 7 * * 1", "0 21 * * 1-5", "from Monday 07:00 to weekdays 21:00", "Monday 07:00 to Friday 21:00"},
		{"0 22 * * 1-5", "0 6 * * 2-6", "from weekdays 22:00 to Tuesday to Saturday 06:00", ""},
		{"0 18 * * 5", "0 6 * * 1", "from Friday 18:00 to Monday 06:00", ""},
		{"0 7 * * *", "0 21 * * 1-5", "from daily 07:00 to weekdays 21:00", ""},
		{"0 7 1 * *", "0 21 * * *", `from "0 7 1 * *" to daily 21:00`, "one start until the last end"},
		{"*/30 * * * *", "15,45 * * * *", `from "*/30 * * * *" to "15,45 * * * *"`, ""},
		{"0 8 30 2 *", "0 9 30 2 *", `from "0 8 30 2 *" to "0 9 30 2 *"`, "a date that never comes"},
		{"0 8 29 2 *", "0 9 29 2 *", `from "0 8 29 2 *" to "0 9 29 2 *"`, ""},
		{"soon", "", `from "soon" to ""`, ""},
	} {
		trigger := keda.Trigger{Type: keda.Cron, Metadata: map[string]string{"start": test.start, "end": test.end, "timezone": "Europe/Vienna"}}
		assert.Equal(t, test.words+", Europe/Vienna", Window(trigger))
		given := On(keda.Scalable{Spec: keda.Spec{Triggers: []keda.Trigger{trigger}}})
		if test.warning == "" {
			assert.Empty(t, given, test.words)
		} else if assert.Len(t, given, 1, test.words) {
			assert.Contains(t, given[0].Text, test.warning)
		}
	}
}
