// Package identity stands in for the cloud identities of KEDA's pod: AWS roles, Azure workload
// identity and Google's. Each comes through a token file and the variables that the cloud's SDK
// documents, and is exchanged at a stand-in for the token service. None needs a metadata service.
package identity

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// These name nothing that exists in any cloud.
const (
	madeUpRegion  = "us-east-1"
	madeUpID      = "00000000-0000-0000-0000-000000000000"
	madeUpProject = "made-up"

	azureAuthority = "login.microsoftonline.com"
	googleTokens   = "oauth2.googleapis.com"

	tokenFile  = "identity-token"
	googleFile = "google-credentials.json"
)

// Files returns, by name, what must be in the directory that Environment is given.
func Files() map[string]string {
	return map[string]string{
		tokenFile:  madeUpToken,
		googleFile: `{"type": "authorized_user", "client_id": "made-up", "client_secret": "made-up", "refresh_token": "made-up"}`,
	}
}

// Environment returns the variables that each cloud gives to a pod with an identity.
func Environment(dir string) []string {
	token := filepath.Join(dir, tokenFile)
	return []string{
		"AWS_ROLE_ARN=arn:aws:iam::000000000000:role/keda-operator", "AWS_WEB_IDENTITY_TOKEN_FILE=" + token,
		"AWS_REGION=" + madeUpRegion, "AWS_STS_REGIONAL_ENDPOINTS=regional",
		"AZURE_CLIENT_ID=" + madeUpID, "AZURE_TENANT_ID=" + madeUpID, "AZURE_FEDERATED_TOKEN_FILE=" + token,
		"AZURE_AUTHORITY_HOST=https://" + azureAuthority + "/",
		"GOOGLE_APPLICATION_CREDENTIALS=" + filepath.Join(dir, googleFile), "CLOUDSDK_CORE_PROJECT=" + madeUpProject,
	}
}

// WithoutMetadata holds the variables that keep each cloud's SDK from its metadata address. Those
// that have no switch for that are sent to a name that cannot exist.
func WithoutMetadata() []string {
	return []string{"AWS_EC2_METADATA_DISABLED=true", "GCE_METADATA_HOST=no-metadata.invalid", "MSI_ENDPOINT=http://no-metadata.invalid"}
}

// HasAWSRole reports whether a trigger takes a role: the operator's, the workload's, or one that it names.
func HasAWSRole(parameters map[string]string) bool {
	return strings.HasPrefix(parameters[standin.PodIdentity], "aws") || parameters["awsRoleArn"] != "" || parameters["identityOwner"] == "operator"
}

// HasAWSCredentials reports whether a trigger has a role or static keys.
func HasAWSCredentials(parameters map[string]string) bool {
	hasKeys := cmp.Or(parameters["awsAccessKeyID"], parameters["awsAccessKeyId"]) != "" && parameters["awsSecretAccessKey"] != ""
	return hasKeys || HasAWSRole(parameters)
}

// HasAzure reports whether a trigger has Azure's workload identity.
func HasAzure(parameters map[string]string) bool {
	return parameters[standin.PodIdentity] == "azure-workload"
}

// HasGoogle reports whether a trigger has Google's identity.
func HasGoogle(parameters map[string]string) bool { return parameters[standin.PodIdentity] == "gcp" }

// AWSEndpoint returns the host of one of AWS's services in a region.
func AWSEndpoint(service, region string) string {
	if strings.HasPrefix(region, "cn-") {
		return service + "." + region + ".amazonaws.com.cn"
	}
	return service + "." + region + ".amazonaws.com"
}

func mayUseAzure(trigger standin.ResolvedTrigger) bool {
	return strings.HasPrefix(trigger.Type, "azure") || trigger.Type == "prometheus" || trigger.Parameters["workloadIdentityResource"] != ""
}

// NeedsMetadata reports whether a trigger has Azure's older pod identity, which only a metadata service can give.
func NeedsMetadata(trigger standin.ResolvedTrigger) bool {
	return mayUseAzure(trigger) && (trigger.Parameters[standin.PodIdentity] == "azure" || trigger.Parameters["useAAdPodIdentity"] == "true")
}

// AddTo completes a trigger's plan with the token services that it needs.
func AddTo(plan *standin.Plan, trigger standin.ResolvedTrigger) {
	parameters := trigger.Parameters
	cloud, _, _ := strings.Cut(trigger.Type, "-")
	add := func(host, identity string) {
		plan.TokenServices = append(plan.TokenServices, host+":443")
		if identity != "" {
			plan.Supplied = append(plan.Supplied, identity+", whose permissions were not checked")
		}
	}
	switch {
	case mayUseAzure(trigger) && HasAzure(parameters):
		add(azureAuthority, "an Azure workload identity")
	case (cloud == "gcp" || cloud == "prometheus") && HasGoogle(parameters):
		add(googleTokens, "a Google identity")
	case (cloud == "aws" || parameters["awsRegion"] != "" || cloud == "prometheus") && HasAWSRole(parameters):
		add(AWSEndpoint("sts", cmp.Or(parameters["awsRegion"], madeUpRegion)), "an AWS role")
	case GoogleKey(parameters) != "":
		add(tokenHostOf(GoogleKey(parameters)), "")
	}
}

// GoogleKey returns the JSON of a trigger's own key of a service account, if it has one.
func GoogleKey(parameters map[string]string) string {
	return cmp.Or(parameters["GoogleApplicationCredentials"], parameters["credentials"])
}

func tokenHostOf(googleKey string) string {
	var key struct {
		TokenURI string `json:"token_uri"`
	}
	_ = json.Unmarshal([]byte(googleKey), &key) // A broken key is for KEDA to report.
	if parsed, err := url.Parse(key.TokenURI); err == nil && parsed.Hostname() != "" {
		return parsed.Hostname()
	}
	return googleTokens
}
