package httpapi

import (
	"cmp"
	"hash/crc32"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// takenWork is what the stand-ins for runners make up, since releases count such work differently.
const takenWork = "runners that each take one piece of the work, so that the rest waits"

var agentPoolPath = regexp.MustCompile(`^(.*)/_apis/distributedtask/pools(?:/(\d+)/jobrequests)?$`)

// azurePipelines answers for the agent pools of Azure DevOps. The load is a pool's unfinished jobs.
type azurePipelines struct {
	host  standin.Host
	pools map[string]agentPool
}

// agentPool holds what jobs must be like, for the triggers that read a pool to count them.
type agentPool struct{ demands, parents []string }

func (*azurePipelines) triggerType() string { return "azure-pipelines" }

// poolID is the same for a name on each run and release, since it ends up in the metric's name.
func poolID(name string) string {
	return strconv.Itoa(int(crc32.ChecksumIEEE([]byte(name))%1_000_000) + 1000)
}

func poolSubject(parameters map[string]string) string {
	id := parameters["poolID"]
	if parameters["poolName"] != "" {
		id = poolID(parameters["poolName"])
	}
	return "pool " + id
}

// requiredDemands are those that a job must have to be counted. By default, a job without any is.
func requiredDemands(parameters map[string]string) []string {
	all, _ := strconv.ParseBool(parameters["requireAllDemands"])
	allAndOthers, _ := strconv.ParseBool(parameters["requireAllDemandsAndIgnoreOthers"])
	if !all && !allAndOthers {
		return nil
	}
	return lo.Compact(strings.Split(parameters["demands"], ","))
}

func (*azurePipelines) plan(parameters map[string]string) (standin.Plan, bool) {
	subject := poolSubject(parameters)
	plan, ok := planAt(strings.TrimSpace(parameters["organizationURL"]), subject)
	if !ok {
		return plan, false
	}
	plan.Supplied = []string{takenWork}
	plan.CountsConsumers = true
	plan.Needs = map[string]string{"demands in " + subject: strings.Join(requiredDemands(parameters), ",")}
	return plan, true
}

func (a *azurePipelines) expect(parameters map[string]string) error {
	subject := poolSubject(parameters)
	parents := lo.Uniq(lo.Compact(append(a.pools[subject].parents, parameters["parent"])))
	a.pools = lo.Assign(a.pools, map[string]agentPool{subject: {demands: requiredDemands(parameters), parents: parents}})
	return nil
}

type namedItem struct {
	ID   int    `json:"id"`
	Name string `json:"name,omitempty"`
}

type jobRequest struct {
	// ReceiveTime is set once an agent has taken the job.
	ReceiveTime   string      `json:"receiveTime,omitempty"`
	Demands       []string    `json:"demands"`
	MatchedAgents []namedItem `json:"matchedAgents,omitempty"`
}

// listOf is how Azure DevOps answers with several items.
type listOf[Item any] struct {
	Count int    `json:"count"`
	Value []Item `json:"value"`
}

func (a *azurePipelines) answer(request *http.Request, loadOf loads) (reply, bool) {
	found := agentPoolPath.FindStringSubmatch(request.URL.Path)
	parameters := request.URL.Query()
	switch {
	case found == nil:
		return reply{}, false
	case found[2] != "":
		subject := "pool " + found[2]
		jobs := a.jobsOf(subject, loadOf(subject))
		// KEDA asks for only so many jobs, which caps what it can count.
		if top, err := strconv.ParseUint(parameters.Get("$top"), 10, 31); err == nil {
			jobs = jobs[:min(len(jobs), int(top))]
		}
		text := strings.TrimSpace("job requests of " + subject + " " + request.URL.RawQuery)
		return jsonReply(listOf[jobRequest]{Count: len(jobs), Value: jobs}).reading(text, subject), true
	}
	id, _ := strconv.Atoi(cmp.Or(parameters.Get("poolID"), poolID(parameters.Get("poolName"))))
	if parameters.Has("poolID") {
		return jsonReply(namedItem{ID: id}), true
	}
	return jsonReply(listOf[namedItem]{Count: 1, Value: []namedItem{{ID: id}}}), true
}

func (a *azurePipelines) jobsOf(subject string, load int) []jobRequest {
	pool := a.pools[subject]
	// Every real job demands a version of the agent, and older releases count on that.
	job := jobRequest{Demands: append(slices.Clone(pool.demands), "Agent.Version -gtVersion 2.0.0")}
	job.MatchedAgents = lo.Map(pool.parents, func(name string, i int) namedItem { return namedItem{ID: i + 1, Name: name} })
	received := job
	received.ReceiveTime = "2020-01-01T00:00:00Z"
	taken, waiting := a.host.Consumers(subject).Split(load, 1)
	// The newest jobs come first.
	return append(slices.Repeat([]jobRequest{job}, waiting), slices.Repeat([]jobRequest{received}, taken)...)
}
