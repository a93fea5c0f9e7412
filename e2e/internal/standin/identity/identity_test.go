package identity

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

func TestEachIdentityNeedsItsTokenService(t *testing.T) {
	for _, c := range []struct {
		triggerType string
		parameters  map[string]string
		want        string
	}{
		{"aws-sqs-queue", map[string]string{standin.PodIdentity: "aws", "awsRegion": "eu-west-1"}, "sts.eu-west-1.amazonaws.com:443"},
		{"aws-cloudwatch", map[string]string{"identityOwner": "operator", "awsRegion": "cn-north-1"}, "sts.cn-north-1.amazonaws.com.cn:443"},
		{"azure-queue", map[string]string{standin.PodIdentity: "azure-workload"}, "login.microsoftonline.com:443"},
		{"gcp-pubsub", map[string]string{standin.PodIdentity: "gcp"}, "oauth2.googleapis.com:443"},
		{"aws-sqs-queue", map[string]string{"awsAccessKeyID": "a", "awsSecretAccessKey": "b"}, ""},
		{"aws-sqs-queue", map[string]string{standin.PodIdentity: "gcp"}, ""},
		{"redis", map[string]string{standin.PodIdentity: "azure-workload"}, ""},
	} {
		var plan standin.Plan
		AddTo(&plan, standin.ResolvedTrigger{Type: c.triggerType, Parameters: c.parameters})
		assert.Equal(t, c.want, strings.Join(plan.TokenServices, " "), c)
		assert.Equal(t, c.want != "", strings.Contains(strings.Join(plan.Supplied, ""), "permissions were not checked"), c)
	}
	assert.True(t, NeedsMetadata(standin.ResolvedTrigger{Type: "azure-queue", Parameters: map[string]string{standin.PodIdentity: "azure"}}))
}

func TestOnlyTheARNOfARoleCanBeAssumed(t *testing.T) {
	for role, isValid := range map[string]bool{
		"arn:aws:iam::123456789012:role/path/orders": true, "arn:aws-cn:iam::123456789012:role/a\n": true, "xqz:kfp:bvn::902211873465:wmde/tkrpao": true,
		"orders": false, "arn:aws:iam::ACCOUNT_ID:role/orders": false, "arn:aws:iam::1234:role/orders": false, "arn:aws:iam:123456789012:role/orders": false,
	} {
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(url.Values{"Action": {"AssumeRoleWithWebIdentity"}, "RoleArn": {role}}.Encode()))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		answer := httptest.NewRecorder()
		TokenService{}.ServeHTTP(answer, request)
		assert.Equal(t, isValid, strings.Contains(answer.Body.String(), "<AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>"), role)
		assert.Equal(t, !isValid, strings.Contains(answer.Body.String(), verdict.RealRefusal), role)
	}
}
