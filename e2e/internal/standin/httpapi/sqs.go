package httpapi

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// sqs answers GetQueueAttributes, in the query protocol of older SDKs and the JSON one of newer.
type sqs struct {
	// queues are those that triggers name.
	queues []string
}

func (*sqs) triggerType() string { return "aws-sqs-queue" }

func (*sqs) plan(parameters map[string]string) (standin.Plan, bool) {
	if !identity.HasAWSCredentials(parameters) {
		return standin.Plan{}, false
	}
	return planForSDKAt(awsEndpoint("sqs", parameters), parameters["queueURL"])
}

func (s *sqs) expect(parameters map[string]string) error {
	queue := strings.TrimSpace(parameters["queueURL"])
	if !slices.Contains(s.queues, queue) {
		s.queues = append(s.queues, queue)
	}
	return nil
}

func (s *sqs) answer(request *http.Request, loadOf loads) (reply, bool) {
	switch {
	case request.Header.Get("X-Amz-Target") == "AmazonSQS.GetQueueAttributes":
		return s.answerJSON(request, loadOf), true
	case request.PostFormValue("Action") == "GetQueueAttributes":
		return answerSQSQuery(request, loadOf), true
	}
	return reply{}, false
}

type sqsRequest struct {
	QueueURL       string `json:"QueueUrl"`
	AttributeNames []string
}

// String is the same for both protocols, which ask the same.
func (r sqsRequest) String() string {
	names := slices.Sorted(slices.Values(r.AttributeNames))
	return fmt.Sprintf("GetQueueAttributes QueueUrl=%s AttributeNames=%s", r.QueueURL, strings.Join(names, ","))
}

type sqsAttribute struct {
	Name, Value string
}

// sqsAttributes has all messages waiting, so that their sum is the load whichever others KEDA adds.
func sqsAttributes(load int) []sqsAttribute {
	return []sqsAttribute{
		{"ApproximateNumberOfMessages", strconv.Itoa(load)},
		{"ApproximateNumberOfMessagesNotVisible", "0"},
		{"ApproximateNumberOfMessagesDelayed", "0"},
	}
}

func (s *sqs) answerJSON(request *http.Request, loadOf loads) reply {
	var asked sqsRequest
	err := json.NewDecoder(request.Body).Decode(&asked)
	if err != nil {
		return notUnderstood()
	}
	// KEDA 2.17.0 asks for the name of the variable that holds the URL.
	if !strings.Contains(asked.QueueURL, "/") && !slices.Contains(s.queues, strings.TrimSpace(asked.QueueURL)) {
		refusal := jsonReply(map[string]string{
			"__type":  "com.amazonaws.sqs#QueueDoesNotExist",
			"message": fmt.Sprintf("no queue is called %s %s", asked.QueueURL, verdict.RealRefusal),
		})
		refusal.status = http.StatusBadRequest
		return refusal
	}
	attributes := map[string]string{}
	for _, attribute := range sqsAttributes(loadOf(asked.QueueURL)) {
		attributes[attribute.Name] = attribute.Value
	}
	response := struct{ Attributes map[string]string }{attributes}
	return encoded("application/x-amz-json-1.0", json.Marshal, response).reading(asked.String(), asked.QueueURL)
}

func answerSQSQuery(request *http.Request, loadOf loads) reply {
	asked := sqsRequest{QueueURL: request.PostForm.Get("QueueUrl")}
	for key, values := range request.PostForm {
		if strings.HasPrefix(key, "AttributeName.") {
			asked.AttributeNames = append(asked.AttributeNames, values...)
		}
	}
	response := struct {
		XMLName    xml.Name       `xml:"GetQueueAttributesResponse"`
		Attributes []sqsAttribute `xml:"GetQueueAttributesResult>Attribute"`
	}{Attributes: sqsAttributes(loadOf(asked.QueueURL))}
	return encoded("text/xml", xml.Marshal, response).reading(asked.String(), asked.QueueURL)
}
