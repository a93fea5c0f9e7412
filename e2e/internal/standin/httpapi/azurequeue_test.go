package httpapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

const storageAccount = "AccountName=shop;AccountKey=a2V5cw=="

func storageQueue(connection string, pairs ...string) standin.ResolvedTrigger {
	return trigger("azure-queue", append([]string{"queueName", "jobs", "connection", connection}, pairs...)...)
}

func TestAzureQueueAddresses(t *testing.T) {
	for connection, want := range map[string]string{
		storageAccount: "shop.queue.core.windows.net:443",
		storageAccount + ";DefaultEndpointsProtocol=http;EndpointSuffix=core.chinacloudapi.cn;": "shop.queue.core.chinacloudapi.cn:80",
		storageAccount + ";QueueEndpoint=http://azurite:10001/shop":                             "azurite:10001",
		"QueueEndpoint=https://shop.example/;SharedAccessSignature=sv=2022-11-02&sig=c2ln":      "shop.example:443",
		storageAccount + ";EndpointSuffix=core.windows.net\n":                                   "",
		"UseDevelopmentStorage=true":                                                            "",
		"":                                                                                      "",
	} {
		assertAddress(t, want, storageQueue(connection))
	}
	assertAddress(t, "", storageQueue(storageAccount, "queueName", ""))
}

func TestAzureQueueRecordsEverySDKAlike(t *testing.T) {
	host := start(t)
	subject := expect(t, host, storageQueue(storageAccount))
	for _, target := range []string{"/jobs?comp=metadata", "/jobs?comp=metadata&timeout=61", "/shop/jobs?comp=metadata&sig=c2ln"} {
		response := exchange(t, http.MethodGet, "http://"+host.Address+target, "", nil)
		assert.Equal(t, "42", response.header.Get("x-ms-approximate-messages-count"), target)
	}
	assert.Equal(t, []string{"GetQueueMetadata jobs"}, host.Requests(subject))
}

func TestAzureQueueShowsNoMoreMessagesThanAskedFor(t *testing.T) {
	host := start(t)
	subject := expect(t, host, storageQueue(storageAccount))
	for length, want := range map[int]int{0: 0, 5: 5, 100: 32} {
		host.SetLoad(length)
		status, body := get(t, host, "/jobs/messages?peekonly=true&numofmessages=32")
		assert.Equal(t, http.StatusOK, status)
		assert.Equal(t, want, strings.Count(body, "<QueueMessage>"))
	}
	assert.Equal(t, []string{"PeekMessages jobs"}, host.Requests(subject))
}

func TestAzureQueueDoesNotGuessAtOtherRequests(t *testing.T) {
	host := start(t)
	for _, target := range []string{
		"/jobs?comp=acl", "/My_Jobs?comp=metadata", "/jobs/messages?numofmessages=32", "/jobs/messages?peekonly=true&numofmessages=-1",
	} {
		status, _ := get(t, host, target)
		assert.Equal(t, http.StatusNotImplemented, status, target)
	}
}
