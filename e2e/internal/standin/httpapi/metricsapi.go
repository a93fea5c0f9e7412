package httpapi

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// metricsAPI serves, at each trigger's URL, a document in which its valueLocation holds the load.
type metricsAPI struct {
	pages []*page
}

// page is the document at one URL.
type page struct {
	target    string
	format    string
	locations []string
	// keyParameters names the query parameters in which KEDA may add an API key.
	keyParameters []string
}

// formats builds documents. Each returns false if the locations cannot all hold the load in one.
var formats = map[string]func(locations []string, loadOf loads) (reply, bool){
	"json":       jsonDocument,
	"yaml":       yamlDocument,
	"xml":        xmlDocument,
	"prometheus": exposition,
}

// pageOf returns the page that one trigger needs.
func pageOf(parameters map[string]string) (*page, bool) {
	address, err := url.Parse(parameters["url"])
	if err != nil {
		return nil, false
	}
	keyParameter := cmp.Or(parameters["keyParamName"], "api_key")
	wanted := &page{
		target:        targetOf(address, keyParameter),
		format:        cmp.Or(parameters["format"], "json"),
		locations:     []string{parameters["valueLocation"]},
		keyParameters: []string{keyParameter},
	}
	return wanted, canBuild(wanted.format, wanted.locations)
}

// targetOf is a URL's path and query, in one spelling and without the API key.
func targetOf(address *url.URL, keyParameter string) string {
	query := address.Query()
	query.Del(keyParameter)
	target := url.URL{Path: address.Path, RawQuery: query.Encode()}
	return target.RequestURI()
}

func canBuild(format string, locations []string) bool {
	build, known := formats[format]
	if !known {
		return false
	}
	_, ok := build(locations, func(string) int { return 1 })
	return ok
}

func (*metricsAPI) triggerType() string { return "metrics-api" }

func (*metricsAPI) plan(parameters map[string]string) (standin.Plan, bool) {
	// With this, KEDA asks the pods behind a Service, and not the URL.
	aggregates, _ := strconv.ParseBool(parameters["aggregateFromKubeServiceEndpoints"])
	wanted, ok := pageOf(parameters)
	if aggregates || !ok {
		return standin.Plan{}, false
	}
	plan, ok := planAt(parameters["url"], wanted.target)
	plan.Measure = parameters["valueLocation"]
	return plan, ok
}

func (m *metricsAPI) expect(parameters map[string]string) error {
	wanted, _ := pageOf(parameters)
	index := slices.IndexFunc(m.pages, func(known *page) bool { return known.target == wanted.target })
	if index < 0 {
		m.pages = append(m.pages, wanted)
		return nil
	}
	return m.pages[index].merge(wanted)
}

func (p *page) merge(other *page) error {
	if p.format != other.format {
		return fmt.Errorf("another trigger reads the same URL as %s, not %s", p.format, other.format)
	}
	locations := lo.Union(p.locations, other.locations)
	// The document must not depend on the order in which the triggers came.
	slices.Sort(locations)
	if !canBuild(p.format, locations) {
		return fmt.Errorf("valueLocation %q does not fit in one document with those of other triggers on the same URL", other.locations[0])
	}
	p.locations = locations
	p.keyParameters = lo.Union(p.keyParameters, other.keyParameters)
	return nil
}

func (p *page) isAt(address *url.URL) bool {
	return slices.ContainsFunc(p.keyParameters, func(name string) bool { return targetOf(address, name) == p.target })
}

func (m *metricsAPI) answer(request *http.Request, loadOf loads) (reply, bool) {
	index := slices.IndexFunc(m.pages, func(known *page) bool { return known.isAt(request.URL) })
	if request.Method != http.MethodGet || index < 0 {
		return reply{}, false
	}
	// The API is the user's own, so any parameter may be a credential.
	names := request.URL.Query()
	for name := range names {
		names[name] = nil
	}
	found := m.pages[index]
	document, ok := formats[found.format](found.locations, func(location string) int {
		return loadOf(standin.QuantityOf(found.target, location))
	})
	return document.reading(describe(request, names), found.target), ok
}
