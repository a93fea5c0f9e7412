//go:build browser

package report_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/matrix"
)

func TestPageOfThePublishedRun(t *testing.T) {
	browser, results := startBrowser(t), published(t)

	t.Run("the search passes the command's cases", func(t *testing.T) {
		p := openReport(t, browser, results)
		for _, c := range searchCases(t) {
			matches, byWords := p.search(c.text())
			assert.ElementsMatch(t, c.Matches, matches, c.Text)
			assert.Subset(t, byWords, c.ByWords, c.Text)
			assert.Contains(t, p.text(), c.Says, c.Text)
		}
	})

	t.Run("the search finds every recorded message", func(t *testing.T) {
		p := openReport(t, browser, results)
		for message, names := range recordedMessages(results) {
			matches, _ := p.search(inAnotherCluster(message))
			assert.Subset(t, matches, names, message)
		}
	})

	t.Run("an upgrade reads as it does in the command", func(t *testing.T) {
		p, random := openReport(t, browser, results), rand.New(rand.NewPCG(12, 1))
		for compared := 0; compared < 25; {
			a, b := results.Cells[random.IntN(len(results.Cells))], results.Cells[random.IntN(len(results.Cells))]
			if a.Kubernetes.Compare(b.Kubernetes) > 0 || a.KEDA.Compare(b.KEDA) >= 0 {
				continue
			}
			compared++
			assertUpgradeView(p, results, string(a.Kubernetes.Minor()+"/"+a.KEDA), string(b.Kubernetes.Minor()+"/"+b.KEDA))
		}
		assertUpgradeView(p, results, "1.32/2.19", "1.32/2.21")
		assert.Len(t, p.names("#breaks"), 5)
		p.photograph("published-upgrade")
		assertUpgradeView(p, results, "1.24/2.10", "1.30/2.17")
		p.MustElement("#to-keda").MustSelect("2.8.2")
		assert.Contains(t, p.text(), "Only upgrades are planned")
		assert.Equal(t, "to-keda", p.focused())
		p.visit("from=1.24/2.10&to=1.30/2.17.1")
		assert.Contains(t, p.text(), "These results do not include 1.30/2.17.1")
	})

	t.Run("a pair opens with a short list, crashes and loops first", func(t *testing.T) {
		p := openReport(t, browser, results)
		p.visit("k8s=1.26&keda=2.12")
		assert.Less(t, p.MustEval(`() => document.documentElement.scrollHeight`).Int(), 2500)
		assert.Regexp(t, `^(▲ crash,)*(▲ loop,)+(▲ (wrong|error|no-hpa|rejected|created),?)+$`, p.eval(`[...document.querySelectorAll("#faults > details > summary .badge")].map((badge) => badge.textContent)`))
		assert.Equal(t, "true", p.eval(`[...document.querySelectorAll("#faults > details")].every((item) =>
			["cause", "workaround"].every((label) => [...item.querySelectorAll("dt")].filter((dt) => dt.textContent === label).length === 1))`))
		p.photograph("published-pair")
		issues := p.eval(`document.querySelectorAll("#faults > details, #traps > details").length`)
		p.MustElement("nav a").MustClick()
		p.waitForHeading("Every pair")
		assert.Regexp(t, "▲"+issues+`(\D|$)`, p.eval(`document.querySelector('.grid a[href$="k8s=1.26&keda=2.12.1"]').textContent`))
		assert.Less(t, p.MustEval(`() => document.querySelector(".legend").getBoundingClientRect().bottom`).Num(), 800.0)
	})

	t.Run("a reader gets the issues of their own triggers and features", func(t *testing.T) {
		p := openReport(t, browser, results)
		p.visit("choose=keda&k8s=1.30")
		ownIssues := func() string {
			return p.eval(`[...document.querySelector('#releases > li:has(a[href$="2.20.2"])').querySelectorAll(":scope > div > details > summary:has(.badge)")].map((line) => line.textContent).join("|")`)
		}
		assert.Empty(t, ownIssues())
		p.MustElement("#uses-kafka").MustClick()
		assert.NotRegexp(t, "(?i)fallback|cpu", ownIssues())
		p.MustElement("#uses-fallback").MustClick()
		assert.Regexp(t, "(?i)fallback", ownIssues())
		assert.Less(t, strings.Count(ownIssues(), "|"), 8)
		assert.Contains(t, p.eval("location.hash"), "uses=kafka%2Cfallback")
		p.photograph("published-choice")
		assert.Contains(t, p.text(), "Not run: 2.18.3, 2.21.2.")
	})

	t.Run("a crash that came by chance shows for its release alone, and rules out no issue", func(t *testing.T) {
		p := openReport(t, browser, results)
		release := func(version string) string {
			return p.eval(`document.querySelector('#releases > li:has(> div > a[href$="` + version + `"])').textContent`)
		}
		p.visit("choose=keda&k8s=1.24&uses=fallback")
		assert.Regexp(t, `can crash by chance.*index out of range.*without an answer on this pair`, release("2.17.0"))
		assert.NotRegexp(t, `by chance|without an answer`, release("2.17.3"))
		p.photograph("published-crash-choice")
		p.visit("k8s=1.33&keda=2.17.0")
		assert.Equal(t, "1", p.eval(`document.querySelectorAll(".by-chance").length`))
		p.MustElement(".by-chance summary").MustClick()
		p.photograph("published-crash-pair")
	})
}

