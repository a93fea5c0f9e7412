package kind

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
)

// firewall lets no connection start from the node or its pods through the node's uplink, nor to
// the engine's resolver, which listens inside the node. The filter rules make an attempt fail at
// once. kube-proxy puts its own before them, so the mangle rule stops whatever those accept.
// The cluster is IPv4 only.
const firewall = `
uplink=$(ip -4 route show default | sed -n 's/.* dev \([^ ]*\).*/\1/p')
test -n "$uplink"
iptables-restore --wait --noflush <<RULES
*mangle
-A POSTROUTING -o $uplink -m conntrack --ctdir ORIGINAL -j DROP
COMMIT
*filter
:KEDA-COMPAT-REFUSE - [0:0]
-A KEDA-COMPAT-REFUSE -p tcp -j REJECT --reject-with tcp-reset
-A KEDA-COMPAT-REFUSE -j REJECT
-I FORWARD -o $uplink -m conntrack --ctdir ORIGINAL -j KEDA-COMPAT-REFUSE
-I OUTPUT -o $uplink -m conntrack ! --ctstate DNAT --ctdir ORIGINAL -j KEDA-COMPAT-REFUSE
-I INPUT -m conntrack --ctorigdstport 53 --ctdir ORIGINAL -j KEDA-COMPAT-REFUSE
COMMIT
RULES`

// closedCorefile answers for the cluster, and says at once that no other name exists.
const closedCorefile = `cluster.local:53 {
    errors
    health
    ready
    kubernetes cluster.local
}
.:53 {
    template ANY ANY {
        rcode NXDOMAIN
    }
}
`

// isolate leaves the cluster no route out, not even to the host.
func isolate(ctx context.Context, node node, client *kube.Client) error {
	if _, err := node.shell(ctx, nil, firewall); err != nil {
		return err
	}
	settings := kube.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: metav1.NamespaceSystem, Name: "coredns"}
	if err := client.Patch(ctx, settings, fmt.Sprintf(`{"data": {"Corefile": %q}}`, closedCorefile)); err != nil {
		return err
	}
	pods, err := dnsPods(ctx, client)
	if err != nil {
		return err
	}
	// New pods read the new settings; running ones would take a minute to notice.
	for _, pod := range pods {
		if err := client.Delete(ctx, podRef(pod)); err != nil {
			return err
		}
	}
	return nil
}

func dnsPods(ctx context.Context, client *kube.Client) ([]corev1.Pod, error) {
	return listPods(ctx, client, metav1.NamespaceSystem, labels.Set{"k8s-app": "kube-dns"})
}

func dnsReady(ctx context.Context, client *kube.Client) error {
	pods, err := dnsPods(ctx, client)
	if err != nil {
		return err
	}
	state := "it has no pod"
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil {
			continue
		}
		state = fmt.Sprintf("pod %s is %s", pod.Name, pod.Status.Phase)
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
				return nil
			}
			if condition.Message != "" {
				state += "; " + condition.Message
			}
		}
	}
	return errors.New(state)
}
