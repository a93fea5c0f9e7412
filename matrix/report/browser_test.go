//go:build browser

package report_test

import (
	"cmp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/text/plaintext"
	"github.com/keda-compat/keda-compat/matrix"
)

const patience = 2 * time.Minute

func startBrowser(t *testing.T) *rod.Browser {
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	require.NoError(t, err, "install Chromium, or set CHROMIUM to its path")
	chromium := launcher.New().Bin(program).UserDataDir(t.TempDir()).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").Set("disable-sync").
		Set("disable-background-networking").Set("disable-component-update").Set("host-resolver-rules", "MAP * ~NOTFOUND")
	address, err := chromium.Launch()
	require.NoError(t, err)
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	if err := browser.Connect(); err != nil {
		chromium.Kill()
		require.NoError(t, err)
	}
	t.Cleanup(func() {
		// A Chromium that is killed leaves its temporary files behind.
		if browser.Close() != nil {
			chromium.Kill()
		}
		chromium.Cleanup()
	})
	return browser
}

// tab is a report opened from a file, with no network. Any script error or request fails the test.
type tab struct {
	*rod.Page
	t    *testing.T
	file string
}

func openReport(t *testing.T, browser *rod.Browser, results *matrix.Results) *tab {
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(path, []byte(render(t, "html", results)), 0o644))
	page, err := browser.Page(proto.TargetCreateTarget{})
	require.NoError(t, err)
	p := &tab{page.Timeout(patience).WithPanic(func(problem any) { t.Fatal(problem) }), t, "file://" + path}

	watched, stopWatching := page.WithCancel()
	var watcher sync.WaitGroup
	watcher.Go(watched.EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			t.Error("script error:", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) { t.Error("browser log:", e.Entry.Text) },
		func(e *proto.NetworkRequestWillBeSent) { assert.Regexp(t, "^(file|data):", e.Request.URL) },
	))
	t.Cleanup(func() {
		stopWatching()
		watcher.Wait()
		assert.NoError(t, page.Close())
	})
	require.NoError(t, proto.NetworkEmulateNetworkConditions{Offline: true}.Call(p))
	p.MustSetViewport(1280, 800, 1, false)
	p.visit("")
	return p
}

// visit loads a view afresh, as a bookmark does.
func (p *tab) visit(view string) {
	p.MustNavigate("about:blank").MustNavigate(p.file + "#" + view).MustWaitLoad()
}

func (p *tab) eval(expression string) string {
	return p.MustEval("() => String(" + expression + ")").Str()
}

// text is what a reader sees once everything is unfolded.
func (p *tab) text() string {
	p.MustEval(`() => document.querySelectorAll("details.folded").forEach((folded) => { folded.open = true; })`)
	return p.eval(`document.querySelector("main").innerText`)
}

func (p *tab) waitForHeading(want string) {
	p.MustWait(`(want) => document.querySelector("h2").textContent.includes(want)`, want)
}

func (p *tab) press(keys ...input.Key) { require.NoError(p.t, p.Keyboard.Type(keys...)) }

func (p *tab) focused() string {
	return p.eval(`document.activeElement.getAttribute("href") ?? document.activeElement.id`)
}

// search returns the names of what matches, and of what only shares words.
func (p *tab) search(text string) (matches, byWords []string) {
	p.MustEval(`(text) => { q.value = text; q.dispatchEvent(new Event("input")); }`, text)
	return p.names("#matches"), p.names("#by-words")
}

func (p *tab) names(list string) (names []string) {
	found := p.MustEval(`(list) => [...document.querySelectorAll(list + ":is(ul) > li > :first-child, " + list + " > ul > li > :first-child")].map((label) => (label.querySelector("code") ?? label).textContent)`, list)
	require.NoError(p.t, found.Unmarshal(&names))
	return names
}

// photograph saves a screenshot if SCREENSHOTS names a directory.
func (p *tab) photograph(name string) {
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		p.MustScreenshot(filepath.Join(dir, name+".png"))
	}
}

func views() map[string]string {
	return map[string]string{
		"overview": "", "pair": "k8s=1.26&keda=2.12.1", "scenario": "scenario=cpu-before-memory",
		"cell": "k8s=1.26&keda=2.12.1&scenario=cpu-before-memory", "search": "q=" + url.QueryEscape(lowercaseError),
		"choose": "choose=keda&k8s=1.26&uses=cpu", "upgrade": "from=1.25/2.8&to=1.27/2.13", "no-match": "q=hours",
	}
}

