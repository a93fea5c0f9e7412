package kafka

import (
	"crypto/tls"
	"io"
	"maps"
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/xdg-go/scram"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
)

type parameters = map[string]string

func trigger(kind string, more parameters) standin.ResolvedTrigger {
	all := parameters{"bootstrapServers": "broker.test:9092", "consumerGroup": "orders", "topic": "invoices"}
	maps.Copy(all, more)
	return standin.ResolvedTrigger{Type: kind, Parameters: all}
}

func expect(t *testing.T, host *standintest.Host, wanted standin.ResolvedTrigger) (subject string) {
	t.Helper()
	plan, ok := Protocol{}.Plan(wanted)
	require.True(t, ok)
	require.NoError(t, host.Expect(wanted))
	return plan.Subject
}

func dial(t *testing.T, host *standintest.Host) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", host.Address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

func exchange(t *testing.T, conn net.Conn, frame []byte) []byte {
	t.Helper()
	require.NoError(t, writeFrame(conn, frame))
	reply, err := readFrame(conn)
	require.NoError(t, err)
	return reply
}

func ask[Response kmsg.Response](t *testing.T, conn net.Conn, request kmsg.Request) Response {
	t.Helper()
	framed := kmsg.NewRequestFormatter(kmsg.FormatterClientID("test")).AppendRequest(nil, request, 1)
	body := exchange(t, conn, framed[4:])[4:]
	response := request.ResponseKind()
	if response.IsFlexible() {
		body = body[1:]
	}
	require.NoError(t, response.ReadFrom(body))
	return response.(Response)
}

// lags reads the first count partitions of each topic.
func lags(t *testing.T, conn net.Conn, count int32, topics ...string) []int {
	t.Helper()
	fetch := &kmsg.OffsetFetchRequest{Version: 7, Group: "orders"}
	list := &kmsg.ListOffsetsRequest{Version: 1}
	for i, topic := range topics {
		fetch.Topics = append(fetch.Topics, kmsg.OffsetFetchRequestTopic{Topic: topic})
		list.Topics = append(list.Topics, kmsg.ListOffsetsRequestTopic{Topic: topic})
		for partition := range count {
			fetch.Topics[i].Partitions = append(fetch.Topics[i].Partitions, partition)
			list.Topics[i].Partitions = append(list.Topics[i].Partitions, kmsg.ListOffsetsRequestTopicPartition{Partition: partition, Timestamp: -1})
		}
	}
	ends := ask[*kmsg.ListOffsetsResponse](t, conn, list)
	var found []int
	for i, topic := range ask[*kmsg.OffsetFetchResponse](t, conn, fetch).Topics {
		for j, partition := range topic.Partitions {
			found = append(found, int(ends.Topics[i].Partitions[j].Offset-partition.Offset))
		}
	}
	return found
}

func sum(values []int) int {
	total := 0
	for _, value := range values {
		total += value
	}
	return total
}

func TestPlanFindsTheAddresses(t *testing.T) {
	servers := parameters{"bootstrapServers": "a.test:9093, b.test,SSL://c.test:9092,a.test:9093,"}
	plan, _ := Protocol{}.Plan(trigger("kafka", servers))
	assert.Equal(t, []string{"a.test:9093"}, plan.Addresses)
	plan, _ = Protocol{}.Plan(trigger("apache-kafka", servers))
	assert.Equal(t, []string{"a.test:9093", "b.test:9092"}, plan.Addresses)
}

func TestPlanDeclines(t *testing.T) {
	for name, declined := range map[string]standin.ResolvedTrigger{
		"other type":        trigger("redis", nil),
		"no parameters":     {Type: "apache-kafka"},
		"disguise":          trigger("kafka", parameters{"bootstrapServers": "qwhzkx"}),
		"OAuth":             trigger("kafka", parameters{"sasl": "oauthbearer"}),
		"illegal topic":     trigger("kafka", parameters{"topic": "a,b"}),
		"absent partition":  trigger("kafka", parameters{"partitionLimitation": "90-100"}),
		"lag cannot travel": trigger("kafka", parameters{"excludePersistentLag": "true", "limitToPartitionsWithLag": "true"}),
	} {
		_, ok := Protocol{}.Plan(declined)
		assert.False(t, ok, name)
	}
}

