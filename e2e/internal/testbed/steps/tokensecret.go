package steps

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/keda-compat/keda-compat/e2e/internal/cluster/kube"
	"github.com/keda-compat/keda-compat/scenarios"
)

// tokenProbes is how many Secrets the token controller must fill before a ServiceAccount counts as
// having none of its own. It makes that one in another queue, with two requests.
const tokenProbes = 3

// noteTokenSecret fills the placeholder for a token's Secret, once some steps have stored the ServiceAccount.
func (r *run) noteTokenSecret(ctx context.Context, taken []scenarios.Step) (err error) {
	accounts := scenarios.ServiceAccounts(taken)
	if r.tokenSecret == "" && len(accounts) > 0 && r.namespace.scenario.UsesTokenSecret() {
		r.tokenSecret, err = r.findTokenSecret(ctx, accounts[0])
	}
	return err
}

// findTokenSecret returns the name of the Secret that Kubernetes generates for a ServiceAccount. If it
// generates none, the name is one that no Secret has.
func (r *run) findTokenSecret(ctx context.Context, account string) (string, error) {
	ref := kube.Ref{APIVersion: "v1", Kind: "ServiceAccount", Namespace: r.namespace.Name, Name: account}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// A cluster without stand-ins runs the token controller for every object.
	if r.standIns != nil {
		secrets := kube.Ref{APIVersion: "v1", Kind: "Secret", Namespace: ref.Namespace}
		if err := r.handToControllers(ctx, []kube.Ref{ref, secrets}, stop); err != nil {
			return "", err
		}
	}
	for number := range tokenProbes {
		if err := r.probeTokenController(ctx, account, number); err != nil {
			return "", err
		}
	}
	accounts, err := kube.ListAs[corev1.ServiceAccount](ctx, r.client, ref, metav1.ListOptions{FieldSelector: "metadata.name=" + account})
	if len(accounts) == 0 || len(accounts[0].Secrets) == 0 {
		return account + "-token-none", err
	}
	return accounts[0].Secrets[0].Name, err
}

// probeTokenController asks for a token in the way that every version serves, and waits for it.
func (r *run) probeTokenController(ctx context.Context, account string, number int) error {
	probe := kube.MustParse(`{"apiVersion": "v1", "kind": "Secret", "type": %q, "metadata": {"namespace": %q, "name": %q, "annotations": {%q: %q}}}`,
		corev1.SecretTypeServiceAccountToken, r.namespace.Name, fmt.Sprint("keda-compat-probe-", number), corev1.ServiceAccountNameKey, account)
	if _, err := r.client.Create(ctx, probe, metav1.CreateOptions{}); err != nil {
		return err
	}
	err := poll(ctx, func(ctx context.Context) (bool, error) {
		stored, err := r.client.Get(ctx, kube.RefOf(probe))
		return stored != nil && stored.Object["data"] != nil, err
	})
	if err != nil {
		return err
	}
	return r.client.Delete(ctx, kube.RefOf(probe))
}
