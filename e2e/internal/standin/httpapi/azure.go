package httpapi

import "strings"

// azureSettings splits a connection string, with its keys in lower case. It is more lenient than
// the SDKs, which refuse a bad one before they connect.
func azureSettings(connection string) map[string]string {
	settings := map[string]string{}
	for setting := range strings.SplitSeq(connection, ";") {
		key, value, _ := strings.Cut(setting, "=")
		settings[strings.ToLower(key)] = value
	}
	return settings
}

// azureDomains are those of a cloud's Service Bus and of its Queue Storage.
type azureDomains struct{ serviceBus, queues string }

// azureDomainsOf is for a trigger with an identity, which has no connection string to name its host.
func azureDomainsOf(parameters map[string]string) azureDomains {
	switch strings.ToLower(parameters["cloud"]) {
	case "private":
		return azureDomains{parameters["endpointSuffix"], parameters["endpointSuffix"]}
	case "azurechinacloud":
		return azureDomains{"servicebus.chinacloudapi.cn", "queue.core.chinacloudapi.cn"}
	case "azureusgovernmentcloud":
		return azureDomains{"servicebus.usgovcloudapi.net", "queue.core.usgovcloudapi.net"}
	}
	return azureDomains{"servicebus.windows.net", "queue.core.windows.net"}
}