// worstContrast is the lowest WCAG contrast ratio of any text against the colour behind it.
const worstContrast = `() => {
	const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((c) => c / 255)
		.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)).reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
	const behind = (node) => {
		const colour = getComputedStyle(node).backgroundColor;
		return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
	};
	return Math.min(...[...document.querySelectorAll("body *")].map((node) => {
		const pair = [luminance(getComputedStyle(node).color), luminance(behind(node))];
		return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
	}));
}`

func TestPage(t *testing.T) {
	browser := startBrowser(t)

	t.Run("the grid says first whether KEDA runs, and needs no colour", func(t *testing.T) {
		p := openReport(t, browser, wholeMatrix())
		for pair, want := range map[string]string{
			"1.30&keda=2.21.1": "runs*", "1.26&keda=2.12.1": "runs▲2", "1.21&keda=2.4.0": "runs*▲2", "1.21&keda=2.12.1": "✕", "1.30&keda=2.18.1": "·",
		} {
			assert.Equal(t, want, p.eval(`document.querySelector('.grid a[href="#k8s=`+pair+`"]').textContent`))
		}
		p.visit("scenario=lowercase")
		assert.Equal(t, "3", p.eval(`document.querySelectorAll('.documented a[href*="2.12.1"]').length`))
	})

	t.Run("keyboard", func(t *testing.T) {
		p := openReport(t, browser, wholeMatrix())
		p.press(input.Tab, input.Tab, input.Tab, input.Tab, input.Tab, input.Tab, input.Tab)
		require.Equal(t, "#k8s=1.20&keda=2.4.0", p.focused())
		p.press(input.ArrowUp, input.ArrowLeft, input.ArrowDown, input.End, input.Home, input.ArrowRight)
		require.Equal(t, "#k8s=1.21&keda=2.8.2", p.focused())
		p.press(input.Enter)
		p.waitForHeading("Kubernetes 1.21 with KEDA 2.8.2")
		p.press(input.Tab, input.Enter)
		require.Equal(t, "true", p.eval(`document.activeElement.parentElement.open`))
		p.MustEval(`() => document.querySelector('details[open] a[href^="#"]').click()`)
		p.waitForHeading("A cpu trigger before a memory trigger, on")
		p.MustEval(`() => history.go(-2)`)
		p.waitForHeading("Every pair")
		require.Equal(t, "#k8s=1.21&keda=2.8.2", p.focused())
		p.press(input.Tab)
		assert.Equal(t, "#scenario=cpu-before-memory", p.focused(), "the grid is one stop")
	})

	t.Run("each view has a link", func(t *testing.T) {
		p := openReport(t, browser, manyPairs())
		for view, wants := range map[string][]string{
			views()["scenario"]: {"Loops on Kubernetes", "List the cpu trigger last.", "https://example.com/issues/1"},
			views()["pair"]:     {"Inside the window", "must be either Utilization"},
			views()["search"]:   {"1 known problem matches", "A metric type in lower case"},
			views()["cell"]: {
				"2, 2, 3 after 3 status changes", "sent cpu, memory; stored memory, cpu", "etcd 3.4.16",
				"keda-compat run --k8s 1.26.15 --keda 2.12.1 --scenario cpu-before-memory --backend process --source packages",
			},
			"k8s=1.25&keda=2.12&scenario=cpu-before-memory": {"1.25.3/2.12.1 (process)", "▲ loop", "1.25.16/2.12.1 (kind)", "✓ created"},
			"k8s=1.22&keda=2.12.1":                          {"Outside the window", missingAPI},
			"k8s=1.27&keda=2.21.0%2B3f2a9c1d4e5f":           {"created, but saw error", "1 scenario did not run here"},
			"k8s=1.99&scenario=gone":                        {"These results do not include Kubernetes 1.99 or gone."},
		} {
			p.visit(view)
			for _, want := range wants {
				assert.Contains(t, p.text(), want, view)
			}
		}
		p.visit("")
		p.photograph("partial")
		p.MustElement("#k8s").MustSelect("1.26")
		assert.Equal(t, "1", p.eval(`document.querySelectorAll(".grid tbody tr").length`))
		p.MustElement("#keda").MustSelect("2.12.1")
		assert.Equal(t, "#k8s=1.26&keda=2.12.1", p.eval("location.hash"))
		assert.Contains(t, p.text(), "Kubernetes 1.26 with KEDA 2.12.1")
	})

	t.Run("phone", func(t *testing.T) {
		p := openReport(t, browser, wholeMatrix())
		p.MustSetViewport(360, 740, 1, true)
		for name, view := range views() {
			p.visit(view)
			assert.Equal(t, "360", p.eval("document.documentElement.scrollWidth"), name)
			assert.Equal(t, "true", p.eval(`[...document.querySelectorAll("form label:not([hidden]) > *")].every((field) => field.offsetWidth > 120)`), name)
			assert.Equal(t, name == "overview" || name == "scenario", strings.Contains(p.text(), "The grid scrolls"), name)
			assert.Equal(t, "true", p.eval(`[...document.querySelectorAll(".grid thead th")].every((th) => parseFloat(getComputedStyle(th).paddingLeft) >= 4)`), name)
			p.visit(view)
			p.photograph("phone-" + name)
		}
	})

	t.Run("light and dark", func(t *testing.T) {
		p := openReport(t, browser, wholeMatrix())
		backgrounds := map[string]bool{}
		for _, scheme := range []string{"light", "dark"} {
			require.NoError(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(p))
			for name, view := range views() {
				p.visit(view)
				assert.GreaterOrEqual(t, p.MustEval(worstContrast).Num(), 4.5, "%s %s", scheme, name)
				p.photograph(scheme + "-" + name)
			}
			backgrounds[p.eval("getComputedStyle(document.body).backgroundColor")] = true
		}
		assert.Len(t, backgrounds, 2)
	})

	t.Run("a check opens on its findings", func(t *testing.T) {
		p := openReport(t, browser, checkOn("1.26.15", "1.27.16"))
		for _, want := range []string{"k8s/checkout.yaml:12", "Deployment checkout", "List the cpu trigger last.", lowercaseError} {
			assert.Contains(t, p.text(), want)
		}
		p.photograph("check")
	})

	t.Run("the chart has a line for each pair", func(t *testing.T) {
		p := openReport(t, browser, loadedCheck("2.12.1", "2.13.1", "2.16.1"))
		p.visit("scenario=shop/orders")
		for _, attribute := range []string{`firstChild.getAttribute("stroke-dasharray")`, `lastChild.getAttribute("d")`} {
			assert.Equal(t, "3", p.eval(`new Set([...document.querySelectorAll(".chart > svg .line")].map((line) => line.`+attribute+`)).size`))
		}
		assert.Equal(t, "6,5,6", p.eval(`[...document.querySelectorAll(".chart > svg .line")].map((line) => line.querySelectorAll(".marker").length)`))
		assert.Contains(t, p.eval(`document.querySelector(".chart > svg").ariaLabel`), "1.27/2.16.1: load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 10")
		assert.Contains(t, p.text(), "on 1.27/2.16.1: load 100 → 10 replicas, server down → 0")
		assert.Contains(t, p.text(), "Works on all 3 compatible pairs; scales differently from pair to pair.")
		assert.Equal(t, "2", p.eval(`document.querySelectorAll(".badge").length`), "a metric's name tells no findings apart")

		for _, view := range []string{"k8s=1.27&keda=2.16.1", "k8s=1.27&keda=2.16.1&scenario=shop/orders"} {
			p.visit(view)
			assert.Contains(t, p.text(), "load 0 → 0 replicas, 1 → 1, 10 → 2, 100 → 10, 1000 → 100, server down → 0", view)
			assert.Equal(t, "1", p.eval(`document.querySelector(".chart > svg").querySelectorAll(".line").length`), view)
		}
	})

	t.Run("many pairs that scale alike share a line", func(t *testing.T) {
		p := openReport(t, browser, loadedCheck("2.9.1", "2.10.1", "2.11.1", "2.12.1", "2.14.1", "2.16.1", "2.17.1"))
		p.visit("scenario=shop/orders")
		assert.Equal(t, "2", p.eval(`document.querySelectorAll(".chart > svg .line").length`))
	})

	t.Run("charts in light, in dark and on a phone", func(t *testing.T) {
		p := openReport(t, browser, loadedCheck("2.12.1", "2.13.1", "2.16.1"))
		p.MustSetViewport(1280, 2000, 1, false)
		for _, scheme := range []string{"light", "dark"} {
			require.NoError(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(p))
			assert.GreaterOrEqual(t, p.MustEval(worstContrast).Num(), 4.5, scheme)
			p.photograph(scheme + "-scaling")
		}
		p.MustSetViewport(360, 1200, 1, true)
		p.visit("scenario=shop/orders")
		assert.Equal(t, "360", p.eval("document.documentElement.scrollWidth"))
		p.photograph("phone-scaling")
	})

	t.Run("a trigger that is not read never looks like one that scaled", func(t *testing.T) {
		p := openReport(t, browser, only("shop/reports", loadedCheck("2.12.1", "2.16.1")))
		for _, view := range []string{"", "k8s=1.27&keda=2.12.1", "scenario=shop/reports", "k8s=1.27&keda=2.12.1&scenario=shop/reports"} {
			p.visit(view)
			assert.Contains(t, p.text(), "○ created a trigger is not read", view)
			assert.Contains(t, p.text(), noStandIn, view)
			assert.NotRegexp(t, "✓|[Ww]orks|as expected", p.eval(`document.querySelector("main").innerHTML`), view)
		}
		p.visit("")
		assert.Contains(t, p.eval(`document.querySelector(".legend").textContent`), "○not read")
	})

	t.Run("a load step without a count is marked, and another pair's count does not fill it", func(t *testing.T) {
		p := openReport(t, browser, lackingALoad())
		p.photograph("missing-load")
		assert.Contains(t, p.text(), "server down → 3 replicas (on 1.27/2.12.1)")
		assert.Equal(t, "6,5", p.eval(`[...document.querySelectorAll(".chart > svg .line")].map((line) => line.querySelectorAll(".marker").length)`))
		for _, view := range []string{"k8s=1.27&keda=2.14.1", "k8s=1.27&keda=2.14.1&scenario=shop/orders", "from=1.27/2.12&to=1.27/2.14"} {
			p.visit(view)
			text := p.eval(`document.querySelector("main").textContent`)
			assert.Contains(t, text, "server down: its polling interval is too long", view)
			assert.NotRegexp(t, "✓|server down → 3|Fine on both: 1", text, view)
		}
	})

	t.Run("hostile text in a chart stays text", func(t *testing.T) {
		p := openReport(t, browser, hostileLoad("check"))
		assert.Contains(t, p.eval(`document.querySelector(".chart > svg").textContent`), "</script><img")
		assert.Equal(t, "0", p.eval(`document.querySelectorAll('img, a:not([href^="#"])').length`))
	})

	t.Run("a tolerated cell is no answer", func(t *testing.T) {
		p := openReport(t, browser, toleratedCheck("1.26.15", "1.27.16"))
		for _, view := range []string{"", "k8s=1.26&keda=2.12.1", "scenario=queue", "k8s=1.26&keda=2.12.1&scenario=queue"} {
			p.visit(view)
			assert.Contains(t, p.text(), "? inconclusive", view)
			assert.NotRegexp(t, claimsAnAnswer, p.eval(`document.querySelector("main").innerHTML`), view)
		}
	})

	t.Run("a check says which objects lack an answer", func(t *testing.T) {
		assert.Contains(t, openReport(t, browser, twoAnswersAnd("check", neighbour())).text(), "Works on 2 pairs; 1 pair gave no answer.")
	})

	t.Run("hostile text stays text", func(t *testing.T) {
		p := openReport(t, browser, hostileRun("", 1))
		name := url.QueryEscape(plaintext.Line(hostile))
		for _, view := range []string{"", "k8s=1.20&keda=2.12.1", "scenario=" + name, "k8s=1.20&keda=2.12.1&scenario=" + name, "q=onerror", "k8s=" + name, "from=" + name} {
			p.visit(view)
			assert.Contains(t, p.text(), "</script><img src=x onerror=alert(1)>", view)
			assert.Equal(t, "0", p.eval(`document.querySelectorAll('img, a:not([href^="#"])').length`), view)
		}
	})

	t.Run("a pasted log stays out of the address", func(t *testing.T) {
		p := openReport(t, browser, manyPairs())
		p.visit("k8s=1.26")
		matches, _ := p.search("secret-name " + lowercaseError)
		assert.Len(t, matches, 1)
		assert.Equal(t, "#k8s=1.26", p.eval("location.hash"))
		p.MustElement("nav a").MustClick()
		p.waitForHeading("Kubernetes 1.26")
		assert.Empty(t, p.eval("q.value"))
	})

	t.Run("no cells", func(t *testing.T) {
		assert.Contains(t, openReport(t, browser, &matrix.Results{}).eval("document.body.innerText"), "These results hold no cells.")
	})
}
