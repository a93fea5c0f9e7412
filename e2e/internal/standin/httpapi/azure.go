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
