package httpapi

import (
	"encoding/json"
	"net/http"
)

// reply is an answer, and what to record about the request.
type reply struct {
	status      int
	contentType string
	header      http.Header
	body        []byte

	// subjects is empty unless the request read the load.
	subjects []string
	request  string
}

// reading marks a reply as one that tells the load.
func (r reply) reading(request string, subjects ...string) reply {
	r.request = request
	r.subjects = subjects
	return r
}

// encoded is a successful reply.
func encoded(contentType string, marshal func(any) ([]byte, error), document any) reply {
	body, err := marshal(document)
	if err != nil {
		return notUnderstood()
	}
	return reply{status: http.StatusOK, contentType: contentType, body: body}
}

func jsonReply(document any) reply {
	return encoded("application/json", json.Marshal, document)
}

// notUnderstood has a status that no refusal has, since newer KEDA releases report only the status.
func notUnderstood() reply {
	return reply{
		status:      http.StatusNotImplemented,
		contentType: "text/plain",
		body:        []byte("the stand-in does not understand this request"),
	}
}
