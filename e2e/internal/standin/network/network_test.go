package network

import (
	"context"
	"io"
	"net"
	"net/http"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/pki"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

func prometheusAt(address string) standin.ResolvedTrigger {
	return standin.ResolvedTrigger{Type: "prometheus", Parameters: map[string]string{"serverAddress": address, "query": "up"}}
}

func TestOnlyAHostNameGetsAStandIn(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:9090": "loopback", "http://127.0.0.1": "loopback", "http://[::1]": "loopback",
		"http://192.0.2.1": "a number", "prometheus.example:9090": "no stand-in",
	} {
		_, err := PlanFor(prometheusAt(address))
		assert.ErrorContains(t, err, want, address)
	}
	withIdentity := prometheusAt("http://prometheus.example")
	_, err := PlanFor(withIdentity)
	require.NoError(t, err)
	withIdentity.Parameters[standin.PodIdentity] = "azure-workload"
	plan, err := PlanFor(withIdentity)
	require.NoError(t, err)
	assert.Equal(t, []string{"login.microsoftonline.com:443"}, plan.TokenServices)
	withIdentity.Parameters[standin.PodIdentity] = "azure"
	_, err = PlanFor(withIdentity)
	assert.ErrorContains(t, err, "metadata service")
}

func TestAServerAnswersUnderItsNameUntilItIsDown(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has all of 127.0.0.0/8 on loopback, and only there do stand-ins run")
	}
	authority, err := pki.NewAuthority("test")
	require.NoError(t, err)
	network := newNetwork(authority)
	dns, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer dns.Close()
	go serveDNS(dns, network.resolve)

	address := "prometheus.test:" + strconv.Itoa(dns.LocalAddr().(*net.UDPAddr).Port)
	require.NoError(t, network.serve(prometheusAt("http://"+address)))
	defer network.hosts[address].Close()
	dialer := net.Dialer{Resolver: &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp4", dns.LocalAddr().String())
	}}}
	client := http.Client{Transport: &http.Transport{DialContext: dialer.DialContext}}
	read := func(load standin.Load) string {
		require.NoError(t, network.SetLoad(load, nil))
		response, err := client.Get("http://" + address + "/api/v1/query?query=up")
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	wasLookedUp := func() (was bool) {
		require.NoError(t, network.WasLookedUp(standin.Plan{Addresses: []string{"other.test:1", address}}, &was))
		return was
	}
	assert.False(t, wasLookedUp())
	assert.Contains(t, read("42"), `"42"`)
	assert.True(t, wasLookedUp())
	assert.Regexp(t, `^Get "`, read(standin.Down), "the connection fails")
	assert.Equal(t, 42, network.hosts[address].Load(""), "what a request that was under way is told")
	assert.Contains(t, read(standin.Absent), "no such host")
	assert.Contains(t, read("7"), `"7"`)
	assert.ErrorContains(t, network.serve(standin.ResolvedTrigger{Type: "redis", Parameters: map[string]string{"address": address, "listName": "a"}}), "another kind")

	retrying := map[string]string{"connection": "QueueEndpoint=http://" + address, "queueName": "jobs"}
	require.NoError(t, network.serve(standin.ResolvedTrigger{Type: "azure-queue", Parameters: retrying}))
	assert.Equal(t, "the stand-in is down\n", read(standin.Down))
	assert.Contains(t, read(standin.Absent), "no such host")
	assert.Contains(t, read("7"), `"7"`)

	own := prometheusAt("http://" + address)
	own.Load = standin.Down
	require.NoError(t, network.serve(own))
	assert.NotContains(t, read("7"), "success")
	own.Load = "3"
	require.NoError(t, network.serve(own))
	assert.Contains(t, read(standin.Down), `"3"`)
	assert.Contains(t, read(standin.Absent), "no such host")
}
