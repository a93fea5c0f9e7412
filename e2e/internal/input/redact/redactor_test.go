package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestEveryEchoOfASecretIsHidden(t *testing.T) {
	const secret = `Tr0ub"4/dor<é> &3.x`
	inLog, err := json.Marshal("parsing " + strconv.Quote(secret))
	require.NoError(t, err)
	r := ForSecrets([]string{secret + "\n"})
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
	r := ForSecrets([]string{"1", "true", "5432", "enable", "keda", "", "post", "hunter2"})
	const message = `keda-hpa-1: postgresql on port 5432 is enabled: true`
	assert.Equal(t, message, r.String(message))
	assert.Equal(t, `user REDACTED:REDACTED@db\nREDACTED`, r.String(`user post:hunter2@db\nhunter2`))
	assert.Equal(t, message, (*Redactor)(nil).String(message))
}

func TestASecretThatBeginsWithAnotherIsHiddenWhole(t *testing.T) {
	assert.Equal(t, matrix.Redacted, ForSecrets([]string{"swordfish-1", "swordfish-1-and-more"}).String("swordfish-1-and-more"))
}

func TestPasswordsInsideText(t *testing.T) {
	for text, want := range map[string]string{
		`amqp://app:s3cr3t@mq:5672/vhost`:                                      `amqp://app:REDACTED@mq:5672/vhost`,
		`amqp://app:s3@c#r3t@mq/`:                                              `amqp://app:REDACTED@mq/`,
		`redis://:pw@cache`:                                                    `redis://:REDACTED@cache`,
		`app:s3cr3t@tcp(db:3306)/shop`:                                         `app:REDACTED@tcp(db:3306)/shop`,
		`host=db password=s3cr3t dbname=shop`:                                  `host=db password=REDACTED dbname=shop`,
		`host=db password='s3 cr3t' dbname=shop`:                               `host=db password='REDACTED' dbname=shop`,
		`Server=db;Password=s3 cr&3t;Database=shop`:                            `Server=db;Password=REDACTED;Database=shop`,
		`Endpoint=sb://a/;SharedAccessKeyName=root;SharedAccessKey=czNj+cjN0=`: `Endpoint=sb://a/;SharedAccessKeyName=root;SharedAccessKey=REDACTED`,
		`https://api.example/v1?api_key=s3cr3t&format=json`:                    `https://api.example/v1?api_key=REDACTED&format=json`,
		`Authorization=Bearer s3cr3t`:                                          `Authorization=Bearer REDACTED`,
		`{"client_secret": "s3cr3t", "type": "user"}`:                          `{"client_secret": "REDACTED", "type": "user"}`,
		`https://api.example/?key=s3cr3t&sig=s3cr3t`:                           `https://api.example/?key=REDACTED&sig=REDACTED`,
		`X-Auth-Key=s3cr3t`:                                                    `X-Auth-Key=REDACTED`,
		"password: s3 cr3t\nuser: app":                                         "password: REDACTED\nuser: app",
		`worker --api-key s3cr3t --queue jobs`:                                 `worker --api-key REDACTED --queue jobs`,
		`sum(up{key="a",token=~"s3cr3t"})/2`:                                   `sum(up{key="a",token=~"REDACTED"})/2`,
		`{"token": {"$exists": true}, "key": "a"}`:                             `{"token": {"$exists": true}, "key": "a"}`,
		`http://prometheus:9090/api?query=up@start`:                            `http://prometheus:9090/api?query=up@start`,
		`amqp://app:/s3cr3t@mq:5672/`:                                          `amqp://app:REDACTED@mq:5672/`,
		`amqp://app://s3cr3t@mq`:                                               `amqp://app:REDACTED@mq`,
		`amqp://app:1234/s3cr3t@mq`:                                            `amqp://app:REDACTED@mq`,
		`amqp://app:my long s3cr3t@mq`:                                         `amqp://app:REDACTED@mq`,
		`app:/s3cr3t@tcp(db)/shop`:                                             `app:REDACTED@tcp(db)/shop`,
		`run --dsn app:s3cr3t@tcp(db)/shop now`:                                `run --dsn app:REDACTED@tcp(db)/shop now`,
		`pull a:1@sha256:01 from https://me:s3cr3t@hub`:                        `pull a:1@sha256:01 from https://me:REDACTED@hub`,
		`https://s3cr3t@sentry/1`:                                              `https://REDACTED@sentry/1`,
		`https://swordfish:@api`:                                               `https://REDACTED:@api`,
		`https://s3cr3t:X@api`:                                                 `https://REDACTED:REDACTED@api`,
		`nats://swordfish@nats`:                                                `nats://REDACTED@nats`,
		`https://0123456789abcdef:s3cr3t@sentry/1`:                             `https://REDACTED:REDACTED@sentry/1`,
		`https://hooks/T0/aB3dE5gH7jK9mN1pQ3sT5vW7`:                            `https://hooks/T0/REDACTED`,
		`postgres://app@db/shop`:                                               `postgres://app@db/shop`,
		`http://api:8080/users/me@shop/depth`:                                  `http://api:8080/users/me@shop/depth`,
		`see http://wiki:8080 or ask me@shop`:                                  `see http://wiki:8080 or ask me@shop`,
		`http://api/ApproximateNumberOfMessages`:                               `http://api/ApproximateNumberOfMessages`,
		`nginx:1.27@sha256:0123`:                                               `nginx:1.27@sha256:0123`,
		`sum(rate(jobs{routing_key="orders"}[1m]))`:                            `sum(rate(jobs{routing_key="orders"}[1m]))`,
	} {
		assert.Equal(t, want, Hide(text, Passwords(text)))
	}
}

