package installation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// RestrictSecrets is the operator's variable that has it read Secrets only in its own namespace.
const RestrictSecrets = "KEDA_RESTRICT_SECRET_ACCESS"

var (
	// These settings name files, addresses, leases and rate limits of the user's cluster, and change no answer.
	wiring = regexp.MustCompile(`^(--(ca-dir|k8s-cluster-name|enable-opentelemetry-metrics|kube-api-.*|.*-address|.*-path)$|KEDA_OPERATOR_LEADER_)`)

	// defaults are what KEDA's chart spells out, and the operator would do anyway.
	defaults = []string{
		"KEDA_HTTP_DEFAULT_TIMEOUT=3000", "KEDA_HTTP_MIN_TLS_VERSION=TLS12", RestrictSecrets + "=false", "KEDA_HTTP_DISABLE_KEEP_ALIVE=false",
		"--disable-compression=true", "--http-max-idle-conns=0", "--http-max-idle-conns-per-host=1000", "--http-idle-conn-timeout=90s",
	}
)

// addVariable takes only KEDA's own. Others are credentials, or proxies that no stand-in is behind.
func (k *KEDA) addVariable(name, value string) {
	switch {
	case name == "WATCH_NAMESPACE":
		k.watched = lo.Compact(strings.Split(strings.Trim(value, `"`), ","))
	case name == "WATCH_LABEL_SELECTOR":
		k.selector = value
	case name == "KEDA_CLUSTER_OBJECT_NAMESPACE" && value != "":
		k.Namespace = value
	case strings.HasPrefix(name, "KEDA_") && matters(name, value):
		k.Settings.OperatorEnv = append(k.Settings.OperatorEnv, name+"="+value)
	}
}

// withFlag adds a flag to a list, if it matters.
func withFlag(flags []string, name, value string) []string {
	if !matters(name, value) {
		return flags
	}
	return append(flags, name+"="+value)
}

// matters is false for a value that still has a variable in it, which would keep the operator from starting.
func matters(name, value string) bool {
	return value != "" && !strings.Contains(value, "${") && !wiring.MatchString(name) && !slices.Contains(defaults, name+"="+value)
}
