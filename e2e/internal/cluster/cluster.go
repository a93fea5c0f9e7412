// Package cluster is what a testbed needs from a backend. Its subpackages are the backends, and
// what differs between them ends at these interfaces.
package cluster

import (
	"context"

	"k8s.io/client-go/rest"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/artifact"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/matrix"
)

const (
	// KEDANamespace is where KEDA's manifest installs it.
	KEDANamespace = "keda"
	// ScenarioLabel marks the namespaces that scenarios run in. No container may start in them.
	ScenarioLabel = "keda-compat/scenario"
	// ControlledLabel hands an object to the controllers that StartWorkloadControllers starts.
	ControlledLabel = "keda-compat/controlled"
	// StatusHeld is the value of ControlledLabel that keeps a workload's status as it is.
	StatusHeld = "status-held"
)

// Backend makes clusters from the programs of one source.
type Backend interface {
	// Supports returns an error, which says what to do, if this machine cannot give KEDA that network.
	Supports(network Network) error
	// Capacity is how many clusters this machine can run at once.
	Capacity(network Network) int
	// Fetch fills the cache with all that a pair needs. An error means that it cannot be run.
	Fetch(ctx context.Context, pair matrix.Pair) error
	// Start boots a fetched pair's control plane. On error it leaves nothing behind.
	Start(ctx context.Context, pair matrix.Pair, options Options) (Cluster, error)
}

// Network says what KEDA may reach.
type Network int

const (
	// IsolatedIfPossible suits the built-in scenarios, which name no outside server.
	IsolatedIfPossible Network = iota
	// Isolated makes Start fail unless KEDA has no route out, not even to the host.
	Isolated
	// Open lets KEDA reach what the host can.
	Open
)

// HPAPace is how fast the HPA controller runs.
type HPAPace int

const (
	// RealPace has Kubernetes' defaults.
	RealPace HPAPace = iota
	// QuickPace has a short period, for scenarios that wait for scaling.
	QuickPace
	// DividedPace has each of the controller's timers divided by TimeFactor. Only a cluster with StandIns has it.
	DividedPace
)

// TimeFactor is the largest that leaves whole seconds of the defaults of KEDA and the HPA.
const TimeFactor = 15

// Options tune a cluster.
type Options struct {
	Network Network
	HPAPace HPAPace
	// Settings add to the operator's environment and flags, and narrow its role. A pair tells whether there are webhooks.
	Settings matrix.Settings
	// Identities gives KEDA the cloud identities that stand-ins can answer for, if the cluster has stand-ins.
	Identities bool
}

// Cluster is a running control plane. Its methods are safe for concurrent use.
type Cluster interface {
	// Config is an administrator's access.
	Config() *rest.Config
	// InstallKEDA installs the pair's KEDA and starts it. It does not wait for KEDA to work.
	InstallKEDA(ctx context.Context) (KEDA, error)
	// Versions holds the exact version of each program but KEDA's, by name.
	Versions() map[string]string
	// Audit follows the API server's audit log, written under AuditPolicy.
	Audit() Tail
	// Logs follows the control plane's logs, by program name.
	Logs() map[string]Tail
	// Files is the suite's own metric server.
	Files() FileServer
	// PaceHPA restarts the HPA controller at another pace.
	PaceHPA(ctx context.Context, pace HPAPace) error
	// StandIns returns an error, for the user, if this cluster can have none.
	StandIns() (StandIns, error)
	// StartWorkloadControllers starts the controllers that make pods, unless they run. Only a cluster
	// with StandIns has them apart, and no kubelet. Any other returns errors.ErrUnsupported.
	StartWorkloadControllers(ctx context.Context) error
	// Upgrade stops KEDA, and moves the control plane to a fetched pair over the same etcd. Call
	// InstallKEDA next. A backend that cannot do that returns errors.ErrUnsupported.
	Upgrade(ctx context.Context, pair matrix.Pair) error
	// Fault returns an error, with the last log lines, once a part of the control plane has died.
	Fault(ctx context.Context) error
	// Keep lets the cluster outlive this process, until `keda-compat clean` gets its name. Use it instead of Stop.
	Keep() (name, kubeconfig string, err error)
	// Stop removes the cluster and its files, within seconds.
	Stop() error
}

// StandIns play the servers that a user's triggers name. A cluster that has them runs no kubelet,
// so that one can be played too.
type StandIns interface {
	// Serve starts what a trigger needs. If it can have no stand-in, why says so.
	Serve(ctx context.Context, trigger standin.ResolvedTrigger) (plan standin.Plan, why string, err error)
	// SetLoad sets what all of them report. It starts at 0.
	SetLoad(load standin.Load) error
	// SetOwnLoad sets what one trigger reads, until the next SetLoad.
	SetOwnLoad(plan standin.Plan, load int) error
	// SetConsumers says how many pods are working on what a trigger reads.
	SetConsumers(plan standin.Plan, consumers standin.Consumers) error
	// Requests returns the distinct requests that the present KEDA has sent for a trigger.
	Requests(plan standin.Plan) ([]string, error)
	// WasLookedUp reports whether anyone has asked for the address of one of a trigger's hosts.
	WasLookedUp(plan standin.Plan) (bool, error)
	// LoadFile is where the user of a cluster that is kept can write the load.
	LoadFile() string
}

// LogArgs are added to a component's arguments. Below level 2, KEDA's logger drops all but one in a
// hundred of a message's lines once it has written 100 in a second, and a lost line could be a failure.
func LogArgs(component artifact.Component) []string {
	if component == artifact.Adapter {
		return nil
	}
	return []string{"--zap-log-level=2"}
}

// KEDA is a running installation.
type KEDA interface {
	// Bumps are the modules that its build raised, if any.
	Bumps() map[string]string
	// Manifest is the path of the manifest that it was installed from.
	Manifest() string
	// Log follows the output of one of the release's components, as the program wrote it, across its restarts.
	Log(component artifact.Component) Tail
	// Exits lists, oldest first, every time that a component ended other than through Restart.
	Exits(ctx context.Context) ([]Exit, error)
	// Restart ends a component if it runs, and starts it anew. The old one is gone on return.
	Restart(ctx context.Context, component artifact.Component) error
	// OperatorMetrics fetches the operator's Prometheus page.
	OperatorMetrics(ctx context.Context) ([]byte, error)
}

// Exit is the end of one of KEDA's programs.
type Exit struct {
	Component artifact.Component
	// Status is, for example, "exit status 2".
	Status string
	// Killed is set if it was ended from outside, as by the kernel when memory runs out.
	Killed bool
	// Restarted is set if the cluster starts the component again by itself, as a kubelet does.
	Restarted bool
}

// Tail follows a log. Each call to a method that returns one starts at the log's beginning.
type Tail interface {
	// Next returns at once all that was written before the call and not yet returned.
	// That may end in the middle of a line.
	Next(ctx context.Context) ([]byte, error)
}

// FileServer serves fixed answers over HTTP at an address that KEDA can reach.
type FileServer interface {
	// URL has no trailing slash.
	URL() string
	// Put makes GET URL/path answer with body, whatever the query. A nil body makes it answer 404.
	Put(ctx context.Context, path string, body []byte) error
}
