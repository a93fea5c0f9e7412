package httpapi_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/verdict"
)

func queue(pairs ...string) standin.ResolvedTrigger {
	usual := []string{"queueURL", "jobs", "awsRegion", "eu-west-1", "awsAccessKeyID", "id", "awsSecretAccessKey", "word"}
	return trigger("aws-sqs-queue", append(usual, pairs...)...)
}

func TestSQSAddresses(t *testing.T) {
	assertAddress(t, "sqs.eu-west-1.amazonaws.com:443", queue())
	assertAddress(t, "sqs.us-gov-east-1.amazonaws.com:443", queue("awsRegion", "us-gov-east-1"))
	assertAddress(t, "sqs.cn-north-1.amazonaws.com.cn:443", queue("awsRegion", "cn-north-1"))
	assertAddress(t, "localstack:4566", queue("awsEndpoint", "http://localstack:4566"))
	assertAddress(t, "", queue("awsEndpoint", "localstack:4566"))
	assertAddress(t, "", queue("awsRegion", "us-iso-east-1"))
	assertAddress(t, "", queue("awsSecretAccessKey", ""))
	assertAddress(t, "sqs.eu-west-1.amazonaws.com:443", queue("awsRoleArn", "arn"))
	assertAddress(t, "sqs.eu-west-1.amazonaws.com:443", queue("identityOwner", "operator"))
}

func TestSQSRecordsBothProtocolsAlike(t *testing.T) {
	host := start(t)
	subject := expect(t, host, queue())
	address := "http://" + host.Address

	form := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	_, body := send(t, http.MethodPost, address, "Action=GetQueueAttributes&QueueUrl=jobs&AttributeName.1=ApproximateNumberOfMessages", form)
	assert.Contains(t, body, "<Attribute><Name>ApproximateNumberOfMessages</Name><Value>42</Value></Attribute>")

	target := http.Header{"X-Amz-Target": {"AmazonSQS.GetQueueAttributes"}}
	_, body = send(t, http.MethodPost, address, `{"QueueUrl":"jobs","AttributeNames":["ApproximateNumberOfMessages"]}`, target)
	assert.JSONEq(t, `{"Attributes":{"ApproximateNumberOfMessages":"42",
		"ApproximateNumberOfMessagesNotVisible":"0","ApproximateNumberOfMessagesDelayed":"0"}}`, body)

	assert.Equal(t, []string{"GetQueueAttributes QueueUrl=jobs AttributeNames=ApproximateNumberOfMessages"}, host.Requests(subject))
}

func TestSQSRefusesANameThatNoTriggerHas(t *testing.T) {
	host := start(t)
	expect(t, host, queue())
	target := http.Header{"X-Amz-Target": {"AmazonSQS.GetQueueAttributes"}}
	status, body := send(t, http.MethodPost, "http://"+host.Address, `{"QueueUrl":"QUEUE_URL"}`, target)
	assert.Equal(t, http.StatusBadRequest, status)
	assert.Contains(t, body, verdict.RealRefusal)

	status, _ = send(t, http.MethodPost, "http://"+host.Address, `{"QueueUrl":"https://sqs.example/1/jobs"}`, target)
	assert.Equal(t, http.StatusOK, status, "KEDA may have completed a name")
}
