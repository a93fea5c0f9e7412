package judge

import (
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/internal/verdict/signature"
)

var (
	// An error of the API server's may quote a network's, but is not about a trigger's server.
	apiServerRefusal = regexp.MustCompile(` is invalid: |admission webhook |failed calling webhook `)

	// Each pattern is a client library's whole phrase: "timeout" alone is also a field's name.
	noAnswer = regexp.MustCompile(strings.Join([]string{
		`\b(dial|read|write) (tcp|udp|unix)[46]?( \S+)?: (\w+: )?(connection refused|connection reset by peer|connection timed out|network is unreachable|no route to host|host is down|cannot assign requested address|i/o timeout|operation was canceled)`,
		`\bdial unix \S+: connect: no such file or directory`,
		`\blookup [^\s/]+( on \S+)?: (no such host|server misbehaving|i/o timeout|Temporary failure in name resolution|(dial|read|write) (udp|tcp))`,
		`(^|: )context deadline exceeded`,
		`Client\.Timeout exceeded|net/http: (TLS handshake timeout|request canceled|timeout awaiting)`,
		`rpc error: code = (Unavailable|DeadlineExceeded)|connection error: desc = "…"`,
		`client has run out of available brokers`,
		`server selection (error|timeout)`,
		`redis: (all sentinels .*are unreachable|cluster has no nodes|connection pool timeout)`,
		`no connections were made when creating the session|failed to resolve any of the provided hostnames`,
		`nats: no servers available`,
		// Older Azure Pipelines scalers drop the cause of a failed look-up.
		`agent pool with id "…" not found$`,
		// All that the reconciler says when an external scaler's server gives it no metrics.
		`no metric specs returned from scalers`,
	}, "|"))
)

// unreachable reports whether a message of KEDA's says that a trigger's server, a vault or a
// cloud's identity service did not answer.
func unreachable(message string) bool {
	message = withoutValues(message)
	return noAnswer.MatchString(message) && !apiServerRefusal.MatchString(message)
}

// withoutValues takes out the user's values that KEDA echoes, so that they match no pattern.
func withoutValues(message string) string {
	return signature.EchoedValue.ReplaceAllLiteralString(message, `"…"`)
}
