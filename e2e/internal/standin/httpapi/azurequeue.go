package httpapi

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"strconv"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

// azureQueueName leaves out the characters that Azure allows in no queue's name.
const azureQueueName = `/([a-z0-9-]+)`

// An emulator has the account in the path, before the queue.
var (
	azureQueuePath    = regexp.MustCompile(azureQueueName + `$`)
	azureMessagesPath = regexp.MustCompile(azureQueueName + `/messages$`)
)

// azureQueue answers for Azure Queue Storage, where every message is visible.
type azureQueue struct{}

func (azureQueue) triggerType() string { return "azure-queue" }

func (azureQueue) plan(parameters map[string]string) (standin.Plan, bool) {
	if identity.HasAzure(parameters) && parameters["accountName"] != "" {
		return planForSDKAt("https://"+parameters["accountName"]+"."+azureDomainsOf(parameters).queues, parameters["queueName"])
	}
	settings := azureSettings(parameters["connection"])
	endpoint := settings["queueendpoint"]
	if endpoint == "" && settings["accountname"] != "" {
		scheme := cmp.Or(settings["defaultendpointsprotocol"], "https")
		suffix := cmp.Or(settings["endpointsuffix"], "core.windows.net")
		endpoint = fmt.Sprintf("%s://%s.queue.%s", scheme, settings["accountname"], suffix)
	}
	return planForSDKAt(endpoint, parameters["queueName"])
}

// answer records no parameter or header: those hold signatures, and each SDK's own defaults.
func (azureQueue) answer(request *http.Request, loadOf loads) (reply, bool) {
	parameters := request.URL.Query()
	queue := azureQueuePath.FindStringSubmatch(request.URL.Path)
	if queue != nil && parameters.Get("comp") == "metadata" {
		count := http.Header{"X-Ms-Approximate-Messages-Count": {strconv.Itoa(loadOf(queue[1]))}}
		answer := reply{status: http.StatusOK, contentType: "application/xml", header: count}
		return answer.reading("GetQueueMetadata "+queue[1], queue[1]), true
	}
	queue = azureMessagesPath.FindStringSubmatch(request.URL.Path)
	most, err := strconv.ParseUint(parameters.Get("numofmessages"), 10, 8)
	if queue == nil || err != nil || parameters.Get("peekonly") != "true" {
		return reply{}, false
	}
	peeked := struct {
		XMLName  xml.Name   `xml:"QueueMessagesList"`
		Messages []struct{} `xml:"QueueMessage"`
	}{Messages: make([]struct{}, min(loadOf(queue[1]), int(most)))}
	return encoded("application/xml", xml.Marshal, peeked).reading("PeekMessages "+queue[1], queue[1]), true
}
