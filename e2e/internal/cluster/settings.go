package cluster

import (
	"regexp"
	"strings"
)

// fixedSettings are the operator's variables and flags that a testbed must choose itself. With
// other values it would wait in vain, or miss a failure.
var fixedSettings = []struct {
	names *regexp.Regexp
	why   string
}{
	{regexp.MustCompile(`^WATCH_(NAMESPACE|LABEL_SELECTOR)$`), "each object is tried in a namespace of its own, beside canaries that KEDA must see"},
	{regexp.MustCompile(`^(POD_NAMESPACE|KEDA_CLUSTER_OBJECT_NAMESPACE)$`), "KEDA always runs in the namespace " + KEDANamespace},
	{regexp.MustCompile(`^(--zap-.*|--enable-prometheus-metrics|` + KeyCheckVariable + `)$`), "outcomes are read from the operator's log, metrics and Events"},
	{regexp.MustCompile(`^(--(enable-)?leader-elect.*|--(metrics|metrics-service|health-probe)-(bind-address|addr)|--kubeconfig|KUBECONFIG|KUBERNETES_SERVICE_.*|HOME|TMPDIR|ZONEINFO)$`),
		"it depends on the cluster that is started"},
	{regexp.MustCompile(`^(--cert-.*|--enable-cert-rotation|--enable-.*-patching|--.*-service-name|--validating-webhook-name|--k8s-cluster-domain|SSL_CERT_FILE)$`),
		"the cluster that is started has certificates of its own"},
	{regexp.MustCompile(`^(AWS_EC2_METADATA_DISABLED|GCE_METADATA_HOST|MSI_ENDPOINT)$`), "KEDA must not look for this machine's cloud credentials"},
}

// WhyFixed says why a user cannot choose one of the operator's variables or flags, or is empty.
func WhyFixed(name string, network Network) string {
	for _, fixed := range fixedSettings {
		if fixed.names.MatchString(name) {
			return fixed.why
		}
	}
	if network != Open && (strings.EqualFold(name, "HTTP_PROXY") || strings.EqualFold(name, "HTTPS_PROXY")) {
		return "KEDA has no route to a proxy without --allow-network"
	}
	return ""
}
