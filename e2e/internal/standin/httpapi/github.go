package httpapi

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/keda-compat/keda-compat/e2e/internal/standin"
)

// madeUpRepository is the only one of an owner whose trigger names none.
const madeUpRepository = "made-up"

var (
	repositoriesPath = regexp.MustCompile(`/(orgs|users)/[^/]+/repos$`)
	workflowRunsPath = regexp.MustCompile(`/repos/([^/]+)/([^/]+)/actions/runs(/\d+/jobs)?$`)
	appTokenPath     = regexp.MustCompile(`/app/installations/\d+/access_tokens$`)
)

// gitHub answers for GitHub Actions. The load is the unfinished jobs of one workflow run, in the
// first repository that a trigger reads.
type gitHub struct {
	host standin.Host
	// labels holds those of the jobs, for each repository that has the load.
	labels map[string][]string
}

func (*gitHub) triggerType() string { return "github-runner" }

// repositoriesOf returns each as OWNER/NAME.
func repositoriesOf(parameters map[string]string) []string {
	return lo.Map(strings.Split(cmp.Or(parameters["repos"], madeUpRepository), ","), func(name string, _ int) string {
		return parameters["owner"] + "/" + strings.TrimSpace(name)
	})
}

// jobLabels are those that a job must have to be counted. By default, a job without any is.
func jobLabels(parameters map[string]string) []string {
	if isStrict, _ := strconv.ParseBool(parameters["matchUnlabeledJobsWithUnlabeledRunners"]); !isStrict {
		return []string{}
	}
	return lo.Compact(lo.Map(strings.Split(parameters["labels"], ","), func(label string, _ int) string { return strings.TrimSpace(label) }))
}

func (*gitHub) plan(parameters map[string]string) (standin.Plan, bool) {
	repositories := repositoriesOf(parameters)
	plan, ok := planAt(cmp.Or(parameters["githubApiURL"], "https://api.github.com"), repositories[0])
	if !ok || parameters["owner"] == "" {
		return standin.Plan{}, false
	}
	plan.Supplied = []string{takenWork}
	plan.CountsConsumers = true
	plan.Needs = lo.Associate(repositories, func(repository string) (string, string) { return "jobs in " + repository, "none" })
	plan.Needs["jobs in "+repositories[0]] = "with the labels " + strings.Join(jobLabels(parameters), ",")
	return plan, true
}

func (g *gitHub) expect(parameters map[string]string) error {
	repositories := repositoriesOf(parameters)
	g.labels = lo.Assign(lo.OmitByKeys(g.labels, repositories), map[string][]string{repositories[0]: jobLabels(parameters)})
	return nil
}

type workflowRun struct {
	ID         int       `json:"id"`
	Status     string    `json:"status"`
	Repository namedItem `json:"repository"`
}

type workflowJob struct {
	Status string   `json:"status"`
	Labels []string `json:"labels"`
}

func (g *gitHub) answer(request *http.Request, loadOf loads) (reply, bool) {
	found := workflowRunsPath.FindStringSubmatch(request.URL.Path)
	switch {
	case appTokenPath.MatchString(request.URL.Path):
		answer := jsonReply(map[string]string{"token": "made-up", "expires_at": time.Now().Add(time.Hour).UTC().Format(time.RFC3339)})
		answer.status = http.StatusCreated
		return answer, true
	case repositoriesPath.MatchString(request.URL.Path):
		return jsonReply([]namedItem{{ID: 1, Name: madeUpRepository}}), true
	case found == nil:
		return reply{}, false
	}
	repository := found[1] + "/" + found[2]
	load := loadOf(repository)
	labels, hasLoad := g.labels[repository]
	if found[3] != "" {
		taken, waiting := g.host.Consumers(repository).Split(load, 1)
		jobs := append(slices.Repeat([]workflowJob{{"queued", labels}}, waiting), slices.Repeat([]workflowJob{{"in_progress", labels}}, taken)...)
		return jsonReply(map[string][]workflowJob{"jobs": jobs}), true
	}
	// The run keeps one status, or KEDA could find it twice, or not at all, when it asks for each in turn.
	runs := []workflowRun{}
	if hasLoad && load > 0 && cmp.Or(request.URL.Query().Get("status"), "queued") == "queued" {
		runs = append(runs, workflowRun{ID: 1, Status: "queued", Repository: namedItem{ID: 1, Name: found[2]}})
	}
	text := strings.TrimSpace("workflow runs of " + repository + " " + request.URL.RawQuery)
	return jsonReply(map[string][]workflowRun{"workflow_runs": runs}).reading(text, repository), true
}
