package disguise

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func passwords(values ...string) []string {
	secrets := make([]Secret, len(values))
	for i, value := range values {
		secrets[i] = Secret{Place: strconv.Itoa(i), Value: value, IsPassword: true}
	}
	return All(secrets)
}

func one(secret Secret) string { return All([]Secret{secret})[0] }

// parsersThatAccept is wider than the verdicts that drawing itself checks.
func parsersThatAccept(value string) map[string]bool {
	_, _, hostPortError := net.SplitHostPort(value)
	accepts := map[string]bool{
		"url":          accepted(url.Parse(value)),
		"request":      accepted(url.ParseRequestURI(value)),
		"query":        accepted(url.ParseQuery(value)),
		"escapes":      accepted(url.PathUnescape(value)),
		"base64":       accepted(base64.StdEncoding.DecodeString(value)),
		"base64 URL":   accepted(base64.RawURLEncoding.DecodeString(value)),
		"hex":          accepted(hex.DecodeString(value)),
		"bool":         accepted(strconv.ParseBool(value)),
		"port":         accepted(strconv.ParseUint(value, 10, 16)),
		"int32":        accepted(strconv.ParseInt(value, 10, 32)),
		"int64":        accepted(strconv.ParseInt(value, 10, 64)),
		"float":        accepted(strconv.ParseFloat(value, 64)),
		"duration":     accepted(time.ParseDuration(value)),
		"address":      accepted(netip.ParseAddr(value)),
		"address:port": accepted(netip.ParseAddrPort(value)),
		"host:port":    hostPortError == nil,
		"json":         json.Valid([]byte(value)),
		"utf8":         utf8.ValidString(value),
	}
	parsed, err := url.Parse(value)
	if err == nil {
		accepts["URL's port"] = accepted(strconv.ParseUint(parsed.Port(), 10, 16))
	}
	return accepts
}

var wellFormed = []string{
	"postgres://app:Zq7%40wXv9k@db.corp.example:5433/orders?sslmode=verify-full&connect_timeout=10",
	"amqps://worker:pä55wörd@[fd00::17]:65535/%2F", "http://10.20.30.40:65536/zork?key=Ab3dEf9h",
	"app:Xk29fjQp@tcp(db:3306)/orders?parseTime=true&timeout=90s", "cache-0.corp:6390", "192.168.7.9:7000", "[fe80::1]:7000",
	`{"type": "service_account", "n": [12.5e3, true, null], "s": "li\nne \u00e9 \"quoted\" \\"}`,
	"c2VjcmV0IHRleHQgaW4gYmFzZTY0", "q83vASNFZ4mrze8BI0VniavN7wEjRWeJ+/8=", "3f2a9c7e-1b4d-4e8f-a6c0-9d5b7e2f1a38", "deadbeef0042",
	"65535", "2147483647", "9223372036854775807", "-17.25", "1e308", "1h30m", "2562047h", "true", "hunter2\n", "100%zork", "\xff\xfeZork",
}

