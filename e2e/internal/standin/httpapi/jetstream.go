package httpapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// jetStream is the monitoring endpoint of a NATS server that is not part of a cluster.
type jetStream struct {
	consumers []natsConsumer
}

type natsConsumer struct {
	account, accountID, stream, name string
}

func natsConsumerOf(parameters map[string]string) natsConsumer {
	return natsConsumer{
		account:   cmp.Or(parameters["account"], parameters["accountID"]),
		accountID: cmp.Or(parameters["accountID"], parameters["account"]),
		stream:    parameters["stream"],
		name:      parameters["consumer"],
	}
}

func (c natsConsumer) subject() string { return c.account + "/" + c.stream + "/" + c.name }

func (*jetStream) triggerType() string { return "nats-jetstream" }

func (*jetStream) plan(parameters map[string]string) (standin.Plan, bool) {
	endpoint := parameters["natsServerMonitoringEndpoint"]
	consumer := natsConsumerOf(parameters)
	// Unlike the other triggers, this one takes no scheme: KEDA adds it.
	if strings.Contains(endpoint, "/") || consumer.account == "" || consumer.stream == "" || consumer.name == "" {
		return standin.Plan{}, false
	}
	secure, _ := strconv.ParseBool(parameters["useHttps"])
	if secure {
		return planAt("https://"+endpoint, consumer.subject())
	}
	return planAt("http://"+endpoint, consumer.subject())
}

func (j *jetStream) expect(parameters map[string]string) error {
	consumer := natsConsumerOf(parameters)
	if !slices.Contains(j.consumers, consumer) {
		j.consumers = append(j.consumers, consumer)
	}
	return nil
}

type jszResponse struct {
	Accounts []jszAccount `json:"account_details"`
}

type jszAccount struct {
	ID      string      `json:"id"`
	Name    string      `json:"name"`
	Streams []jszStream `json:"stream_detail"`
}

type jszStream struct {
	Name      string        `json:"name"`
	Consumers []jszConsumer `json:"consumer_detail"`
}

type jszConsumer struct {
	Name    string `json:"name"`
	Pending int    `json:"num_pending"`
}

func (j *jetStream) answer(request *http.Request, loadOf loads) (reply, bool) {
	if request.URL.Path != "/jsz" {
		return reply{}, false
	}
	parameters := request.URL.Query()
	var account jszAccount
	var subjects []string
	for _, consumer := range j.consumers {
		if parameters.Get("acc") == consumer.account || parameters.Get("acc") == consumer.accountID {
			account.add(consumer, loadOf(consumer.subject()))
			subjects = append(subjects, consumer.subject())
		}
	}
	answer := jsonReply(jszResponse{Accounts: []jszAccount{account}})
	return answer.reading(describe(request, parameters), subjects...), len(subjects) > 0
}

func (a *jszAccount) add(consumer natsConsumer, load int) {
	a.ID = consumer.accountID
	a.Name = consumer.account
	index := slices.IndexFunc(a.Streams, func(stream jszStream) bool { return stream.Name == consumer.stream })
	if index < 0 {
		index = len(a.Streams)
		a.Streams = append(a.Streams, jszStream{Name: consumer.stream})
	}
	stream := &a.Streams[index]
	stream.Consumers = append(stream.Consumers, jszConsumer{Name: consumer.name, Pending: load})
}
