package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryEchoOfASecretIsHidden(t *testing.T) {
	const secret = `Tr0ub"4/dor<é> &3.x`
	inLog, err := json.Marshal("parsing " + strconv.Quote(secret))
	require.NoError(t, err)
	r := New([]string{secret + "\n"})
	for _, echo := range []string{
		secret, strconv.Quote(secret), string(inLog), url.QueryEscape(secret), url.PathEscape(secret),
		url.UserPassword("app", secret).String(), `s0-redis-tr0ub"4-dor<é> &3-x`,
		base64.StdEncoding.EncodeToString([]byte(secret)), base64.StdEncoding.EncodeToString([]byte(secret + "\n")),
	} {
		hidden := r.String("before " + echo + " after")
		assert.Regexp(t, `^before .*REDACTED.* after$`, hidden)
		assert.NotRegexp(t, `(?i)r0ub|dor|VHIw`, hidden)
	}
}

func TestOrdinaryWordsSurvive(t *testing.T) {
	r := New([]string{"1", "true", "5432", "enable", "keda", "", "post", "hunter2"})
	const message = `keda-hpa-1: postgresql on port 5432 is enabled: true`
	assert.Equal(t, message, r.String(message))
	assert.Equal(t, `user REDACTED:REDACTED@db\nREDACTED`, r.String(`user post:hunter2@db\nhunter2`))
	assert.Equal(t, message, (*Redactor)(nil).String(message))
}

func TestASecretThatBeginsWithAnotherIsHiddenWhole(t *testing.T) {
	assert.Equal(t, Mark, New([]string{"swordfish-1", "swordfish-1-and-more"}).String("swordfish-1-and-more"))
}

func TestPasswordsInsideText(t *testing.T) {
	for text, want := range map[string]string{
		`amqp://app:s3cr3t@mq:5672/vhost`:                                      `amqp://app:REDACTED@mq:5672/vhost`,
		`amqp://app:s3@c#r3t@mq/`:                                              `amqp://app:REDACTED@mq/`,
		`redis://:pw@cache`:                                                    `redis://REDACTEDcache`,
		`app:s3cr3t@tcp(db:3306)/shop`:                                         `app:REDACTED@tcp(db:3306)/shop`,
		`host=db password=s3cr3t dbname=shop`:                                  `host=db password=REDACTED dbname=shop`,
		`host=db password='s3 cr3t' dbname=shop`:                               `host=db password='REDACTED' dbname=shop`,
		`Server=db;Password=s3 cr&3t;Database=shop`:                            `Server=db;Password=REDACTED;Database=shop`,
		`Endpoint=sb://a/;SharedAccessKeyName=root;SharedAccessKey=czNj+cjN0=`: `Endpoint=sb://a/;SharedAccessKeyName=root;SharedAccessKey=REDACTED`,
		`https://api.example/v1?api_key=s3cr3t&format=json`:                    `https://api.example/v1?api_key=REDACTED&format=json`,
		`Authorization=Bearer s3cr3t`:                                          `Authorization=Bearer REDACTED`,
		`{"client_secret": "s3cr3t", "type": "user"}`:                          `{"client_secret": "REDACTED", "type": "user"}`,
		`http://prometheus:9090/api?query=up@start`:                            `http://prometheus:9090/api?query=up@start`,
		`nginx:1.27@sha256:0123`:                                               `nginx:1.27@sha256:0123`,
		`sum(rate(jobs{routing_key="orders"}[1m]))`:                            `sum(rate(jobs{routing_key="orders"}[1m]))`,
	} {
		assert.Equal(t, want, New(Embedded(text)).String(text))
	}
}

func TestThePasswordOfASecretURLIsHiddenAlone(t *testing.T) {
	r := New([]string{"amqp://app:s3%2Fcr3t@mq", "amqp://app:open#sesame@mq"})
	assert.Equal(t, `REDACTED, invalid port ":REDACTED"`, r.String(`s3/cr3t, invalid port ":open"`))
}

func TestIsSecretName(t *testing.T) {
	for _, name := range []string{"password", "sentinelPassword", "apiKey", "personalAccessToken", "clientSecret", "awsAccessKeyID", "DB_PASS"} {
		assert.True(t, IsSecretName(name), name)
	}
	for _, name := range []string{"passwordFromEnv", "oauthTokenURI", "keyParamName", "keyspace", "watchKey", "queueName"} {
		assert.False(t, IsSecretName(name), name)
	}
}

func TestDisguiseKeepsOnlyTheShape(t *testing.T) {
	for secret, want := range map[string]string{
		"amqps://app:s3/cr3t@mq.corp:5671/shop":    "amqps://redacted:redacted@redacted:1/redacted",
		"host=db.corp password=pw sslmode=disable": "host=redacted password=redacted sslmode=disable",
		"cache.corp:6379":                          "redacted:1",
		"p@ss:word=":                               "redacted",
		"4711":                                     "1",
		"enable":                                   "enable",
	} {
		assert.Equal(t, want, Disguise(secret))
	}
}

func BenchmarkThousandsOfSecrets(b *testing.B) {
	secrets := []string{"hunter2"}
	for i := range 5000 {
		secrets = append(secrets, fmt.Sprintf("amqp://app:pass-%d/word@mq-%d.example", i, i))
	}
	r := New(secrets)
	log := strings.Repeat(`{"level":"error","msg":"dial amqp://app:pass-77/word@mq-77.example failed","controller":"scaledobject"}`+"\n", 10_000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		r.String(log)
	}
}
