package httpapi

import (
	"regexp"

	"github.com/keda-compat/keda-compat/e2e/internal/standin/identity"
)

// awsRegion leaves out the isolated regions, which have domains of their own.
var awsRegion = regexp.MustCompile(`^[a-z]{2}(-gov)?-[a-z]+-\d+$`)

// awsEndpoint returns the URL at which the SDK looks for a service, or "" if that is not known.
func awsEndpoint(service string, parameters map[string]string) string {
	region := parameters["awsRegion"]
	switch {
	case parameters["awsEndpoint"] != "":
		return parameters["awsEndpoint"]
	case !awsRegion.MatchString(region):
		return ""
	}
	return "https://" + identity.AWSEndpoint(service, region)
}
