package process

import (
	"fmt"
	"runtime"
	"time"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster"
	"github.com/keda-compat/keda-compat/e2e/internal/cluster/sandbox"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	auditPolicy = "audit-policy.yaml"
	auditLog    = "audit.log"
)

// environment is all that a child inherits. Only the API server has work for more than one
// thread; the others would spin. GOMAXPROCS also spares KEDA a look into /proc, which it cannot see.
func (c *controlPlane) environment(threads int) []string {
	return []string{"HOME=" + c.path(kedaHome), "TMPDIR=" + c.path(kedaHome), fmt.Sprint("GOMAXPROCS=", threads), "GOGC=200"}
}

func (c *controlPlane) etcdSpec() sandbox.Spec {
	client := "https://" + loopback(c.ports.etcd)
	peer := "https://" + loopback(c.ports.etcdPeer)
	spec := sandbox.Spec{Name: etcd, Path: c.programs.Etcd.Path, Env: c.environment(1), Args: []string{
		"--data-dir=" + c.path("etcd-data"), "--unsafe-no-fsync", "--enable-grpc-gateway=false",
		// One member elects itself, but only after the election time-out.
		"--heartbeat-interval=20", "--election-timeout=100",
		"--listen-client-urls=" + client, "--advertise-client-urls=" + client,
		"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer,
	}}
	for _, side := range []string{"--", "--peer-"} {
		spec.Args = append(spec.Args, side+"client-cert-auth", side+"trusted-ca-file="+c.path("ca.crt"),
			side+"cert-file="+c.path("etcd.crt"), side+"key-file="+c.path("etcd.key"))
	}
	if runtime.GOARCH == "arm64" {
		spec.Env = append(spec.Env, "ETCD_UNSUPPORTED_ARCH=arm64")
	}
	return spec
}

// apiServerThreads is one where two requests at the same moment can make a CRD's validation rule
// panic: https://github.com/kubernetes/kubernetes/issues/114661. KEDA's CRDs have such a rule from
// 2.20, and scenarios that run side by side would lose several writes to that race in each run.
func (c *controlPlane) apiServerThreads() int {
	hasRace := matrix.Range(">=1.25.0, <1.25.6 || =1.26.0").Contains(c.programs.APIServer.Version)
	if hasRace && c.pair.KEDA.Version.Compare("2.20") >= 0 {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), 4)
}

func (c *controlPlane) apiServerSpec() sandbox.Spec {
	spec := sandbox.Spec{Name: apiServer, Path: c.programs.APIServer.Path, Env: c.environment(c.apiServerThreads()), Args: []string{
		"--bind-address=127.0.0.1", fmt.Sprint("--secure-port=", c.ports.apiServer),
		// Loopback may not be advertised. With no endpoint reconciler, nothing uses this address.
		"--advertise-address=192.0.2.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/24",
		"--tls-cert-file=" + c.path("apiserver.crt"), "--tls-private-key-file=" + c.path("apiserver.key"),
		"--client-ca-file=" + c.path("ca.crt"), "--authorization-mode=RBAC", "--allow-privileged",
		"--etcd-servers=https://" + loopback(c.ports.etcd), "--etcd-cafile=" + c.path("ca.crt"),
		"--etcd-certfile=" + c.path("apiserver.crt"), "--etcd-keyfile=" + c.path("apiserver.key"),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + c.path("service-accounts.crt"), "--service-account-signing-key-file=" + c.path("service-accounts.key"),
		"--proxy-client-cert-file=" + c.path("front-proxy.crt"), "--proxy-client-key-file=" + c.path("front-proxy.key"),
		"--requestheader-client-ca-file=" + c.path("front-proxy-ca.crt"), "--requestheader-allowed-names=front-proxy",
		"--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		"--audit-policy-file=" + c.path(auditPolicy), "--audit-log-path=" + c.path(auditLog),
		// The log is read by offset, so it must never be rotated.
		"--audit-log-mode=blocking", "--audit-log-maxsize=100000",
		"--enable-priority-and-fairness=false", "--profiling=false", "--token-auth-file=" + c.path(tokenFile),
		// These refuse a pod that names an object which the user's cluster has, and this one lacks.
		"--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass",
	}}
	// These versions build the OpenAPI v3 documents, which nothing here reads, at every change of a CRD.
	if matrix.Range("1.24-1.26").Contains(c.programs.APIServer.Version) {
		spec.Args = append(spec.Args, "--feature-gates=OpenAPIV3=false")
	}
	return spec
}

// controllerSpec runs some of kube-controller-manager's controllers.
func (c *controlPlane) controllerSpec(name, kubeconfig, controllers string, args ...string) sandbox.Spec {
	args = append(args, "--controllers="+controllers, "--kubeconfig="+c.path(kubeconfig), "--leader-elect=false",
		"--secure-port=0", "--kube-api-qps=1000", "--kube-api-burst=1000")
	if c.programs.ControllerManager.Version.Compare("1.22") < 0 {
		args = append(args, "--port=0")
	}
	return sandbox.Spec{Name: name, Path: c.programs.ControllerManager.Path, Env: c.environment(1), Args: args}
}

func (c *controlPlane) hpaControllerSpec(pace cluster.HPAPace) sandbox.Spec {
	timer := func(name string, seconds time.Duration) string {
		value := seconds * time.Second
		if pace == cluster.DividedPace {
			value /= cluster.TimeFactor
		}
		return fmt.Sprintf("--horizontal-pod-autoscaler-%s=%s", name, value)
	}
	period := timer("sync-period", keda.HPAPeriod)
	if pace == cluster.QuickPace {
		period = "--horizontal-pod-autoscaler-sync-period=400ms"
	}
	return c.controllerSpec(hpaController, managerKubeconfig, "horizontalpodautoscaling", period,
		timer("downscale-stabilization", keda.DownscaleStabilization), timer("cpu-initialization-period", 300), timer("initial-readiness-delay", 30))
}

// workloadControllersSpec also runs the controllers that release a StatefulSet's claims, and that
// give a ServiceAccount its token.
func (c *controlPlane) workloadControllersSpec() sandbox.Spec {
	return c.controllerSpec(workloadControllers, workloadsKubeconfig, "deployment,replicaset,statefulset,job,pvc-protection,serviceaccount-token",
		"--service-account-private-key-file="+c.path("service-accounts.key"), "--root-ca-file="+c.path("ca.crt"))
}
