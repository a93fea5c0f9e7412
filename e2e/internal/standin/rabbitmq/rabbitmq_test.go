package rabbitmq

import (
	"crypto/tls"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

type parameters = map[string]string

func trigger(host string, more parameters) standin.ResolvedTrigger {
	all := parameters{"host": host, "queueName": "orders"}
	maps.Copy(all, more)
	return standin.ResolvedTrigger{Type: "rabbitmq", Parameters: all}
}

func expect(t *testing.T, host *standintest.Host, wanted standin.ResolvedTrigger) (subject string) {
	t.Helper()
	plan, ok := Protocol{}.Plan(wanted)
	require.True(t, ok)
	require.NoError(t, host.Expect(wanted))
	return plan.Subject
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}}
	response, err := client.Get(url)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func getJSON[T any](t *testing.T, url string) T {
	t.Helper()
	status, body := get(t, url)
	require.Equal(t, http.StatusOK, status)
	var value T
	require.NoError(t, json.Unmarshal([]byte(body), &value))
	return value
}

func TestPlanFindsTheAddress(t *testing.T) {
	for host, address := range map[string]string{
		"amqp://user:secret@mq.test/shop": "mq.test:5672",
		"amqps://mq.test":                 "mq.test:5671",
		"http://mq.test:15672/%2F":        "mq.test:15672",
		"https://mq.test/prefix/shop":     "mq.test:443",
	} {
		plan, ok := Protocol{}.Plan(trigger(host, nil))
		require.True(t, ok, host)
		assert.Equal(t, []string{address}, plan.Addresses)
		assert.NotContains(t, plan.Subject, "secret")
	}
}

func TestPlanDeclines(t *testing.T) {
	for name, declined := range map[string]standin.ResolvedTrigger{
		"other type":     {Type: "redis", Parameters: trigger("amqp://mq.test", nil).Parameters},
		"no parameters":  {Type: "rabbitmq"},
		"disguise":       trigger("qwhzkx", nil),
		"no scheme":      trigger("mq.test:5672", nil),
		"bad escape":     trigger("amqp://mq.test/%zz", nil),
		"bad port":       trigger("amqp://mq.test:99999", nil),
		"other protocol": trigger("amqp://mq.test", parameters{"protocol": "http"}),
		"OAuth":          trigger("http://mq.test", parameters{"oauthTokenURI": "https://login.test"}),
	} {
		_, ok := Protocol{}.Plan(declined)
		assert.False(t, ok, name)
	}
}

func TestAMQPCountsTheLoad(t *testing.T) {
	for _, scheme := range []string{"amqp", "amqps"} {
		host := standintest.Start(t, Protocol{})
		url := scheme + "://any:one@" + host.Address + "/shop"
		subject := expect(t, host, trigger(url, nil))
		other := expect(t, host, trigger(url, parameters{"vhostName": "other"}))
		conn, err := amqp.DialTLS(url, &tls.Config{InsecureSkipVerify: true})
		require.NoError(t, err)
		channel, err := conn.Channel()
		require.NoError(t, err)
		for _, load := range []int{0, 1000} {
			host.SetLoad(load)
			declared, err := channel.QueueDeclarePassive("orders", false, false, false, false, nil)
			require.NoError(t, err)
			assert.Equal(t, load, declared.Messages)
		}
		require.NoError(t, channel.Close())
		require.NoError(t, conn.Close())
		assert.Equal(t, []string{"queue.declare vhost=shop queue=orders"}, host.Requests(subject))
		assert.Empty(t, host.Requests(other))
	}
}

func TestAMQPEchoesHeartbeatsAndHangsUpAtNonsense(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	conn, err := net.Dial("tcp", host.Address)
	require.NoError(t, err)
	defer func() { _ = conn.Close() }()
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.WriteString(conn, protocolHeader)
	require.NoError(t, err)
	_, err = readFrame(conn)
	require.NoError(t, err)

	require.NoError(t, frame{kind: heartbeatFrame}.write(conn))
	echo, err := readFrame(conn)
	require.NoError(t, err)
	assert.EqualValues(t, heartbeatFrame, echo.kind)

	require.NoError(t, frame{methodFrame, 1, append(long(queueDeclare), 0, 0, 200)}.write(conn))
	_, err = readFrame(conn)
	assert.ErrorIs(t, err, io.EOF)
}

func TestManagementDescribesAQueue(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(7)
	subject := expect(t, host, trigger("http://"+host.Address, nil))
	for _, scheme := range []string{"http", "https"} {
		_, body := get(t, scheme+"://any:one@"+host.Address+"/api/queues/%2F/orders")
		assert.JSONEq(t, `{"name": "orders", "vhost": "/", "messages": 7, "messages_ready": 7, "messages_unacknowledged": 0,
			"message_stats": {"publish_details": {"rate": 7}, "deliver_get_details": {"rate": 7}}}`, body)
	}
	assert.Equal(t, []string{"GET /api/queues/%2F/orders"}, host.Requests(subject))

	status, body := get(t, "http://"+host.Address+"/api/overview")
	assert.Equal(t, http.StatusNotFound, status)
	assert.NotContains(t, body, verdict.RealRefusal)
}

func TestAnotherSpellingCountsForTheTrigger(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	subject := expect(t, host, trigger("http://"+host.Address+"/a%2Fb", parameters{"queueName": "new orders"}))
	getJSON[queueInfo](t, "http://"+host.Address+"/a/api/queues/b/new+orders")
	assert.Equal(t, []string{"GET /a/api/queues/b/new+orders"}, host.Requests(subject))
}

func TestManagementListsOneQueueForAPattern(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(7)
	base := "http://" + host.Address
	subject := expect(t, host, trigger(base, parameters{"useRegex": "true", "queueName": "(?!x).*"}))
	page := getJSON[queuePage](t, base+"/api/queues/%2F?page=1&use_regex=true&name=%28%3F%21x%29.%2A&page_size=1")
	assert.Equal(t, 1, page.PageCount)
	require.Len(t, page.Items, 1)
	assert.Equal(t, 7, page.Items[0].Messages)
	assert.Equal(t, page.Items, getJSON[[]queueInfo](t, base+"/api/queues?use_regex=true&name=(?!x).*"))
	assert.Equal(t, []string{"GET /api/queues/%2F regex=(?!x).*", "GET /api/queues regex=(?!x).*"}, host.Requests(subject))
}

func TestRatesFollowTheMode(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(7)
	base := "http://" + host.Address
	expect(t, host, trigger(base, parameters{"mode": "PublishedToDeliveredRatio"}))
	expect(t, host, trigger(base, parameters{"mode": "MessageRate"}))
	expect(t, host, trigger(base, parameters{"mode": "QueueLength"}))
	require.Error(t, host.Expect(trigger(base, parameters{"mode": "DeliverGetRate"})))
	stats := getJSON[queueInfo](t, base+"/api/queues/%2F/orders").Stats
	assert.Equal(t, messageStats{Publish: rateDetails{7}, Deliver: rateDetails{1}}, stats)
}

func TestNothingIsDeliveredWithoutAConsumer(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	base := "http://" + host.Address
	expect(t, host, trigger(base, parameters{"mode": "DeliverGetRate"}))
	host.SetLoad(7)
	for consumers, want := range map[standin.Consumers]int{0: 0, 1: 7, standin.UnknownConsumers: 7} {
		host.SetConsumers(consumers)
		assert.Equal(t, rateDetails{want}, getJSON[queueInfo](t, base+"/api/queues/%2F/orders").Stats.Deliver, consumers)
	}
}
