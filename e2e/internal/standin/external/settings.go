package external

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// settings is what a trigger tells its scaler. KEDA sends it with every call, so it tells triggers apart.
type settings map[string]string

// connectionKeys say how to reach the scaler, and not what to ask it.
var connectionKeys = []string{"scalerAddress", "caCert", "tlsClientCert", "tlsClientKey"}

// settingsOf takes a trigger's parameters, or a call's metadata, where xFromEnv has the value of x.
func settingsOf(parameters map[string]string) settings {
	found := settings{}
	for key, value := range parameters {
		name := strings.TrimSuffix(key, "FromEnv")
		_, given := parameters[name]
		shadowed := given && name != key
		if value != "" && !shadowed && !slices.Contains(connectionKeys, name) {
			found[name] = value
		}
	}
	return found
}

// subject is a digest, because only the scaler knows which of the values are credentials.
func (s settings) subject() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", map[string]string(s)))
	return fmt.Sprintf("settings %x", digest[:6])
}

func (s settings) contains(other settings) bool {
	for key, value := range other {
		if s[key] != value {
			return false
		}
	}
	return true
}

func (s settings) names() []string { return slices.Sorted(maps.Keys(s)) }
