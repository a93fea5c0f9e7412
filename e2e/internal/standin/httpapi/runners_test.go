package httpapi_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/standin/httpapi"
)

func TestAzurePipelinesTellsTakenJobsFromWaitingOnes(t *testing.T) {
	host := start(t)
	expect(t, host, trigger("azure-pipelines", "organizationURL", "https://dev.azure.com/shop", "poolID", "7", "demands", "maven", "requireAllDemands", "true"))
	host.SetConsumers(10)
	_, body := get(t, host, "/shop/_apis/distributedtask/pools/7/jobrequests?$top=250")
	assert.Equal(t, load, strings.Count(body, `"demands":["maven","Agent.Version`))
	assert.Equal(t, 10, strings.Count(body, "receiveTime"))

	_, body = get(t, host, "/shop/_apis/distributedtask/pools/7/jobrequests?$top=5")
	assert.Equal(t, 5, strings.Count(body, "demands"))
}

func TestGitHubHasTheLoadInOneRepository(t *testing.T) {
	host := start(t)
	both := trigger("github-runner", "owner", "shop", "repos", "web, api")
	expect(t, host, both)
	host.SetConsumers(10)
	for path, runs := range map[string]int{"web/actions/runs": 1, "web/actions/runs?status=queued": 1, "web/actions/runs?status=in_progress": 0, "api/actions/runs": 0} {
		_, body := get(t, host, "/repos/shop/"+path)
		assert.Equal(t, runs, strings.Count(body, "repository"), path)
	}
	_, body := get(t, host, "/repos/shop/web/actions/runs/1/jobs")
	assert.Equal(t, []int{10, load - 10}, []int{strings.Count(body, "in_progress"), strings.Count(body, "queued")})

	own, _ := httpapi.Protocol{}.Plan(both)
	other, _ := httpapi.Protocol{}.Plan(trigger("github-runner", "owner", "shop", "repos", "api"))
	assert.NotEqual(t, own.Needs["jobs in shop/api"], other.Needs["jobs in shop/api"], "they cannot be played together")
}

func TestSeleniumNodesTakeAsManySessionsAsTheyCan(t *testing.T) {
	host := start(t)
	expect(t, host, trigger("selenium-grid", "url", "http://hub:4444/graphql", "browserName", "chrome", "nodeMaxSessions", "4"))
	host.SetConsumers(3)
	_, body := send(t, http.MethodPost, "http://"+host.Address+"/graphql", `{"query": "{ sessionsInfo { sessionQueueRequests } }"}`, nil)
	var answer struct {
		Data struct {
			NodesInfo    struct{ Nodes []struct{ SessionCount int } }
			SessionsInfo struct{ SessionQueueRequests []string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(body), &answer))
	assert.Equal(t, []struct{ SessionCount int }{{4}, {4}, {4}}, answer.Data.NodesInfo.Nodes)
	assert.Equal(t, slices.Repeat([]string{`{"browserName":"chrome"}`}, load-12), answer.Data.SessionsInfo.SessionQueueRequests)
}
