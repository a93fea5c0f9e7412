package judge

import (
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

// readByHand matches "type key" where a scaler reads the key past KEDA's parser, which then
// reports it as unmatched all the same. It comes from the sources of 2.20.2 and 2.21.0.
var readByHand = regexp.MustCompile(`^(?:` + strings.Join([]string{
	// These pass every key on to the user's own scaler.
	`external(-push)? .*`,
	`(aws-\S+|kafka|apache-kafka|prometheus) (identityOwner|awsAccessKeyID)`,
	`azure-\S+ (cloud|endpointSuffix|storageEndpointSuffix|activeDirectoryEndpoint|cosmosDBResourceURL)`,
	`prometheus (cloud|azureManagedPrometheusResourceURL)`,
	`(gcp-\S+|prometheus) credentialsFromEnvFile`,
	`datadog type`,
	`github-runner authModes?`,
	`pulsar (tls|authModes|oauthTokenURI|scope|clientID|EndpointParams)`,
	`sumologic query\..*`,
}, "|") + `)$`)

// isUnread leaves out the keys that KEDA calls unmatched although it may know them. It does so with
// any that gave no value, and the variable behind a FromEnv key may have one only in production.
func isUnread(key trace.UnmatchedKey) bool {
	return !key.Blank && !strings.HasSuffix(key.Key, "FromEnv") && !readByHand.MatchString(key.Type+" "+key.Key)
}

// unreadKeys includes those of the follow-up runs, where KEDA may have got to more of the same triggers.
func (f facts) unreadKeys() []trace.UnmatchedKey {
	var keys []trace.UnmatchedKey
	if f.state != nil {
		keys = lo.Filter(f.state.UnmatchedKeys, func(key trace.UnmatchedKey, _ int) bool { return isUnread(key) })
	}
	for _, variation := range f.variations {
		keys = append(keys, gather(&variation.Trace).unreadKeys()...)
	}
	if f.withoutStandIns != nil {
		keys = append(keys, gather(f.withoutStandIns).unreadKeys()...)
	}
	return keys
}
