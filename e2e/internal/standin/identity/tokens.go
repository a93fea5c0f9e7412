package identity

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

// madeUpToken has the form of a JWT with no claims, for a client that looks inside.
const madeUpToken = "e30.e30.made-up"

const tokenLifetime = 12 * time.Hour

// TokenService implements standin.Protocol. It gives a token to anyone, also while the load is
// "down", which is an outage of a trigger's own server.
type TokenService struct{}

// Plan is false for every trigger, since AddTo says where a token service is needed.
func (TokenService) Plan(standin.ResolvedTrigger) (standin.Plan, bool) { return standin.Plan{}, false }

// Start implements standin.Protocol.
func (s TokenService) Start(listener net.Listener, host standin.Host) (standin.Server, error) {
	go standin.ServeHTTP(standin.PlainOrTLS(listener, host.TLS()), s)
	return s, nil
}

// Expect implements standin.Server.
func (TokenService) Expect(standin.ResolvedTrigger) error { return nil }

func (TokenService) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	// Azure's paths start with the tenant.
	tenant, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
	tenantURL := "https://" + request.Host + "/" + tenant
	switch path := request.URL.Path; {
	case strings.HasPrefix(request.PostFormValue("Action"), "AssumeRole"):
		assumeRole(writer, request.PostFormValue("Action"), request.PostFormValue("RoleArn"))
	case strings.HasSuffix(path, "/discovery/instance"):
		authority := strings.TrimSuffix(request.URL.Query().Get("authorization_endpoint"), "/oauth2/v2.0/authorize")
		writeJSON(writer, map[string]string{"tenant_discovery_endpoint": authority + "/v2.0/.well-known/openid-configuration"})
	case strings.HasSuffix(path, "/openid-configuration"):
		writeJSON(writer, map[string]string{
			"authorization_endpoint": tenantURL + "/oauth2/v2.0/authorize", "token_endpoint": tenantURL + "/oauth2/v2.0/token", "issuer": tenantURL + "/v2.0",
		})
	default:
		writeJSON(writer, accessToken{Token: madeUpToken, Type: "Bearer", Seconds: int(tokenLifetime.Seconds())})
	}
}

// accessToken is OAuth 2.0's answer, which Azure and Google both give.
type accessToken struct {
	Token   string `json:"access_token"`
	Type    string `json:"token_type"`
	Seconds int    `json:"expires_in"`
}

func writeJSON(writer http.ResponseWriter, body any) {
	writer.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(writer).Encode(body) // A client that has gone needs no answer.
}

// roleARN checks only the shape, which the disguise of a role that is kept in a Secret has too.
var roleARN = regexp.MustCompile(`^\w+:[\w-]+:\w+::\d{12}:\w+/\S+\s*$`)

type stsCredentials struct {
	AccessKeyID                   string `xml:"AccessKeyId"`
	SecretAccessKey, SessionToken string
	Expiration                    string
}

// assumeRole answers AssumeRole and AssumeRoleWithWebIdentity, whose answers differ only in their names.
func assumeRole(writer http.ResponseWriter, action, role string) {
	writer.Header().Set("Content-Type", "text/xml")
	if !roleARN.MatchString(role) {
		writer.WriteHeader(http.StatusBadRequest)
		_ = xml.NewEncoder(writer).Encode(struct {
			XMLName xml.Name `xml:"ErrorResponse"`
			Code    string   `xml:"Error>Code"`
			Message string   `xml:"Error>Message"`
		}{Code: "ValidationError", Message: fmt.Sprintf("%q is not the ARN of a role %s", role, verdict.RealRefusal)})
		return
	}
	type result struct {
		XMLName     xml.Name
		Credentials stsCredentials
	}
	credentials := stsCredentials{"made-up", "made-up", madeUpToken, time.Now().Add(tokenLifetime).UTC().Format(time.RFC3339)}
	_ = xml.NewEncoder(writer).Encode(struct {
		XMLName xml.Name
		Result  result
	}{xml.Name{Local: action + "Response"}, result{xml.Name{Local: action + "Result"}, credentials}})
}
