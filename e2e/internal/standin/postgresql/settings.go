package postgresql

import (
	"cmp"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

const defaultPort = "5432"

var (
	// urlParts matches the hosts and the options. net/url refuses some lists of hosts that clients accept.
	urlParts = regexp.MustCompile(`^postgres(?:ql)?://(?:[^/?]*@)?([^/?]*)[^?]*\??(.*)`)
	// keywordPair matches name=value, where the value may be quoted and a backslash escapes.
	keywordPair = regexp.MustCompile(`(?s)([^\s=]+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s\\])*))`)
)

// settings are those of a connection, by libpq's keywords. They are not left to pgconn.ParseConfig,
// which would read this machine's environment, and any file that a manifest names.
type settings map[string]string

func settingsOf(parameters map[string]string) settings {
	connection := strings.TrimSpace(parameters["connection"])
	if connection == "" {
		return settings{"host": parameters["host"], "port": parameters["port"]}
	}
	parts := urlParts.FindStringSubmatch(connection)
	if parts != nil {
		return urlSettings(parts[1], parts[2])
	}
	found := settings{}
	for _, pair := range keywordPair.FindAllStringSubmatch(connection, -1) {
		found[pair[1]] = cmp.Or(pair[2], pair[3])
	}
	return found
}

func urlSettings(authority, query string) settings {
	var hosts, ports []string
	for address := range strings.SplitSeq(authority, ",") {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			host = strings.Trim(address, "[]")
		}
		hosts = append(hosts, host)
		ports = append(ports, port)
	}
	found := settings{"host": strings.Join(hosts, ","), "port": strings.Join(ports, ",")}
	// Clients skip a malformed option too.
	options, _ := url.ParseQuery(query)
	for name := range options {
		found[name] = options.Get(name)
	}
	return found
}

// addresses pairs the hosts with their ports. A single port is that of all hosts.
func (s settings) addresses() []string {
	ports := strings.Split(s["port"], ",")
	var found []string
	for index, host := range strings.Split(s["host"], ",") {
		port := ports[0]
		if index < len(ports) {
			port = ports[index]
		}
		address, canDial := standin.Address(strings.TrimSpace(host), cmp.Or(strings.TrimSpace(port), defaultPort))
		// A path means a Unix socket. A URL has the path percent-encoded.
		isSocket := strings.ContainsAny(host, "/%")
		if canDial && !isSocket && !slices.Contains(found, address) {
			found = append(found, address)
		}
	}
	return found
}
