package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
	"github.com/keda-compat/keda-compat/internal/keda"
)

// seleniumGrid answers the GraphQL query of any release. The load is a browser's sessions, of
// which those that no node has taken are in the queue.
type seleniumGrid struct {
	host standin.Host
	// browsers holds, by their subjects, those that triggers scale.
	browsers map[string]browser
}

// browser has the JSON of the capabilities that a request asks for, and of those that a session reports.
type browser struct {
	requested, running string
	sessionsEach       int
}

func (*seleniumGrid) triggerType() string { return "selenium-grid" }

func browserSubject(parameters map[string]string) string {
	return "browser " + strings.ToLower(parameters["browserName"])
}

func browserOf(parameters map[string]string) browser {
	var own map[string]json.RawMessage
	_ = json.Unmarshal([]byte(parameters["capabilities"]), &own) // Broken capabilities are for KEDA to report.
	capabilities := keda.Edit([]byte(keda.ValueOf(lo.Assign(own))))
	for _, key := range []string{"browserName", "browserVersion", "platformName"} {
		if parameters[key] != "" {
			capabilities.Set(keda.Path{key}, keda.ValueOf(parameters[key]))
		}
	}
	b := browser{requested: string(capabilities.JSON())}
	if name := parameters["sessionBrowserName"]; name != "" {
		capabilities.Set(keda.Path{"browserName"}, keda.ValueOf(name))
	}
	b.running = string(capabilities.JSON())
	b.sessionsEach, _ = strconv.Atoi(parameters["nodeMaxSessions"])
	b.sessionsEach = max(b.sessionsEach, 1)
	return b
}

func (*seleniumGrid) plan(parameters map[string]string) (standin.Plan, bool) {
	subject := browserSubject(parameters)
	plan, ok := planAt(strings.TrimSpace(parameters["url"]), subject)
	if !ok {
		return plan, false
	}
	plan.Supplied = []string{"Selenium nodes that take as many sessions as they can, so that the rest wait"}
	plan.CountsConsumers = true
	plan.Needs = map[string]string{"capabilities of " + subject: fmt.Sprint(browserOf(parameters))}
	return plan, true
}

func (g *seleniumGrid) expect(parameters map[string]string) error {
	g.browsers = lo.Assign(g.browsers, map[string]browser{browserSubject(parameters): browserOf(parameters)})
	return nil
}

// gridStatus has the fields that any release asks for. Older ones read the sessions from SessionsInfo, and newer ones from the nodes.
type gridStatus struct {
	Grid struct {
		SessionCount int `json:"sessionCount"`
	} `json:"grid"`
	NodesInfo struct {
		Nodes []gridNode `json:"nodes"`
	} `json:"nodesInfo"`
	SessionsInfo struct {
		Queue    []string      `json:"sessionQueueRequests"`
		Sessions []gridSession `json:"sessions"`
	} `json:"sessionsInfo"`
}

type gridNode struct {
	ID           string        `json:"id"`
	Status       string        `json:"status"`
	SessionCount int           `json:"sessionCount"`
	MaxSession   int           `json:"maxSession"`
	Stereotypes  string        `json:"stereotypes"`
	Sessions     []gridSession `json:"sessions"`
}

type gridSession struct {
	Capabilities string `json:"capabilities"`
	Slot         struct {
		Stereotype string `json:"stereotype"`
	} `json:"slot"`
}

func (g *seleniumGrid) answer(request *http.Request, loadOf loads) (reply, bool) {
	// Only a server that some trigger takes for a grid reads the body, which other APIs need too.
	if len(g.browsers) == 0 || request.Method != http.MethodPost {
		return reply{}, false
	}
	if body, _ := io.ReadAll(request.Body); !bytes.Contains(body, []byte("sessionQueueRequests")) {
		return reply{}, false
	}
	var status gridStatus
	subjects := slices.Sorted(maps.Keys(g.browsers))
	for _, subject := range subjects {
		status.add(subject, g.browsers[subject], g.host.Consumers(subject), loadOf(subject))
	}
	return jsonReply(map[string]gridStatus{"data": status}).reading("POST "+cmp.Or(request.URL.Path, "/"), subjects...), true
}

func (s *gridStatus) add(subject string, b browser, nodes standin.Consumers, load int) {
	taken, waiting := nodes.Split(load, b.sessionsEach)
	session := gridSession{Capabilities: b.running}
	session.Slot.Stereotype = b.requested
	sessions := slices.Repeat([]gridSession{session}, taken)
	s.Grid.SessionCount += taken
	s.SessionsInfo.Queue = append(s.SessionsInfo.Queue, slices.Repeat([]string{b.requested}, waiting)...)
	s.SessionsInfo.Sessions = append(s.SessionsInfo.Sessions, sessions...)
	for i, own := range lo.Chunk(sessions, b.sessionsEach) {
		stereotypes := fmt.Sprintf(`[{"slots": %d, "stereotype": %s}]`, b.sessionsEach, b.requested)
		s.NodesInfo.Nodes = append(s.NodesInfo.Nodes, gridNode{
			ID: fmt.Sprint(subject, " ", i), Status: "UP", SessionCount: len(own), MaxSession: b.sessionsEach, Stereotypes: stereotypes, Sessions: own,
		})
	}
}
