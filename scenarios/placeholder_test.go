package scenarios

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func expand(text string, values Values) string {
	return string((&Object{JSON: []byte(text)}).Expand(values))
}

func TestExpand(t *testing.T) {
	values := Values{Namespace: `a"${TIME}`, Now: time.Date(2026, 3, 1, 1, 5, 9, 0, time.FixedZone("", 2*3600))}
	for text, want := range map[string]string{
		"${NAMESPACE}":          `a\"${TIME}`,
		"${CRON}":               "5 23 * * *",
		"${CRON+1h30m}":         "35 0 * * *",
		"${TIME-9s}":            "2026-02-28T23:05:00Z",
		"$${NAMESPACE} $5 ${X}": "${NAMESPACE} $5 ${X}",
	} {
		assert.Equal(t, want, expand(text, values), text)
	}
}

func TestUsesMetricServer(t *testing.T) {
	for data, want := range map[string]bool{"${METRIC_SERVER}/x": true, "$${METRIC_SERVER}": false, "${NAMESPACE}": false} {
		scenario, err := parse("case", []byte(withData(data)))
		require.NoError(t, err)
		assert.Equal(t, want, scenario.UsesMetricServer(), data)
	}
}

// KEDA's cron scaler is active when the window's next end comes before its next start.
func TestCronWindowsDoNotDependOnTheHour(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for hour := range 24 * 366 {
		zone := time.FixedZone("", (random.IntN(105)-48)*15*60)
		now := time.Date(2028, 1, 1, hour, random.IntN(60), random.IntN(60), 0, time.UTC).In(zone)
		// The scaler reads the window some time after the object was written.
		read := now.Add(time.Duration(random.Int64N(int64(20 * time.Minute))))
		next := func(format string, minutes int) time.Time {
			return nextFiring(t, expand(fmt.Sprintf(format, minutes), Values{Now: now}), read)
		}
		near := 30 + random.IntN(300)
		far := near + 1 + random.IntN(300)

		require.True(t, next("${CRON+%dm}", far).Before(next("${CRON-%dm}", near)), "a window around %v is open", now)
		require.True(t, next("${CRON+%dm}", near).Before(next("${CRON+%dm}", far)), "a window after %v is closed", now)
		require.True(t, next("${CRON-%dm}", far).Before(next("${CRON-%dm}", near)), "a window before %v is closed", now)
	}
}

func nextFiring(t *testing.T, line string, after time.Time) time.Time {
	t.Helper()
	clock, err := time.Parse("4 15 * * *", line)
	require.NoError(t, err)
	year, month, day := after.UTC().Date()
	firing := time.Date(year, month, day, clock.Hour(), clock.Minute(), 0, 0, time.UTC)
	if firing.After(after) {
		return firing
	}
	return firing.AddDate(0, 0, 1)
}
