//go:build browser

package report_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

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
		assert.Len(t, p.names("#breaks"), 4)
		p.photograph("published-upgrade")
		assertUpgradeView(p, results, "1.24/2.10", "1.30/2.17")
		p.MustElement("#to-keda").MustSelect("2.8.2")
		assert.Contains(t, p.text(), "Only upgrades are planned")
		assert.Equal(t, "to-keda", p.focused())
		p.visit("from=1.24/2.10&to=1.30/2.17.1")
		assert.Contains(t, p.text(), "These results do not include 1.30/2.17.1")
	})

	t.Run("a pair's issues have a cause and a workaround, and can be filtered", func(t *testing.T) {
		p := openReport(t, browser, results)
		p.visit("k8s=1.26&keda=2.12")
		assert.Equal(t, "true", p.eval(`[...document.querySelectorAll(".list > li:has(.known-issue)")].every((item) =>
			["cause", "workaround"].every((label) => [...item.querySelectorAll("dt")].filter((dt) => dt.textContent === label).length === 1))`))
		all := p.names(".list")
		p.MustElement("#trigger").MustSelect("Another type")
		assert.Subset(t, all, append(p.names(".list"), "cpu-twice"))
		assert.NotContains(t, p.names(".list"), "cpu-twice")
		assert.Contains(t, p.names(".list"), "unpause", "it concerns every trigger")
		p.MustElement("#class").MustSelect("Traps")
		assert.NotContains(t, p.names(".list"), "unpause")
		issues := p.eval(`document.querySelectorAll(".list > li:has(.known-issue)").length`)
		p.MustElement("nav a").MustClick()
		p.waitForHeading("Every pair")
		assert.Contains(t, p.eval(`document.querySelector('.grid a[href$="k8s=1.26&keda=2.12.1"]').textContent`), "▲"+issues+"/")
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

	t.Run("an upgrade's results show what broke", func(t *testing.T) {
		p := openReport(t, browser, read("upgrade"))
		assertUpgradeView(p, read("upgrade"), "1.30/2.12", "1.30/2.20")
		assert.Equal(t, []string{"shop/web"}, p.names("#breaks"))
		assert.Contains(t, p.text(), "Replace metadata.type with metricType")
		p.photograph("real-upgrade")
	})
}