func TestLagAddsUpToTheLoad(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	one := expect(t, host, trigger("kafka", nil))
	two := expect(t, host, trigger("apache-kafka", parameters{"topic": "refunds, invoices"}))
	conn := tls.Client(dial(t, host), &tls.Config{InsecureSkipVerify: true})
	for _, load := range []int{0, 1, 99, 1001} {
		host.SetLoad(load)
		assert.Equal(t, load, sum(lags(t, conn, standin.DefaultPartitions, "invoices")))
		assert.Equal(t, load, sum(lags(t, conn, standin.DefaultPartitions, "invoices", "refunds")))
	}
	assert.Equal(t, []int{334, 334, 333}, lags(t, conn, 3, "invoices"))
	assert.Equal(t, []string{"lag group=orders topic=invoices", "lag group=orders topic=invoices on 3 of 100 partitions"}, host.Requests(one))
	assert.Equal(t, []string{"lag group=orders topic=invoices,refunds"}, host.Requests(two))
}

func TestAGroupWithoutATopicGetsOne(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(7)
	subject := expect(t, host, trigger("kafka", parameters{"topic": ""}))
	conn := dial(t, host)
	request := &kmsg.OffsetFetchRequest{Version: 8, Groups: []kmsg.OffsetFetchRequestGroup{{Group: "orders"}}}
	topics := ask[*kmsg.OffsetFetchResponse](t, conn, request).Groups[0].Topics
	require.Len(t, topics, 1)
	assert.Empty(t, host.Requests(subject))
	assert.Equal(t, 7, sum(lags(t, conn, standin.DefaultPartitions, topics[0].Topic)))
	assert.Equal(t, []string{"lag group=orders"}, host.Requests(subject))
}

func TestLagIsNeverPersistent(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(1000)
	expect(t, host, trigger("kafka", parameters{"excludePersistentLag": "true"}))
	require.Error(t, host.Expect(trigger("kafka", parameters{"limitToPartitionsWithLag": "true"})))
	conn := dial(t, host)
	before := make([]int, standin.DefaultPartitions)
	for range standin.DefaultPartitions + 1 {
		now := lags(t, conn, standin.DefaultPartitions, "invoices")
		counted := 0
		for partition, lag := range now {
			if lag != before[partition] {
				counted += lag
			}
		}
		require.Equal(t, 1000, counted)
		before = now
	}
}

func TestMetadataNamesTheListener(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	expect(t, host, trigger("apache-kafka", nil))
	metadata := ask[*kmsg.MetadataResponse](t, dial(t, host), &kmsg.MetadataRequest{Version: 9})
	assert.Equal(t, host.Address, net.JoinHostPort(metadata.Brokers[0].Host, strconv.Itoa(int(metadata.Brokers[0].Port))))
	require.Len(t, metadata.Topics, 1)
	assert.Len(t, metadata.Topics[0].Partitions, standin.DefaultPartitions)
}

func TestPlainLoginInTheOldStyle(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(7)
	conn := dial(t, host)
	assert.Zero(t, ask[*kmsg.SASLHandshakeResponse](t, conn, &kmsg.SASLHandshakeRequest{Mechanism: "PLAIN"}).ErrorCode)
	assert.Empty(t, exchange(t, conn, []byte("\x00any\x00one")))
	assert.Equal(t, []int{7}, lags(t, conn, 1, "invoices"))
}

// logsIn reports whether the server takes a password, and proves that it knows it.
func logsIn(t *testing.T, host *standintest.Host, mechanism, password string) bool {
	t.Helper()
	conn := dial(t, host)
	ask[*kmsg.SASLHandshakeResponse](t, conn, &kmsg.SASLHandshakeRequest{Version: 1, Mechanism: mechanism})
	hash := scram.SHA256
	if mechanism == scram512 {
		hash = scram.SHA512
	}
	client, err := hash.NewClientUnprepped("app", password, "")
	require.NoError(t, err)
	conversation := client.NewConversation()
	token, err := conversation.Step("")
	for err == nil && !conversation.Done() {
		response := ask[*kmsg.SASLAuthenticateResponse](t, conn, &kmsg.SASLAuthenticateRequest{SASLAuthBytes: []byte(token)})
		if response.ErrorCode != 0 {
			return false
		}
		token, err = conversation.Step(string(response.SASLAuthBytes))
	}
	require.NoError(t, err)
	return conversation.Valid()
}

