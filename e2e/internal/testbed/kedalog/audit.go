package kedalog

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

const failedOpenAnnotation = "failed-open.validating.webhook.admission.k8s.io/"

// auditEvent is the part of an audit.k8s.io/v1 Event that outcomes depend on.
type auditEvent struct {
	Verb string `json:"verb"`
	Time string `json:"stageTimestamp"`
	User struct {
		Name string `json:"username"`
	} `json:"user"`
	Object struct {
		Resource    string `json:"resource"`
		Subresource string `json:"subresource"`
		Namespace   string `json:"namespace"`
		Name        string `json:"name"`
	} `json:"objectRef"`
	Status struct {
		Code int `json:"code"`
	} `json:"responseStatus"`
	Request     auditBody         `json:"requestObject"`
	Response    auditBody         `json:"responseObject"`
	Annotations map[string]string `json:"annotations"`
}

type auditBody struct {
	Spec json.RawMessage `json:"spec"`
	// These are set in the answer to a request that failed.
	Message string `json:"message"`
	Details struct {
		Name string `json:"name"`
	} `json:"details"`
}

func (e auditEvent) isHPAWrite() bool {
	return e.User.Name == cluster.KEDAUser && e.Object.Resource == "horizontalpodautoscalers" && e.Object.Subresource == ""
}

// failedOpen names the webhook that did not answer, if the request was admitted without it.
func (e auditEvent) failedOpen() string {
	for key, webhook := range e.Annotations {
		if strings.HasPrefix(key, failedOpenAnnotation) {
			return webhook
		}
	}
	return ""
}

// String is the line that is kept of an HPA write.
func (e auditEvent) String() string {
	return fmt.Sprintf("%s %s %s/%s %d sent=%s stored=%s", e.Time, e.Verb, e.Object.Namespace, e.Object.Name, e.Status.Code, e.Request.Spec, e.Response.Spec)
}

// addAudit takes in an event of the audit log.
func (j *Journal) addAudit(event auditEvent) {
	j.lock.Lock()
	defer j.lock.Unlock()
	record := j.in(event.Object.Namespace)
	switch webhook := event.failedOpen(); {
	case event.isHPAWrite() && event.Status.Code < http.StatusMultipleChoices:
		record.HPAWrites++
		count := record.writes[event.Object.Name].Count + 1
		record.writes[event.Object.Name] = HPAWrites{Count: count, Sent: event.Request.Spec, Stored: event.Response.Spec}
	case event.isScalingWrite():
		record.addScalingWrite(event)
	case event.Object.Subresource == "scale":
		record.HPAPasses++
	case webhook != "":
		record.FailedOpen++
		record.Webhook = webhook
	}
}
