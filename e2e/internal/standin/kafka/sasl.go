package kafka

import (
	"errors"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// Kafka's error codes.
const (
	unsupportedMechanism = 33
	authenticationFailed = 58
)

// mechanism is the server's side of one login.
type mechanism interface {
	step(token []byte) (reply []byte, done bool, err error)
}

// welcome accepts anyone at the first token, with this reply.
type welcome []byte

func (w welcome) step([]byte) ([]byte, bool, error) { return w, true, nil }

func (c *connection) handshake(request *kmsg.SASLHandshakeRequest) kmsg.Response {
	response := &kmsg.SASLHandshakeResponse{Version: request.Version, SupportedMechanisms: []string{"PLAIN", "OAUTHBEARER", "AWS_MSK_IAM", scram256, scram512}}
	switch request.Mechanism {
	case "PLAIN", "OAUTHBEARER":
		c.login = welcome(nil)
	case "AWS_MSK_IAM":
		c.login = welcome(`{"version": "2020_10_22", "request-id": "made-up"}`)
	case scram256, scram512:
		c.login = c.passwords.newLogin(request.Mechanism)
	default:
		response.ErrorCode = unsupportedMechanism
		return response
	}
	c.bareTokens = request.Version == 0
	return response
}

func (c *connection) authenticate(request *kmsg.SASLAuthenticateRequest) (kmsg.Response, error) {
	if c.login == nil {
		return nil, errors.New("a SASL token came before the handshake")
	}
	token, _, err := c.login.step(request.SASLAuthBytes)
	response := &kmsg.SASLAuthenticateResponse{Version: request.Version, SASLAuthBytes: token}
	if err != nil {
		response.ErrorCode = authenticationFailed
		response.ErrorMessage = new(err.Error())
	}
	return response, nil
}
