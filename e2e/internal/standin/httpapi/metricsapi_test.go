package httpapi_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

func located(format, location string) standin.ResolvedTrigger {
	return trigger("metrics-api", "url", "http://shop/stats", "format", format, "valueLocation", location)
}

func TestMetricsAPIDocuments(t *testing.T) {
	for _, test := range []struct {
		format    string
		locations []string
		want      string
	}{
		{"", []string{"a.b", "a.c", "a.b", `d\.e.0`}, `{"a":{"b":2,"c":2},"d.e":{"0":2}}`},
		{"json", []string{"#"}, `[{},{}]`},
		{"json", []string{`q.#(id=="a.b").n`, `q.#(id=="a.b").m`, `q.#(id=="c").jobs.#`}, `{"q":[{"id":"a.b","m":2,"n":2},{"id":"c","jobs":[{},{}]}]}`},
		{"yaml", []string{"a.b", "c"}, "a:\n    b: 2\nc: 2\n"},
		{"xml", []string{"a.b", "a.c"}, "<a><b>2</b><c>2</c></a>"},
		{"prometheus", []string{"up", `jobs{b='"',a="x"}`}, `jobs{a="x",b="\""} 2` + "\nup 2\n"},
	} {
		host := start(t)
		host.SetLoad(2)
		for _, location := range test.locations {
			expect(t, host, located(test.format, location))
		}
		_, body := get(t, host, "/stats")
		assert.Equal(t, test.want, body)
	}
}

func TestMetricsAPILocationsThatCannotBeBuilt(t *testing.T) {
	for format, locations := range map[string][]string{
		"json":       {"", ".a", "a.", "a..b", "$.a", "a[0]", "a.*", "a.#.b", "a|@sum", "a.#(n>1).n", `a.#(n=="x").n`, `a.#(n=="x")`},
		"yaml":       {"", "a..b", "a[0]"},
		"xml":        {"a.0", "a b"},
		"prometheus": {"", "sum(a)", `a{b=~"c"}`, `a{b!="c"}`, `{b="c"}`, "a.b"},
		"toml":       {"a"},
	} {
		for _, location := range locations {
			assertAddress(t, "", located(format, location))
		}
	}
	aggregated := located("json", "a")
	aggregated.Parameters["aggregateFromKubeServiceEndpoints"] = "true"
	assertAddress(t, "", aggregated)
}

func TestMetricsAPIKeepsTheFirstOfTwoThatClash(t *testing.T) {
	host := start(t)
	expect(t, host, located("json", "a.b"))
	for _, clashing := range []standin.ResolvedTrigger{located("json", "a"), located("json", "a.b.c"), located("json", "a.#"), located("yaml", "c")} {
		assert.Error(t, host.Expect(clashing))
	}
	_, body := get(t, host, "/stats")
	assert.JSONEq(t, `{"a":{"b":42}}`, body)
}

func TestMetricsAPITellsURLsApart(t *testing.T) {
	host := start(t)
	mail := expect(t, host, trigger("metrics-api", "url", "http://shop?queue=mail", "valueLocation", "a", "keyParamName", "code"))
	post := expect(t, host, trigger("metrics-api", "url", "http://shop?queue=post", "valueLocation", "a.b"))
	_, body := get(t, host, "/?code=word&queue=mail")
	assert.JSONEq(t, `{"a":42}`, body)
	assert.Equal(t, []string{"GET / code queue"}, host.Requests(mail))
	assert.Empty(t, host.Requests(post))
	status, _ := get(t, host, "/?queue=other")
	assert.Equal(t, http.StatusNotImplemented, status)
}
