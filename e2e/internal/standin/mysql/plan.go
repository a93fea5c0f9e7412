// Package mysql stands in for a MySQL server on which every query gives one row with the load.
// It writes its few packets itself, because the server libraries bring a whole SQL parser.
package mysql

import (
	"net"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

const defaultPort = "3306"

// dsnAddress matches [user[:password]@]tcp(address)/database. As in the driver, the last slash and
// the last @ before it count, so a password may hold both. The driver's own parser panics on some options.
var dsnAddress = regexp.MustCompile(`(?s)^(?:.*@)?(?:tcp[46]?)?\(([^@/]*)\)/[^/]*$`)

// Protocol implements standin.Protocol.
type Protocol struct{}

// Plan implements standin.Protocol.
func (Protocol) Plan(trigger standin.ResolvedTrigger) (standin.Plan, bool) {
	if trigger.Type != "mysql" {
		return standin.Plan{}, false
	}
	address, canDial := standin.Address(hostAndPort(trigger.Parameters))
	if !canDial {
		return standin.Plan{}, false
	}
	return standin.Plan{Addresses: []string{address}, Subject: standin.OneLine(trigger.Parameters["query"])}, true
}

// hostAndPort gives no host for a connection string that names no TCP address.
func hostAndPort(parameters map[string]string) (string, string) {
	dsn := strings.TrimSpace(parameters["connectionString"])
	if dsn == "" {
		return strings.TrimSpace(parameters["host"]), strings.TrimSpace(parameters["port"])
	}
	match := dsnAddress.FindStringSubmatch(dsn)
	if match == nil {
		return "", ""
	}
	host, port, err := net.SplitHostPort(match[1])
	if err != nil {
		return match[1], defaultPort
	}
	return host, port
}
