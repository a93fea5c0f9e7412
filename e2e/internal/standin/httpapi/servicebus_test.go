package httpapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/httpapi"
)

func bus(pairs ...string) standin.ResolvedTrigger {
	const connection = "Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKeyName=keda;SharedAccessKey=a2V5cw=="
	return trigger("azure-servicebus", append([]string{"connection", connection}, pairs...)...)
}

func TestServiceBusAddresses(t *testing.T) {
	assertAddress(t, "shop.servicebus.windows.net:443", bus("queueName", "jobs"))
	assertAddress(t, "bus.example:8443", bus("queueName", "jobs", "connection", "endpoint=sb://bus.example:8443"))
	assertAddress(t, "", bus("queueName", "jobs", "connection", "Endpoint=shop.servicebus.windows.net"))
	assertAddress(t, "", bus("queueName", "jobs", "connection", "Endpoint=sb://%"))
	assertAddress(t, "", bus("queueName", "jobs", "connection", "", "namespace", "shop"))
	assertAddress(t, "", bus())
}

func TestServiceBusReportsTheLoad(t *testing.T) {
	const (
		ofQueue        = "<entry><title></title><content><QueueDescription>"
		ofSubscription = "<entry><title></title><content><SubscriptionDescription>"
	)
	for _, test := range []struct {
		trigger      standin.ResolvedTrigger
		path, begins string
	}{
		{bus("queueName", "eu/jobs"), "/eu/jobs", ofQueue},
		{bus("topicName", "events", "subscriptionName", "mail"), "/events/Subscriptions/mail", ofSubscription},
		{bus("queueName", "jobs-.*", "useRegex", "true"), "/$Resources/Queues", "<feed>" + ofQueue},
		{bus("topicName", "events", "subscriptionName", "m.*", "useRegex", "true"), "/events/Subscriptions", "<feed>" + ofSubscription},
	} {
		host := start(t)
		subject := expect(t, host, test.trigger)
		_, body := get(t, host, test.path+"?api-version=2021-05")
		assert.True(t, strings.HasPrefix(body, test.begins), body)
		assert.Equal(t, 1, strings.Count(body, "<ActiveMessageCount>42</ActiveMessageCount>"), body)
		assert.Equal(t, []string{"GET " + test.path}, host.Requests(subject))

		plan, _ := httpapi.Protocol{}.Plan(test.trigger)
		assert.Equal(t, test.trigger.Parameters["useRegex"] == "true", plan.Supplied != nil, test.path)
	}
}

func TestServiceBusListsHaveOnePage(t *testing.T) {
	_, body := get(t, start(t), "/$Resources/Queues?%24skip=1&api-version=2021-05")
	assert.Equal(t, "<feed></feed>", body)
}

func TestServiceBusRecordsEverySDKAlike(t *testing.T) {
	host := start(t)
	subject := expect(t, host, bus("topicName", "events", "subscriptionName", "mail"))
	get(t, host, "/events/subscriptions/mail?api-version=2017-04")
	assert.Equal(t, []string{"GET /events/Subscriptions/mail"}, host.Requests(subject))
}

func TestServiceBusTakesNoPatternForAName(t *testing.T) {
	status, _ := get(t, start(t), "/jobs-.*?api-version=2017-04")
	assert.Equal(t, http.StatusNotImplemented, status)
}
