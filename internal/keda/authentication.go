package keda

import "encoding/json"

// Authentication is a TriggerAuthentication or a ClusterTriggerAuthentication.
type Authentication struct {
	Kind     string
	Metadata Metadata
	Spec     struct {
		SecretTargetRef    []KeyRef
		ConfigMapTargetRef []KeyRef
		Env                []EnvRef
		PodIdentity        struct{ Provider, IdentityOwner string }
		FilePath           string

		HashiCorpVault, AzureKeyVault, GCPSecretManager, AWSSecretManager struct{ Secrets []KeyRef }
		BoundServiceAccountToken                                          []KeyRef
	}
}

// Fetched returns the parameters that KEDA asks a vault or the API server for, by the name of their field.
func (a Authentication) Fetched() map[string][]KeyRef {
	return map[string][]KeyRef{
		"hashiCorpVault":           a.Spec.HashiCorpVault.Secrets,
		"azureKeyVault":            a.Spec.AzureKeyVault.Secrets,
		"gcpSecretManager":         a.Spec.GCPSecretManager.Secrets,
		"awsSecretManager":         a.Spec.AWSSecretManager.Secrets,
		"boundServiceAccountToken": a.Spec.BoundServiceAccountToken,
	}
}

// KeyRef gives a trigger's parameter the value of a key in a Secret or a ConfigMap.
type KeyRef struct{ Parameter, Name, Key string }

// EnvRef gives a trigger's parameter the value of a variable in one of the target's containers.
type EnvRef struct{ Parameter, Name, ContainerName string }

// ReadAuthentication reads an object's JSON, as leniently as ReadScalable does.
func ReadAuthentication(object []byte) Authentication {
	var authentication Authentication
	_ = json.Unmarshal(object, &authentication)
	return authentication
}