func TestThePasswordOfASecretURLIsHiddenAlone(t *testing.T) {
	r := ForSecrets([]string{"amqp://app:s3%2Fcr3t@mq", "amqp://app:open#sesame@mq"})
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

func TestWhichGivenValuesAreSecret(t *testing.T) {
	isSecret := func(assignment string) bool {
		name, value, _ := strings.Cut(assignment, "=")
		return len(InValue(name, value)) > 0
	}
	for _, secret := range []string{
		"API_TOKEN=abc", "db_pass=a b", "PIN=4711", "apiKey=x", "TOKEN_PROD=swordfish", "SECRET_KEY_BASE=0a1b", "PASSWORD_2=my pass",
		"HOOK=aB3dE5gH7jK9mN1pQ3sT5vW7", "BROKER=amqp://app:pw@mq", "EXTRA_HEADERS=x-team=a",
	} {
		assert.True(t, isSecret(secret), secret)
	}
	for _, setting := range []string{
		"NAMESPACE=shop", "HOST=db.corp", "THRESHOLD=100", "MAX_TOKENS=100000", "TOKEN_SERVICE_HOST=auth.corp", "SECRET_TIMEZONE=Europe/Rome",
		"TOKEN_SERVICE_MEMORY=64Mi", "TOKEN_SERVICE_START=0 8 * * *", "TOKEN_RATE=sum(rate(x[1m]))", "USE_TOKEN=true", "TOKEN_TTL=1h",
		"COMMIT=0123456789abcdef0123456789abcdef01234567", "PASSWORD=",
	} {
		assert.False(t, isSecret(setting), setting)
	}
}

func TestFragmentsOfARealSecretAreHidden(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	data := make([]byte, 100_000)
	_, err := random.Read(data)
	require.NoError(t, err)
	long := base64.StdEncoding.EncodeToString(data)
	r := ForSecrets([]string{long + "\"\n", "ghp_Zx81kQw7Lm20PpVt93Ab", "postgres://app:canaryHead|@canaryTail@db", "amqp://app:open|@read@mq"})
	for message, want := range map[string]string{
		strconv.Quote(long + "\"\n"):            `"REDACTED\n"`,
		"cut: " + long[:300] + "...":            "cut: REDACTED...",
		"near " + long[70_001:70_025] + ".":     "near REDACTED.",
		"token ghp_Zx81kQw7Lm**** is bad":       "token REDACTED**** is bad",
		"postgres://app:xxxxxx@canaryTail@db/x": "postgres://app:xxxxxx@REDACTED@db/x",
		"amqp://app:xxxxxx@read@mq; read it":    "amqp://app:xxxxxxREDACTED@mq; read it",
	} {
		assert.Equal(t, want, r.String(message))
	}
}

func TestTheTextAroundABaseURLSurvives(t *testing.T) {
	values := []string{"http://keystone:5000/v3/", "http://prom", "cache.corp:637", "scaledobject-controller"}
	for _, r := range []*Redactor{ForSecrets(values), ForDisguises(values)} {
		assert.Equal(t, `Post "REDACTED/auth/tokens"`, r.String(`Post "http://keystone:5000/v3/auth/tokens"`))
		const innocent = "scaledobject: http://prometheus:9090, http://keystone:5000/v30 and cache.corp:6379"
		assert.Equal(t, innocent, r.String(innocent))
	}
}

func TestEveryHeaderValueIsFound(t *testing.T) {
	const list = "X-Tenant=shop, Authorization: Bearer s3cr3t==,forgot-the-name"
	assert.Equal(t, "X-Tenant=REDACTED, Authorization: Bearer REDACTED,REDACTED", Hide(list, HeaderValues(list)))
}

func BenchmarkThousandsOfSecrets(b *testing.B) {
	secrets := []string{"hunter2"}
	for i := range 5000 {
		secrets = append(secrets, fmt.Sprintf("amqp://app:pass-%d/word@mq-%d.example", i, i))
	}
	r := ForSecrets(secrets)
	log := strings.Repeat(`{"level":"error","msg":"dial amqp://app:pass-77/word@mq-77.example failed","controller":"scaledobject"}`+"\n", 10_000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		r.String(log)
	}
}
