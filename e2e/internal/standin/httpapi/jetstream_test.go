package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

func consumer(endpoint, account, name string) standin.ResolvedTrigger {
	return trigger("nats-jetstream", "natsServerMonitoringEndpoint", endpoint, "account", account, "stream", "orders", "consumer", name)
}

func TestJetStreamAddresses(t *testing.T) {
	assertAddress(t, "nats:8222", consumer("nats:8222", "$G", "mail"))
	assertAddress(t, "", consumer("http://nats:8222", "$G", "mail"))
}

func TestJetStreamListsAnAccountsConsumers(t *testing.T) {
	host := start(t)
	mail := expect(t, host, consumer("nats:8222", "$G", "mail"))
	expect(t, host, consumer("nats:8222", "$G", "post"))
	other := expect(t, host, consumer("nats:8222", "other", "mail"))
	_, body := get(t, host, "/jsz?acc=$G&consumers=true")
	assert.JSONEq(t, `{"account_details":[{"id":"$G","name":"$G","stream_detail":[{"name":"orders",
		"consumer_detail":[{"name":"mail","num_pending":42},{"name":"post","num_pending":42}]}]}]}`, body)
	assert.Equal(t, []string{"GET /jsz acc=$G consumers=true"}, host.Requests(mail))
	assert.Empty(t, host.Requests(other))
}
