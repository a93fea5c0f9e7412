package httpapi

import (
	"encoding/xml"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

const (
	allQueues     = "/$Resources/Queues"
	subscriptions = "/Subscriptions"
)

// serviceBusPath keeps a pattern from being read as a name, by a release that ignores useRegex.
var serviceBusPath = regexp.MustCompile(`^/[\w./~$-]+$`)

// serviceBus answers Azure Service Bus's management API, whose paths are its subjects.
type serviceBus struct{}

func (serviceBus) triggerType() string { return "azure-servicebus" }

func (serviceBus) plan(parameters map[string]string) (standin.Plan, bool) {
	endpoint, err := url.Parse(azureSettings(parameters["connection"])["endpoint"])
	if err != nil {
		return standin.Plan{}, false
	}
	if identity.HasAzure(parameters) && parameters["namespace"] != "" {
		endpoint.Host = parameters["namespace"] + "." + azureDomainsOf(parameters).serviceBus
	}
	queue := parameters["queueName"]
	topic := parameters["topicName"]
	useRegex, _ := strconv.ParseBool(parameters["useRegex"])
	path := ""
	switch {
	case queue != "" && useRegex:
		path = allQueues
	case queue != "":
		path = "/" + queue
	case topic != "" && useRegex:
		path = "/" + topic + subscriptions
	case topic != "":
		path = "/" + topic + subscriptions + "/" + parameters["subscriptionName"]
	}
	plan, ok := planForSDKAt("https://"+endpoint.Host, path)
	if ok && useRegex {
		plan.Supplied = []string{"one Service Bus queue or subscription that matches the pattern, with the whole load"}
	}
	return plan, ok
}

// serviceBusEntry has no name. KEDA takes an entry whose name equals what its pattern finds in it,
// so this one counts for every pattern, and once.
type serviceBusEntry struct {
	XMLName      xml.Name          `xml:"entry"`
	Name         string            `xml:"title"`
	Queue        *serviceBusCounts `xml:"content>QueueDescription"`
	Subscription *serviceBusCounts `xml:"content>SubscriptionDescription"`
}

// serviceBusCounts has all the fields without which the SDK fails or panics.
type serviceBusCounts struct {
	CreatedAt, UpdatedAt, AccessedAt string
	MessageCount                     int
	Active                           int `xml:"CountDetails>ActiveMessageCount"`
	DeadLetter                       int `xml:"CountDetails>DeadLetterMessageCount"`
	Transfer                         int `xml:"CountDetails>TransferMessageCount"`
	TransferDeadLetter               int `xml:"CountDetails>TransferDeadLetterMessageCount"`
}

type serviceBusFeed struct {
	XMLName xml.Name `xml:"feed"`
	Entries []serviceBusEntry
}

func (serviceBus) answer(request *http.Request, loadOf loads) (reply, bool) {
	parameters := request.URL.Query()
	// The oldest SDK writes this in lower case.
	path := strings.Replace(request.URL.Path, "/subscriptions/", subscriptions+"/", 1)
	if !parameters.Has("api-version") || !serviceBusPath.MatchString(path) {
		return reply{}, false
	}
	const sometime = "2020-01-01T00:00:00Z"
	load := loadOf(path)
	counts := &serviceBusCounts{CreatedAt: sometime, UpdatedAt: sometime, AccessedAt: sometime, MessageCount: load, Active: load}
	entry := serviceBusEntry{Queue: counts}
	if strings.Contains(path+"/", subscriptions+"/") {
		entry = serviceBusEntry{Subscription: counts}
	}
	var document any = entry
	if parameters.Has("$skip") {
		// The SDK turns pages until one is empty.
		document = serviceBusFeed{}
	} else if path == allQueues || strings.HasSuffix(path, subscriptions) {
		document = serviceBusFeed{Entries: []serviceBusEntry{entry}}
	}
	return encoded("application/atom+xml", xml.Marshal, document).reading("GET "+path, path), true
}
