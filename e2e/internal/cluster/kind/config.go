package kind

import (
	"fmt"
	"path"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
)

// Paths in the node. The kubelet serves what is under logRoot.
const (
	auditPolicyFile = "/etc/kubernetes/audit-policy.yaml"
	logRoot         = "/var/log"
	auditLog        = "audit/audit.log"
)

// The patches name no apiVersion, so that they match on every version. Logs never rotate, because
// they are read by offset. A lone control plane elects no leader, which a busy machine could lose.
const (
	controlPlanePatch = `kind: ClusterConfiguration
apiServer:
  extraArgs:
    audit-policy-file: %[1]s
    audit-log-path: %[2]s
    audit-log-mode: blocking
    audit-log-maxsize: "1000000"
  extraVolumes:
    - {name: audit-policy, hostPath: %[1]s, mountPath: %[1]s, pathType: File, readOnly: true}
    - {name: audit-log, hostPath: %[3]s, mountPath: %[3]s, pathType: DirectoryOrCreate}
controllerManager:
  extraArgs: {leader-elect: "false", kube-api-qps: "1000", kube-api-burst: "1000"}
scheduler:
  extraArgs: {leader-elect: "false"}
etcd:
  local:
    extraArgs: {unsafe-no-fsync: "true"}
`
	quickHPAPeriod = "1s"
	quickHPAPatch  = `kind: ClusterConfiguration
controllerManager:
  extraArgs: {horizontal-pod-autoscaler-sync-period: ` + quickHPAPeriod + `}
`
	kubeletPatch = `kind: KubeletConfiguration
containerLogMaxSize: 1Ti
`
)

func clusterConfig(image string, options cluster.Options) *v1alpha4.Cluster {
	audit := path.Join(logRoot, auditLog)
	config := &v1alpha4.Cluster{
		Nodes:                []v1alpha4.Node{{Role: v1alpha4.ControlPlaneRole, Image: image}},
		KubeadmConfigPatches: []string{fmt.Sprintf(controlPlanePatch, auditPolicyFile, audit, path.Dir(audit)), kubeletPatch},
	}
	if options.HPAPace == cluster.QuickPace {
		config.KubeadmConfigPatches = append(config.KubeadmConfigPatches, quickHPAPatch)
	}
	return config
}
