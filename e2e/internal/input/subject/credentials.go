package subject

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/input/build"
	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
)

// credentials follows the references of one trigger, and places what they lead to.
type credentials struct {
	*try
	// pod is nil if the input lacks the target.
	pod     *keda.Pod
	sources []Source
	missing []trace.Credential
}

func (c *credentials) lack(what string, parameters ...string) {
	c.missing = append(c.missing, trace.Credential{Name: what, Parameters: parameters})
}

// take notes a value that the trigger takes. If that lacks a variable, it is no longer mere text.
func (c *credentials) take(value string) {
	if unset, isUnset := c.unsetByText[value]; isUnset {
		c.unset = append(c.unset, unset)
	}
}

func (c *credentials) addMetadata(metadata map[string]string, env environment) {
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		// The variable behind a key such as credentialsFromEnvFile holds a path, which cannot be made up.
		withoutFile, isPath := strings.CutSuffix(key, "File")
		if parameter, isFromEnv := strings.CutSuffix(withoutFile, "FromEnv"); isFromEnv {
			c.addVariable(env, metadata[key], parameter, !isPath)
		}
	}
	if metadata["identityOwner"] == "operator" {
		c.lack("the cloud role of KEDA's operator", trace.Identity)
	}
	// The Azure storage triggers of KEDA 2.14 and older have this key.
	if metadata["useAAdPodIdentity"] == "true" {
		c.lack("an Azure pod identity", trace.Identity)
	}
}

func (c *credentials) addVariable(env environment, name, parameter string, canBeMadeUp bool) {
	if c.contradictsVariable(env, name) {
		return
	}
	value, isUnseen := env.lookUp(name)
	c.fromEnv = append(c.fromEnv, value)
	c.take(value)
	// With `passwordFromEnv: ${DB_PASSWORD}`, a user has put the secret itself where a name belongs.
	if c.Secrets[name] != nil && !document.IsVariableName(name) {
		name = matrix.Redacted
		canBeMadeUp = false
	}
	if canBeMadeUp {
		c.sources = append(c.sources, Source{Parameter: parameter, Container: env.container, Variable: name, IsUnseen: isUnseen})
	}
	// A $(NAME) in the value may stand for something that the input lacks.
	if value == "" || strings.Contains(value, "$(") {
		c.lack(fmt.Sprintf("the value of the variable %q", name), parameter)
	}
}

func (c *credentials) addAuthentication(ref keda.AuthenticationRef) {
	kind := ref.KindOrDefault()
	if ref.Name == "" || kind != keda.TriggerAuthentication && kind != keda.ClusterTriggerAuthentication {
		return
	}
	own := c.find(document.KEDAGroup, kind, ref.Name)
	c.refer(authenticationRole, kind, ref.Name, own != nil)
	if own == nil {
		if !c.contradictsReference(document.KEDAGroup, kind, ref.Name) {
			c.lack(fmt.Sprintf("%s %q", kind, ref.Name), trace.AnyParameter)
		}
		return
	}
	c.placeOwn(own)
	spec := own.Authentication().Spec
	for _, ref := range spec.SecretTargetRef {
		c.addKey(own, DataKey{document.Secret, ref.Name, ref.Key}, ref.Parameter, true)
	}
	for _, ref := range spec.ConfigMapTargetRef {
		c.addKey(own, DataKey{document.ConfigMap, ref.Name, ref.Key}, ref.Parameter, true)
	}
	for _, key := range loginKeys(own) {
		c.addKey(own, key, "clientSecret", false)
	}
	for _, ref := range spec.Env {
		c.addVariable(c.placeEnvironment(c.pod, ref.ContainerName), ref.Name, ref.Parameter, true)
	}
	if identity := spec.PodIdentity; identity.Provider == "aws-eks" || identity.Provider == "aws" && identity.IdentityOwner == "workload" {
		c.placeServiceAccount()
	}
	c.addOutOfReach(own)
}

// loginKeys finds the Secrets with which KEDA logs in to a vault or a token endpoint. Each of those
// has them at a place of its own.
func loginKeys(authentication *build.Object) (keys []DataKey) {
	text, _ := authentication.JSON() // placeOwn has reported a fault.
	content := keda.Edit(text)
	for _, path := range content.Paths(keda.Path{"spec"}) {
		if path.Last() == "secretKeyRef" {
			keys = append(keys, DataKey{document.Secret, content.Text(path.With("name")), content.Text(path.With("key"))})
		}
	}
	return keys
}

// addOutOfReach notes the credentials that only the user's own cluster could get.
func (c *credentials) addOutOfReach(authentication *build.Object) {
	lack := func(field string, parameters ...string) {
		c.lack(fmt.Sprintf("access to the %s of %s %q", field, authentication.Kind, authentication.Name), parameters...)
	}
	view := authentication.Authentication()
	if provider := view.Spec.PodIdentity.Provider; provider != "" && provider != "none" {
		lack("podIdentity", trace.Identity)
	}
	if view.Spec.FilePath != "" {
		lack("filePath", trace.AnyParameter)
	}
	for field, refs := range view.Fetched() {
		if len(refs) > 0 {
			parameters := lo.Map(refs, func(ref keda.KeyRef, _ int) string { return ref.Parameter })
			lack(field, append(parameters, trace.Identity)...)
		}
	}
}

// placeServiceAccount places the pod's ServiceAccount, from which KEDA takes an AWS role.
func (c *credentials) placeServiceAccount() {
	pod := lo.FromPtr(c.pod)
	name := cmp.Or(pod.ServiceAccountName, pod.ServiceAccount, "default")
	if own := c.find("", document.ServiceAccount, name); own != nil && c.pod != nil {
		c.placeOwn(own)
	} else if canBeName(name) {
		role := map[string]string{"eks.amazonaws.com/role-arn": "arn:aws:iam::000000000000:role/stand-in"}
		account := document.MakeUp(document.Type{APIVersion: "v1", Kind: document.ServiceAccount}, name, map[string]any{"metadata.annotations": role})
		c.placeMadeUp(account, "ServiceAccount %q, with an AWS role", name)
	}
}
