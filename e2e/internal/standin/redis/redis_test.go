package redis_test

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/redcon"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/redis"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/standintest"
)

type parameters = map[string]string

func TestPlanFindsTheAddresses(t *testing.T) {
	for name, test := range map[string]struct {
		parameters parameters
		want       []string
	}{
		"address":         {parameters{"address": "a.b:6379"}, []string{"a.b:6379"}},
		"addresses":       {parameters{"addresses": "a.b:1, c.d:2,a.b:1"}, []string{"a.b:1", "c.d:2"}},
		"host and port":   {parameters{"host": "a.b", "port": "1"}, []string{"a.b:1"}},
		"hosts and ports": {parameters{"hosts": "a.b, c.d", "ports": "1, 2"}, []string{"a.b:1", "c.d:2"}},
		"too few ports":   {parameters{"hosts": "a.b,c.d", "ports": "1"}, []string{"a.b:1"}},
		"no port":         {parameters{"address": "a.b"}, nil},
		"URL":             {parameters{"address": "redis://a.b:6379"}, nil},
		"letters":         {parameters{"host": "qwe", "port": "rty", "databaseIndex": "uio"}, nil},
		"nothing":         {nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			standintest.AssertAddresses(t, redis.Protocol{}, standin.ResolvedTrigger{Type: "redis", Parameters: test.parameters}, test.want)
		})
	}
}

// exchange sends a command, and requires an answer whose lines are written with spaces between them.
func exchange(t *testing.T, conn net.Conn, command, want string) {
	t.Helper()
	require.NoError(t, conn.SetDeadline(time.Now().Add(10*time.Second)))
	writer := redcon.NewWriter(conn)
	writer.WriteAny(strings.Fields(command))
	require.NoError(t, writer.Flush())
	want = strings.ReplaceAll(want, " ", "\r\n") + "\r\n"
	got := make([]byte, len(want))
	_, err := io.ReadFull(conn, got)
	require.NoError(t, err, "got %q", got)
	require.Equal(t, want, string(got))
}

func dial(t *testing.T, host *standintest.Host) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", host.Address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// expect prepares the server for a trigger, and returns its subject.
func expect(t *testing.T, host *standintest.Host, kind string, given parameters) string {
	t.Helper()
	given["address"] = host.Address
	trigger := standin.ResolvedTrigger{Type: kind, Parameters: given}
	plan, served := redis.Protocol{}.Plan(trigger)
	require.True(t, served)
	require.NoError(t, host.Expect(trigger))
	return plan.Subject
}

func TestAListIsAsLongAsTheLoadAtEachRead(t *testing.T) {
	host := standintest.Start(t, redis.Protocol{})
	subject := expect(t, host, "redis", parameters{"listName": "jobs", "databaseIndex": "40"})
	conn := tls.Client(dial(t, host), &tls.Config{InsecureSkipVerify: true})
	exchange(t, conn, "AUTH anyone anything", "+OK")
	exchange(t, conn, "SELECT 40", "+OK")
	exchange(t, conn, "PING", "+PONG")
	assert.Empty(t, host.Requests(subject))
	exchange(t, conn, "EVAL script 1 jobs", ":0")
	host.SetLoad(1000)
	exchange(t, conn, "EVAL script 1 jobs", ":1000")
	assert.Equal(t, []string{"length of list jobs in database 40"}, host.Requests(subject))
}

func TestTriggersOnOneStreamKeepTheirRequestsApart(t *testing.T) {
	host := standintest.Start(t, redis.Protocol{})
	host.SetLoad(7)
	length := expect(t, host, "redis-cluster-streams", parameters{"stream": "s", "databaseIndex": "3"})
	pending := expect(t, host, "redis-streams", parameters{"stream": "s", "consumerGroup": "p"})
	lag := expect(t, host, "redis-sentinel-streams", parameters{"stream": "s", "consumerGroup": "l", "lagCount": "5"})
	conn := dial(t, host)
	exchange(t, conn, "xlen s", ":7")
	exchange(t, conn, "xpending s p", "*4 :7 $3 0-1 $3 0-1 *0")
	exchange(t, conn, "xinfo groups s",
		"*1 *12 $4 name $1 l $9 consumers :0 $7 pending :0 $17 last-delivered-id $3 0-0 $12 entries-read :0 $3 lag :7")
	assert.Equal(t, []string{"length of stream s in database 0"}, host.Requests(length))
	assert.Equal(t, []string{"pending entries of group p of stream s in database 0"}, host.Requests(pending))
	assert.Equal(t, []string{"lag of group l of stream s in database 0"}, host.Requests(lag))
}

func TestNoEntryIsPendingWithoutAConsumer(t *testing.T) {
	host := standintest.Start(t, redis.Protocol{})
	host.SetLoad(7)
	expect(t, host, "redis-streams", parameters{"stream": "s", "consumerGroup": "p"})
	conn := dial(t, host)
	host.SetConsumers(0)
	exchange(t, conn, "xpending s p", "*4 :0 $3 0-1 $3 0-1 *0")
	exchange(t, conn, "xlen s", ":7")
	host.SetConsumers(1)
	exchange(t, conn, "xpending s p", "*4 :7 $3 0-1 $3 0-1 *0")
}

func TestSentinelAndClusterPointToTheListener(t *testing.T) {
	host := standintest.Start(t, redis.Protocol{})
	_, port, err := net.SplitHostPort(host.Address)
	require.NoError(t, err)
	conn := dial(t, host)
	exchange(t, conn, "sentinel get-master-addr-by-name any", fmt.Sprintf("*2 $9 127.0.0.1 $%d %s", len(port), port))
	exchange(t, conn, "cluster slots", "*1 *3 :0 :16383 *3 $9 127.0.0.1 :"+port+" $8 stand-in")
}

func TestACommandThatIsCutShortIsAnError(t *testing.T) {
	host := standintest.Start(t, redis.Protocol{})
	for _, command := range []string{"eval script 0", "xlen", "xpending s", "xinfo", "xinfo groups", "select", "sentinel"} {
		conn := dial(t, host)
		_, err := fmt.Fprintf(conn, "%s\r\n", command)
		require.NoError(t, err)
		answer, err := bufio.NewReader(conn).ReadString('\n')
		require.NoError(t, err)
		assert.Equal(t, "-ERR unknown command\r\n", answer, command)
	}
}
