package advice

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/internal/keda"
)

// wildcard is the bit by which the cron library marks a field that was written as *.
const wildcard = 1 << 63

// schedule is one end of a cron trigger's window.
type schedule struct {
	*cron.SpecSchedule
	written string
}

// scheduleOf uses the library that KEDA does. Its SpecSchedule is nil if that refuses the text.
func scheduleOf(trigger keda.Trigger, end string) schedule {
	parsed, _ := cron.ParseStandard(trigger.Metadata[end])
	fields, _ := parsed.(*cron.SpecSchedule)
	return schedule{fields, strings.Join(strings.Fields(trigger.Metadata[end]), " ")}
}

// Window words a cron trigger's, as in "weekdays 07:00–21:00, Europe/Vienna". It is empty for any other trigger.
func Window(trigger keda.Trigger) string {
	if trigger.Type != keda.Cron {
		return ""
	}
	start := scheduleOf(trigger, "start")
	end := scheduleOf(trigger, "end")
	window := fmt.Sprintf("from %s to %s", start, end)
	if start.isWeekly() && end.isWeekly() && start.days() == end.days() {
		window = fmt.Sprintf("%s %s–%s", start.days(), start.timeOfDay(), end.timeOfDay())
	}
	return window + ", " + trigger.Metadata["timezone"]
}

func (s schedule) String() string {
	if !s.isWeekly() {
		return fmt.Sprintf("%q", s.written)
	}
	return s.days() + " " + s.timeOfDay()
}

// isWeekly holds for one time of day, on certain days of every week.
func (s schedule) isWeekly() bool {
	const everyMonth = 12
	return s.SpecSchedule != nil && bits.OnesCount64(s.Minute) == 1 && bits.OnesCount64(s.Hour) == 1 &&
		s.Dom&wildcard != 0 && bits.OnesCount64(s.Month&^wildcard) == everyMonth
}

func (s schedule) timeOfDay() string {
	return fmt.Sprintf("%02d:%02d", bits.TrailingZeros64(s.Hour), bits.TrailingZeros64(s.Minute))
}

func (s schedule) days() string {
	week := []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday, time.Saturday, time.Sunday}
	days := lo.Filter(week, func(day time.Weekday, _ int) bool { return s.Dow&(1<<day) != 0 })
	first := slices.Index(week, days[0])
	switch {
	case len(days) == len(week):
		return "daily"
	case slices.Equal(days, week[:5]):
		return "weekdays"
	case slices.Equal(days, week[5:]):
		return "weekends"
	case len(days) > 2 && slices.Equal(days, week[first:first+len(days)]):
		return fmt.Sprintf("%s to %s", days[0], days[len(days)-1])
	}
	return strings.Join(lo.Map(days, func(day time.Weekday, _ int) string { return day.String() }), " and ")
}

// staysOpen returns the span of a window that runs past an end of its own for a day or more, as in
// "Friday 07:00 to Sunday 21:00". KEDA takes a window for open whenever its next end comes before its next start.
// One whose starts and ends take turns is left alone, however long it is: that was meant.
func staysOpen(trigger keda.Trigger) string {
	start := scheduleOf(trigger, "start")
	end := scheduleOf(trigger, "end")
	if start.SpecSchedule == nil || end.SpecSchedule == nil {
		return ""
	}
	// Any weeks will do, as long as they are the same on every run.
	const weeks = 5
	first := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	last := first.AddDate(0, 0, 7*weeks)
	for opened := start.Next(first); !opened.IsZero() && opened.Before(last); opened = start.Next(opened) {
		meant := end.Next(opened)
		closed := meant
		reopened := start.Next(opened)
		for next := end.Next(closed); !next.IsZero() && next.Before(reopened) && closed.Before(last); next = end.Next(closed) {
			closed = next
		}
		if closed.Sub(meant) < 24*time.Hour {
			continue
		}
		if !start.isWeekly() {
			return "one start until the last end before the next"
		}
		return opened.Format("Monday 15:04") + " to " + closed.Format("Monday 15:04")
	}
	return ""
}

// NeverComes reports whether one end of a window is a date such as 30 February. It asks from a day
// after which the library finds the next 29 February.
func NeverComes(end string) bool {
	parsed, err := cron.ParseStandard(end)
	return err == nil && parsed.Next(time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)).IsZero()
}
