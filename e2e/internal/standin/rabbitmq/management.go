package rabbitmq

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

type queueInfo struct {
	Name           string       `json:"name"`
	Vhost          string       `json:"vhost"`
	Messages       int          `json:"messages"`
	Ready          int          `json:"messages_ready"`
	Unacknowledged int          `json:"messages_unacknowledged"`
	Stats          messageStats `json:"message_stats"`
}

type messageStats struct {
	Publish rateDetails `json:"publish_details"`
	Deliver rateDetails `json:"deliver_get_details"`
}

type rateDetails struct {
	Rate int `json:"rate"`
}

type queuePage struct {
	Items     []queueInfo `json:"items"`
	Page      int         `json:"page"`
	PageCount int         `json:"page_count"`
}

type apiError struct {
	Error  string `json:"error"`
	Reason string `json:"reason"`
}

// ServeHTTP answers /api/queues[/VHOST[/NAME]] under any prefix. It works on the escaped path,
// because the default vhost is a slash.
func (s *server) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	_, rest, found := strings.Cut(request.URL.EscapedPath(), "/api/queues")
	segments := strings.FieldsFunc(rest, func(r rune) bool { return r == '/' })
	switch {
	case !found || request.Method != http.MethodGet || len(segments) > 2:
		respond(writer, http.StatusNotFound, apiError{"Object Not Found", "Not Found"})
	case len(segments) == 2:
		asked := queue{byHTTP, unescape(segments[0]), unescape(segments[1])}
		respond(writer, http.StatusOK, s.describe(asked, request))
	case !request.URL.Query().Has("name"):
		respond(writer, http.StatusNotImplemented, apiError{"not_implemented", "the stand-in lists queues only by a pattern"})
	default:
		s.list(writer, request, cmp.Or(unescape(strings.Trim(rest, "/")), "/"))
	}
}

// list finds one queue for any pattern, so that the sum, the mean and the maximum are all the load.
// The pattern is not checked: RabbitMQ takes more than Go's regexp does.
func (s *server) list(writer http.ResponseWriter, request *http.Request, vhost string) {
	query := request.URL.Query()
	page, err := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	if err != nil || page != 1 {
		respond(writer, http.StatusBadRequest, apiError{"bad_request", "page_out_of_range"})
		return
	}
	queues := []queueInfo{s.describe(queue{byRegex, vhost, query.Get("name")}, request)}
	if !query.Has("page") {
		respond(writer, http.StatusOK, queues)
		return
	}
	respond(writer, http.StatusOK, queuePage{Items: queues, Page: 1, PageCount: 1})
}

func (s *server) describe(asked queue, request *http.Request) queueInfo {
	text := "GET " + request.URL.EscapedPath()
	if asked.access == byRegex {
		text += " regex=" + asked.name
	}
	needed, subject := s.record(asked, text)
	load := s.host.Load(subject)
	published := s.host.Load(standin.QuantityOf(subject, publishRate))
	taken := s.host.Load(standin.QuantityOf(subject, deliverRate))
	// Messages are delivered only while there are some, and a consumer to take them.
	delivered := 0
	if s.host.Consumers(subject).AreRunning() && max(load, published, taken) > 0 {
		delivered = needed.deliver.at(taken)
	}
	return queueInfo{
		Name:     asked.name,
		Vhost:    asked.vhost,
		Messages: load,
		Ready:    load,
		Stats:    messageStats{rateDetails{needed.publish.at(published)}, rateDetails{delivered}},
	}
}

func respond(writer http.ResponseWriter, status int, body any) {
	writer.Header().Set("Content-Type", "application/json")
	writer.WriteHeader(status)
	_ = json.NewEncoder(writer).Encode(body)
}