func assertUpgradeView(p *tab, results *matrix.Results, from, to string) {
	t, plan, upgrade := p.t, planOf(p.t, results, from, to), from+" to "+to
	p.MustEval(`(view) => new Promise((done) => { addEventListener("hashchange", () => done(), { once: true }); location.hash = view; })`,
		url.Values{"from": {from}, "to": {to}}.Encode())
	for _, group := range []string{"breaks", "scales-differently", "fixed", "stays", "not-compared"} {
		assert.ElementsMatch(t, plan.groups()[group], p.names("#"+group), upgrade)
	}
	table, _ := renderUpgrade(t, "table", results, from, to)
	for _, part := range []string{"#summary", "#route", "#fields", ".command pre"} {
		shown := strings.Fields(p.eval(fmt.Sprintf("document.querySelector(%q).innerText", part)))
		assert.Contains(t, strings.Join(strings.Fields(table), " "), strings.Join(shown, " "), upgrade)
	}
	assert.Equal(t, fmt.Sprint(len(plan.Fields)), p.eval(`document.querySelectorAll("#fields dt").length`), upgrade)
}

func TestPagesOfRealRuns(t *testing.T) {
	browser := startBrowser(t)
	read := func(command string) *matrix.Results {
		results, err := matrix.ReadResults("testdata/real-" + command + ".json.gz")
		require.NoError(t, err)
		return results
	}

	t.Run("in a check, a pair that cannot run buries no object", func(t *testing.T) {
		p := openReport(t, browser, read("check"))
		assert.Contains(t, p.eval("document.body.innerText"), "2 objects on 4 pairs: 1 ok, 1 unexpected")
		assert.Equal(t, []string{"shop/web", "shop/orders"}, p.names(".list"))
		assert.Contains(t, p.text(), "KEDA cannot run on 1.21")
		assert.NotContains(t, p.text(), "no matches for kind")
		p.photograph("real-check")
		p.visit("k8s=1.21&keda=2.20")
		assert.Equal(t, 1, strings.Count(p.text(), "no matches for kind"))
	})

	t.Run("a comparison goes from the oldest pair to the newest, with only the fields in use", func(t *testing.T) {
		p := openReport(t, browser, read("check"))
		p.MustElement("nav a").MustClick()
		p.waitForHeading("with KEDA 2.12.1 to Kubernetes 1.30 with KEDA 2.20.2")
		assert.Equal(t, []string{"shop/web"}, p.names("#breaks"))
		assert.NotContains(t, p.eval(`fields.textContent`), "ScaledJob")
		for _, query := range []string{"orders", "shop.yaml:12"} {
			p.search(query)
			assert.Equal(t, []string{"shop/orders"}, p.names("#objects"), query)
		}
	})

	t.Run("a rehearsal shows its own route, and the step in the middle that breaks an object", func(t *testing.T) {
		results := read("upgrade")
		p := openReport(t, browser, results)
		steps := results.Rehearsal.Steps
		require.Greater(t, len(steps), 3)
		assert.Equal(t, fmt.Sprint(len(steps)), p.eval(`document.querySelectorAll("#route dt").length`))
		broken := results.Rehearsal.Sections[0].Entries[0]
		require.Less(t, *broken.Step, len(steps)-1)
		assert.Regexp(t, `(?s)Problems that the upgrade brings.*shop/alerts.*at step \d \(1\.\d+/2\.16\.1\).*ignoreNullValues.*fix`, p.text())
		assert.Contains(t, p.text(), "trigger 1 (graphite)")
	})

	t.Run("a check against a base opens with what changes, and draws both forms", func(t *testing.T) {
		p := openReport(t, browser, read("base"))
		assert.ElementsMatch(t, []string{"shop/orders", "shop/web"}, p.names("#changes"))
		assert.Regexp(t, `the way up to 40 takes \d+ min`, p.text())
		p.visit("scenario=shop/orders")
		assert.Equal(t, "2,4", p.eval(`[...document.querySelectorAll(".chart > svg")].map((chart) => chart.querySelectorAll(".line").length)`))
	})

	for _, command := range []string{"check", "upgrade", "base"} {
		t.Run("the page of a real "+command+" is readable, wide and narrow, light and dark", func(t *testing.T) {
			p := openReport(t, browser, read(command))
			for scheme, width := range map[string]int{"light": 1280, "dark": 360} {
				require.NoError(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(p))
				p.MustSetViewport(width, 1500, 1, width < 500)
				assert.LessOrEqual(t, p.MustEval(`() => document.documentElement.scrollWidth`).Int(), width)
				assert.GreaterOrEqual(t, p.MustEval(worstContrast).Num(), 4.5, scheme)
				p.photograph("real-" + command + "-" + scheme)
			}
		})
	}
}