// damaged returns the well-formed values, and many copies with a slip or two.
func damaged() []string {
	random := rand.New(rand.NewPCG(1, 2))
	slips := []string{"", "%", "%4", "@", ":", "/", "#", "?", " ", "\n", `\`, `"`, "=", "|", "[", "9", "z", ".", "é", "\u00a0"}
	values := append([]string{}, wellFormed...)
	for range 2000 {
		value := wellFormed[random.IntN(len(wellFormed))]
		for range 1 + random.IntN(2) {
			at := random.IntN(len(value))
			value = value[:at] + slips[random.IntN(len(slips))] + value[at+random.IntN(2):]
		}
		values = append(values, value)
	}
	return values
}

func TestADisguiseParsesExactlyWhenTheOriginalDoes(t *testing.T) {
	values := damaged()
	for i, disguise := range passwords(values...) {
		assert.Equal(t, parsersThatAccept(values[i]), parsersThatAccept(disguise), "%q became %q", values[i], disguise)
	}
}

func TestNoRunOfASecretSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const letters = lowerCase + upperCase + digits
	for _, layout := range []string{
		"%s", "%s\n", "amqp://app:%s@mq", "postgres://%s", "https://hooks.example/%s?x=1", "sslmode=%s", "password='%s'", "$(%s)",
		`{"private_key": "%s"}`, `{"%s": 1}`, "Bearer %s", "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n", "\x00\xff%s",
	} {
		for _, length := range []int{8, 13, 64, 20_000} {
			secret := drawFrom(random, letters, letters, length)
			disguise := passwords(fmt.Sprintf(layout, secret))[0]
			for at := 0; at+8 <= length; at += 1 + length/100 {
				require.NotContains(t, disguise, secret[at:at+8], layout)
			}
		}
	}
	for _, secret := range []string{"postgres", "password", "4711", "0000", "пароль", "!!**~~!!", "%73%65%63", "5432"} {
		assert.NotContains(t, passwords(secret)[0], secret)
		assert.NotContains(t, passwords("amqp://app:" + secret + "@mq")[0], secret)
	}
}

func TestEqualStaysEqualAndDifferentStaysDifferent(t *testing.T) {
	values := damaged()
	// These use up every value of their shape.
	for i := range 100 {
		values = append(values, strconv.Itoa(i), string(lowerCase[i%26]))
	}
	disguiseOf, originalOf := map[string]string{}, map[string]string{}
	for i, disguise := range passwords(values...) {
		if disguiseOf[values[i]] == "" {
			require.NotContains(t, originalOf, disguise, "%q", values[i])
			disguiseOf[values[i]], originalOf[disguise] = disguise, values[i]
		}
		require.Equal(t, disguiseOf[values[i]], disguise)
	}
}

func TestADisguiseCannotTestAGuess(t *testing.T) {
	assert.Equal(t, passwords("Summer2024"), passwords("x9KqT0ppLm"))
	assert.Equal(t, passwords("amqp://app:hunter2@mq"), passwords("amqp://bob:p4ssw0r@zz"))
	assert.NotEqual(t, one(Secret{Place: "a", Value: "hunter2"}), one(Secret{Place: "b", Value: "hunter2"}))
}

func TestWhatAParserLooksForStays(t *testing.T) {
	// A * stands for a made-up letter or digit.
	for value, want := range map[string]string{
		"postgres://postgres:postgres@db:5432/shop?sslmode=require":  "postgres://********:********@**:5432/****?sslmode=require",
		"host=db port=6543 password=require sslmode=requier":         "host=** port=**** password=******* sslmode=*******",
		"app:pw@tcp(localhost:3306)/shop?loc=Europe%2FRome&tls=true": "***:**@tcp(localhost:3306)/****?loc=Europe%2FRome&tls=true",
		"Server=tcp:db,1433;Initial Catalog=shop;User ID=sa":         "Server=tcp:**,1433;Initial Catalog=****;User ID=**",
		"Endpoint=sb://shop.servicebus.windows.net/;EntityPath=jobs": "Endpoint=sb://****.servicebus.windows.net/;EntityPath=****",
		"mongodb+srv://db/?authMechanism=SCRAM-SHA-256&w=majority":   "mongodb+srv://**/?authMechanism=SCRAM-SHA-256&w=majority",
		`{"type": "service_account", "project_id": "shop"}`:          `{"type": "service_account", "project_id": "****"}`,
		"arn:aws:iam::123456789012:role/worker":                      "arn:aws:iam::************:role/******",
		"https://sqs.eu-west-1.amazonaws.com/12/jobs":                "https://***.eu-west-1.amazonaws.com/**/****",
		"us5.datadoghq.com":     "us5.datadoghq.com",
		"shop.datadoghq.com":    "****.datadoghq.com",
		"http://127.0.0.2:9090": "http://127.0.0.2:9090",
		"[::1]:6379":            "[::1]:6379",
		"ampq://mq":             "****://**",
		"scram_sha512\n":        "scram_sha512\n",
		"scram_sha521":          "*****_******",
		"tls, basic":            "tls, basic",
		"Enable":                "Enable",
		"250":                   "250",
	} {
		disguise := one(Secret{Value: value})
		assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, "[[:alnum:]]")+"$", disguise)
		for _, madeUp := range regexp.MustCompile(`\*{3,}`).FindAllStringIndex(want, -1) {
			assert.NotEqual(t, value[madeUp[0]:madeUp[1]], disguise[madeUp[0]:madeUp[1]], value)
		}
	}
}

func TestReferencesStayOnlyWhereTheyAreExpanded(t *testing.T) {
	assert.Contains(t, one(Secret{Value: "amqp://app:$(MQ_PASSWORD)@mq", HasReferences: true}), ":$(MQ_PASSWORD)@")
	assert.NotContains(t, one(Secret{Value: "x$(MQ_PASSWORD)"}), "MQ_PASSWORD")
}

func TestTextInBase64KeepsItsShape(t *testing.T) {
	cloudID := "shop:" + base64.StdEncoding.EncodeToString([]byte("search.corp$ab12$cd34"))
	_, encoded, _ := strings.Cut(passwords(cloudID)[0], ":")
	text, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	assert.Regexp(t, `^[a-z]{6}\.[a-z]{4}\$\w{4}\$\w{4}$`, string(text))
	assert.NotContains(t, string(text), "search")
}

func TestAnAddressMovesToARangeForTests(t *testing.T) {
	for _, host := range []string{"169.254.169.254", "100.100.100.200", "10.0.0.7", "[fd00:ec2::254]", "[fe80::1]", "[::ffff:169.254.169.254]"} {
		for place := range 50 {
			parsed, err := url.Parse(one(Secret{Place: strconv.Itoa(place), Value: "http://" + host + ":81/x"}))
			require.NoError(t, err)
			ip := netip.MustParseAddr(parsed.Hostname())
			require.True(t, netip.MustParsePrefix("198.18.0.0/15").Contains(ip) || netip.MustParsePrefix("2001:db8::/32").Contains(ip), ip)
		}
	}
	assert.NotRegexp(t, "metadata|google|internal", one(Secret{Value: "http://metadata.google.internal/"}))
}
