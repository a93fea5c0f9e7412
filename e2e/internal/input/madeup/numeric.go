package madeup

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/keda-compat/keda-compat/e2e/internal/input/document"
	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/e2e/internal/standin/network"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/scenarios"
)

// dottedNumber takes in a whole host, so that an address is not found inside a longer one.
var dottedNumber = regexp.MustCompile(`\d+(\.[\w-]+){3,}`)

// nameAddresses puts a host name in place of each IPv4 address that keeps a trigger from its
// stand-in, and says where. Only a name can be led to loopback.
func nameAddresses(scenario *scenarios.Scenario, triggers []standin.ResolvedTrigger) (supplied []string) {
	names := map[string]string{}
	for i, trigger := range triggers {
		numbers := network.NumericHosts(trigger)
		for _, number := range numbers {
			names[number] = "ip-" + strings.ReplaceAll(number, ".", "-") + domain
		}
		if numbers != nil {
			supplied = append(supplied, fmt.Sprintf("the host of trigger %d, as a name in place of its number", i+1))
		}
	}
	if supplied == nil {
		return nil
	}
	rename := func(text []byte) []byte {
		return dottedNumber.ReplaceAllFunc(text, func(host []byte) []byte {
			if name, found := names[string(host)]; found {
				return []byte(name)
			}
			return host
		})
	}
	for i, step := range scenario.Steps {
		object := &scenarios.Object{Reference: step.Apply.Reference, JSON: rename(step.Apply.JSON)}
		if object.Kind == document.Secret {
			object = withDecodedData(object, rename)
		}
		scenario.Steps[i].Apply = object
	}
	return supplied
}

func withDecodedData(secret *scenarios.Object, change func([]byte) []byte) *scenarios.Object {
	content := document.Unpack(secret)
	for _, path := range content.Children(keda.Path{"data"}) {
		if plain, err := base64.StdEncoding.DecodeString(content.Text(path)); err == nil && len(plain) > 0 {
			content.Set(path, keda.ValueOf(base64.StdEncoding.EncodeToString(change(plain))))
		}
	}
	return document.Pack(secret.Reference, content)
}