func TestSCRAMTakesEachPasswordOfAUser(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	for _, password := range []string{"first", "second\n"} {
		expect(t, host, trigger("kafka", parameters{"sasl": "scram_sha512", "username": "app", "password": password}))
	}
	for password, known := range map[string]bool{"first": true, "second": true, "second\n": true, "third": false} {
		assert.Equal(t, known, logsIn(t, host, scram512, password), password)
	}
}

func TestSCRAMTakesAPasswordOnlyWithItsOwnMechanism(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	expect(t, host, trigger("kafka", parameters{"sasl": "scram_sha256", "username": "app", "password": "first"}))
	assert.True(t, logsIn(t, host, scram256, "first"))
	assert.False(t, logsIn(t, host, scram512, "first"))
}

func TestHangsUpAtNonsense(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	for _, frame := range []string{"", "\x7f\x7f\x00\x00\x00\x00\x00\x01\x00\x00", "\x00\x03\x00\x01\x00\x00\x00\x01\x00\x40"} {
		conn := dial(t, host)
		require.NoError(t, writeFrame(conn, []byte(frame)))
		_, err := readFrame(conn)
		assert.ErrorIs(t, err, io.EOF)
	}
}

func TestATopicHasThePartitionsThatTheUserGives(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	wanted := trigger("kafka", nil)
	wanted.Partitions = standin.Partitions{"invoices": 6, "": 12}
	expect(t, host, wanted)
	request := &kmsg.MetadataRequest{Version: 7, Topics: []kmsg.MetadataRequestTopic{{Topic: new("invoices")}, {Topic: new("unnamed")}}}
	topics := ask[*kmsg.MetadataResponse](t, dial(t, host), request).Topics
	assert.Len(t, topics[0].Partitions, 6)
	assert.Len(t, topics[1].Partitions, standin.DefaultPartitions)

	own, _ := Protocol{}.Plan(wanted)
	other, _ := Protocol{}.Plan(trigger("kafka", nil))
	assert.NotEqual(t, own.Needs, other.Needs, "one topic cannot have both counts at once")
}

func TestOffsetsStandStillWithoutAConsumer(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	host.SetLoad(10)
	expect(t, host, trigger("kafka", parameters{"excludePersistentLag": "true"}))
	conn := dial(t, host)
	host.SetConsumers(0)
	assert.Equal(t, lags(t, conn, 3, "invoices"), lags(t, conn, 3, "invoices"))
	host.SetConsumers(1)
	assert.NotEqual(t, lags(t, conn, 3, "invoices"), lags(t, conn, 3, "invoices"))
}

func TestAPortForIAMAnswersOnlyAfterALogin(t *testing.T) {
	host := standintest.Start(t, Protocol{})
	expect(t, host, trigger("apache-kafka", parameters{"sasl": "aws_msk_iam", standin.PodIdentity: "aws"}))
	request := &kmsg.MetadataRequest{Version: 7}

	anonymous := dial(t, host)
	require.NoError(t, writeFrame(anonymous, kmsg.NewRequestFormatter().AppendRequest(nil, request, 1)[4:]))
	_, err := readFrame(anonymous)
	require.Error(t, err)

	conn := dial(t, host)
	require.Zero(t, ask[*kmsg.SASLHandshakeResponse](t, conn, &kmsg.SASLHandshakeRequest{Version: 1, Mechanism: "AWS_MSK_IAM"}).ErrorCode)
	require.Zero(t, ask[*kmsg.SASLAuthenticateResponse](t, conn, &kmsg.SASLAuthenticateRequest{Version: 1}).ErrorCode)
	assert.Len(t, ask[*kmsg.MetadataResponse](t, conn, request).Topics, 1)
}
