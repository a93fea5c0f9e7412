package rabbitmq

import "cmp"

// rate is what a trigger needs one of a queue's rates to be.
type rate int

const (
	anyRate rate = iota
	loadPerSecond
	onePerSecond
)

func (r rate) at(load int) int {
	if r == onePerSecond {
		return 1
	}
	return load
}

func (r rate) agrees(other rate) bool {
	return r == anyRate || other == anyRate || r == other
}

type rates struct{ publish, deliver rate }

// These are the values of a queue, beside its length, that can carry a load.
const (
	publishRate = "publish rate"
	deliverRate = "deliver rate"
)

// measure is the standin.Plan's for a trigger that needs these rates.
func (r rates) measure() string {
	switch loadPerSecond {
	case r.publish:
		return publishRate
	case r.deliver:
		return deliverRate
	}
	return ""
}

// modes has the rates at which the value that KEDA computes is the load. QueueLength needs none.
var modes = map[string]rates{
	"MessageRate":                  {publish: loadPerSecond},
	"DeliverGetRate":               {deliver: loadPerSecond},
	"PublishedToDeliveredRatio":    {publish: loadPerSecond, deliver: onePerSecond},
	"ExpectedQueueConsumptionTime": {publish: onePerSecond, deliver: onePerSecond},
}

// merge returns rates that suit two triggers, if there are any. Their requests look the same.
func (r rates) merge(other rates) (rates, bool) {
	merged := rates{cmp.Or(r.publish, other.publish), cmp.Or(r.deliver, other.deliver)}
	return merged, r.publish.agrees(other.publish) && r.deliver.agrees(other.deliver)
}
