package madeup

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/disguise"
	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// No server can be under .test. Each protocol gets a name of its own below this.
	domain  = ".made-up.test"
	word    = "made-up"
	login   = word + ":" + word
	awsRole = "arn:aws:iam::000000000000:role/" + word
)

// shapes holds, by parameter, values in the shape that KEDA and the stand-in accept.
type shapes map[string]string

// with adds parameters for which any word will do.
func (s shapes) with(parameters ...string) shapes {
	for _, parameter := range parameters {
		s[parameter] = word
	}
	return s
}

// valueFor returns a value that works on the trigger's stand-in. It returns "" if the parameter
// has one, or if no shape is sure to work, as for a certificate or a query.
func valueFor(trigger standin.ResolvedTrigger, parameter string, sources []subject.Source) string {
	if trigger.Parameters[parameter] != "" {
		return ""
	}
	return shapesOf(trigger, sources)[parameter]
}

func shapesOf(trigger standin.ResolvedTrigger, sources []subject.Source) shapes {
	given := trigger.Parameters
	switch trigger.Type {
	case "kafka", "apache-kafka":
		return kafkaShapes(given, sources)
	case "rabbitmq":
		return rabbitMQShapes(given)
	case "redis", "redis-cluster", "redis-sentinel", "redis-streams", "redis-cluster-streams", "redis-sentinel-streams":
		return redisShapes(given)
	case "postgresql":
		host := "postgresql" + domain
		connection := "postgresql://" + login + "@" + host + ":5432/" + word + "?sslmode=disable"
		return shapes{"connection": connection, "host": host, "port": "5432", "sslmode": "disable"}.with("userName", "password", "dbName")
	case "mysql":
		host := "mysql" + domain
		connection := login + "@tcp(" + host + ":3306)/" + word
		return shapes{"connectionString": connection, "host": host, "port": "3306"}.with("username", "password", "dbName")
	case "prometheus", "loki":
		return shapes{"customAuthHeader": "X-Made-Up", "awsRoleArn": awsRole}.with("awsAccessKeyID", "awsSecretAccessKey", "username", "password", "bearerToken", "customAuthValue")
	case "metrics-api":
		return shapes{}.with("username", "password", "token", "apiKey")
	case "datadog":
		return shapes{"datadogSite": "datadoghq.com"}.with("apiKey", "appKey")
	case "nats-jetstream":
		return shapes{"natsServerMonitoringEndpoint": "nats" + domain + ":8222"}.with("account", "accountID")
	case "aws-sqs-queue", "aws-cloudwatch":
		queue := "https://sqs" + domain + "/000000000000/" + word
		return shapes{"queueURL": queue, "awsRegion": "us-east-1", "awsRoleArn": awsRole}.with("awsAccessKeyID", "awsAccessKeyId", "awsSecretAccessKey", "awsSessionToken")
	case "azure-queue":
		key := base64.StdEncoding.EncodeToString([]byte(word))
		return shapes{"connection": "QueueEndpoint=https://azure-queue" + domain + ";AccountName=" + word + ";AccountKey=" + key}
	case "azure-servicebus":
		return shapes{"connection": "Endpoint=sb://servicebus" + domain + "/;SharedAccessKeyName=" + word + ";SharedAccessKey=" + word}
	case "azure-pipelines":
		return shapes{"organizationURL": "https://azure-pipelines" + domain + "/" + word}.with("personalAccessToken")
	case "github-runner":
		return shapes{"appKey": disguise.MadeUpKey(), "applicationID": "1", "installationID": "1"}.with("personalAccessToken", "owner")
	case "selenium-grid":
		return shapes{"url": "http://selenium-grid" + domain + ":4444/graphql"}.with("username", "password", "accessToken")
	case "gcp-pubsub":
		key := string(keda.ValueOf(map[string]string{
			"type": "service_account", "project_id": word, "client_email": word + "@" + word + domain, "private_key": disguise.MadeUpKey(),
		}))
		return shapes{"GoogleApplicationCredentials": key, "credentials": key}.with("subscriptionName", "topicName")
	}
	return nil
}

func kafkaShapes(given map[string]string, sources []subject.Source) shapes {
	sasl := "none"
	if given["username"] != "" || slices.ContainsFunc(sources, func(s subject.Source) bool { return s.Parameter == "username" }) {
		sasl = "plaintext"
	}
	// Without TLS, KEDA needs none of the certificates that may be missing too.
	values := shapes{"bootstrapServers": "kafka" + domain + ":9092", "sasl": sasl, "tls": "disable"}
	return values.with("username", "password", "consumerGroup", "topic")
}

func rabbitMQShapes(given map[string]string) shapes {
	scheme := "amqp"
	if given["protocol"] == "http" || given["protocol"] != "amqp" && needsManagementAPI(given) {
		scheme = "http"
	}
	if strings.TrimSpace(given["tls"]) == "enable" {
		scheme += "s"
	}
	tls := "disable"
	if strings.HasPrefix(given["host"], "amqps:") {
		tls = "enable"
	}
	host := scheme + "://" + login + "@rabbitmq" + domain + "/"
	return shapes{"host": host, "protocol": "auto", "tls": tls}.with("username", "password", "vhostName")
}

// needsManagementAPI reports a setting that KEDA refuses over AMQP.
func needsManagementAPI(given map[string]string) bool {
	useRegex, _ := strconv.ParseBool(given["useRegex"])
	excludes, _ := strconv.ParseBool(given["excludeUnacknowledged"])
	return useRegex || excludes || given["timeout"] != "" || cmp.Or(given["mode"], "QueueLength") != "QueueLength"
}

func redisShapes(given map[string]string) shapes {
	const (
		host = "redis" + domain
		port = "6379"
	)
	// KEDA wants as many hosts as ports.
	values := shapes{
		"address": host + ":" + port, "addresses": host + ":" + port,
		"host": host, "hosts": repeatFor(given["ports"], host),
		"port": port, "ports": repeatFor(given["hosts"], port),
		"tls": "disable",
	}
	return values.with("username", "password", "sentinelUsername", "sentinelPassword", "sentinelMaster")
}

// repeatFor returns a list with one value for each item of another.
func repeatFor(list, value string) string {
	return value + strings.Repeat(","+value, strings.Count(list, ","))
}

var hostParameter = regexp.MustCompile(`(?i)host|address|url|endpoint|servers|connection|^ports?$`)

// kindOf says what a made-up value stands for.
func kindOf(parameter string) matrix.MadeUp {
	if hostParameter.MatchString(parameter) {
		return matrix.MadeUpHost
	}
	return matrix.MadeUpCredential
}
