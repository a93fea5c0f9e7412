package httpapi

import (
	"cmp"
	"regexp"
	"strings"
)

// awsRegion leaves out the isolated regions, which have domains of their own.
var awsRegion = regexp.MustCompile(`^[a-z]{2}(-gov)?-[a-z]+-\d+$`)

// usesStaticAWSKeys is false where the SDK would ask STS or a metadata service for credentials.
func usesStaticAWSKeys(parameters map[string]string) bool {
	hasKeys := cmp.Or(parameters["awsAccessKeyID"], parameters["awsAccessKeyId"]) != "" && parameters["awsSecretAccessKey"] != ""
	return hasKeys && parameters["awsRoleArn"] == "" && cmp.Or(parameters["identityOwner"], "pod") == "pod"
}

// awsEndpoint returns the URL at which the SDK looks for a service, or "" if that is not known.
func awsEndpoint(service string, parameters map[string]string) string {
	region := parameters["awsRegion"]
	switch {
	case parameters["awsEndpoint"] != "":
		return parameters["awsEndpoint"]
	case !awsRegion.MatchString(region):
		return ""
	case strings.HasPrefix(region, "cn-"):
		return "https://" + service + "." + region + ".amazonaws.com.cn"
	}
	return "https://" + service + "." + region + ".amazonaws.com"
}
