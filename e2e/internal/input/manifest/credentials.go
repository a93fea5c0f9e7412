package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
)

func absent(name string, parameters ...string) trace.Credential {
	return trace.Credential{Name: name, Parameters: parameters}
}

// missingInMetadata returns the credentials that a trigger's metadata points to in vain.
func (s *dependencies) missingInMetadata(trigger *yaml.Node, env environment) (missing []trace.Credential) {
	for key, variable := range entries(child(trigger, "metadata")) {
		if parameter, fromEnv := strings.CutSuffix(strings.TrimSuffix(key, "File"), "FromEnv"); fromEnv {
			missing = append(missing, s.missingVariable(env, variable.Value, parameter)...)
		}
	}
	if scalar(trigger, "metadata", "identityOwner") == "operator" {
		missing = append(missing, absent("the cloud role of KEDA's operator", trace.Identity))
	}
	// The Azure storage triggers of KEDA 2.14 and older.
	if scalar(trigger, "metadata", "useAAdPodIdentity") == "true" {
		missing = append(missing, absent("an Azure pod identity", trace.Identity))
	}
	return missing
}

// missingVariable returns the variable as absent, or notes its value as a secret.
func (s *dependencies) missingVariable(env environment, variable, parameter string) []trace.Credential {
	value := env.value(variable)
	s.variables = append(s.variables, value)
	s.take(value)
	if value != "" && !strings.Contains(value, "$(") {
		return nil
	}
	return []trace.Credential{absent(fmt.Sprintf("the value of the variable %q", variable), parameter)}
}

// placeAuthentication places what an authenticationRef leads to, and returns what is absent.
func (s *dependencies) placeAuthentication(ref, pod *yaml.Node) (missing []trace.Credential) {
	kind, name := cmp.Or(scalar(ref, "kind"), kindAuthentication), scalar(ref, "name")
	if name == "" || kind != kindAuthentication && kind != kindClusterAuthentication {
		return nil
	}
	own := s.find(kedaGroup, kind, name)
	if own == nil {
		return []trace.Credential{absent(fmt.Sprintf("%s %q", kind, name), trace.AnyParameter)}
	}
	s.bring(own)
	spec := child(own.node, "spec")
	for _, ref := range items(spec, "secretTargetRef") {
		missing = append(missing, s.placeSetting(own, kindSecret, ref, scalar(ref, "parameter"))...)
	}
	for _, ref := range items(spec, "configMapTargetRef") {
		missing = append(missing, s.placeSetting(own, kindConfigMap, ref, scalar(ref, "parameter"))...)
	}
	for _, ref := range secretKeyRefs(spec) {
		missing = append(missing, s.placeSetting(own, kindSecret, ref, "clientSecret")...)
	}
	for _, ref := range items(spec, "env") {
		env := s.placeEnvironment(pod, scalar(ref, "containerName"))
		missing = append(missing, s.missingVariable(env, scalar(ref, "name"), scalar(ref, "parameter"))...)
	}
	s.placeServiceAccount(child(spec, "podIdentity"), pod)
	return append(missing, outOfReach(own)...)
}

// placeSetting places the Secret or ConfigMap that an authentication takes a parameter from.
func (s *dependencies) placeSetting(authentication *document, kind string, ref *yaml.Node, parameter string) (missing []trace.Credential) {
	name, key := scalar(ref, "name"), scalar(ref, "key")
	find, bring := s.find, s.bring
	if authentication.kind == kindClusterAuthentication {
		find, bring = s.findInKEDAsNamespace, s.bringToKEDAsNamespace
	}
	own := find("", kind, name)
	if own == nil {
		return []trace.Credential{absent(fmt.Sprintf("%s %q", kind, name), parameter)}
	}
	bring(own)
	s.take(own.setting(key))
	if own.setting(key) == "" {
		return []trace.Credential{absent(fmt.Sprintf("the key %q of %s %q", key, kind, name), parameter)}
	}
	return nil
}

// secretKeyRefs finds the Secrets with which KEDA logs in to a vault or a token endpoint.
func secretKeyRefs(node *yaml.Node) (refs []*yaml.Node) {
	for key, value := range entries(node) {
		if key == "secretKeyRef" {
			refs = append(refs, value)
		}
		refs = append(refs, secretKeyRefs(value)...)
	}
	return refs
}

// outOfReach returns the credentials that only the user's own cluster could get.
func outOfReach(authentication *document) (missing []trace.Credential) {
	spec := child(authentication.node, "spec")
	add := func(source string, parameters ...string) {
		credential := fmt.Sprintf("access to the %s of %s %q", source, authentication.kind, authentication.name)
		missing = append(missing, absent(credential, parameters...))
	}
	if provider := scalar(spec, "podIdentity", "provider"); provider != "" && provider != "none" {
		add("podIdentity", trace.Identity)
	}
	if scalar(spec, "filePath") != "" {
		add("filePath", trace.AnyParameter)
	}
	for _, source := range []string{"hashiCorpVault", "azureKeyVault", "gcpSecretManager", "awsSecretManager", "boundServiceAccountToken"} {
		var parameters []string
		for _, secret := range slices.Concat(items(spec, source), items(spec, source, "secrets")) {
			parameters = append(parameters, scalar(secret, "parameter"))
		}
		if len(parameters) > 0 {
			add(source, append(parameters, trace.Identity)...)
		}
	}
	return missing
}

// placeServiceAccount places the pod's ServiceAccount if KEDA takes an AWS role from it.
func (s *dependencies) placeServiceAccount(podIdentity, pod *yaml.Node) {
	provider := scalar(podIdentity, "provider")
	if provider != "aws-eks" && (provider != "aws" || scalar(podIdentity, "identityOwner") != "workload") {
		return
	}
	name := cmp.Or(scalar(pod, "serviceAccountName"), scalar(pod, "serviceAccount"), "default")
	if own := s.find("", kindServiceAccount, name); own != nil && pod != nil {
		s.bring(own)
	} else if len(validation.IsDNS1123Subdomain(name)) == 0 {
		role := map[string]string{"eks.amazonaws.com/role-arn": "arn:aws:iam::000000000000:role/stand-in"}
		s.supply(standIn(typeMeta{"v1", kindServiceAccount}, objectMeta{Name: name, Annotations: role}, nil), "ServiceAccount %q, with an AWS role", name)
	}
}
