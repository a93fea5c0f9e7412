package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/e2e/internal/testbed"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/matrix/report"
	"github.com/keda-compat/keda-compat/scenarios"
)

// A place is a part of a manifest, with @@ where the secret goes.
type place struct{ metadata, container, secret string }

// The field or the syntax shows that these hold a secret, wherever it came from.
var tellingPlaces = []place{
	{metadata: `host: "amqp://app:@@@mq/"`},
	{metadata: `host: "amqp://app:/@@@mq/"`},
	{metadata: `url: "https://@@@api/"`},
	{metadata: `url: "https://@@:x@api/"`},
	{metadata: `url: "https://api/?token=@@"`},
	{metadata: `apiKey: "@@"`},
	{metadata: `customHeaders: "X-Team=@@"`},
	{container: `env: [{name: SENTRY_DSN, value: "https://@@@sentry/1"}]`},
	{container: `args: [--password, "@@"]`},
	{secret: `url: "http://api/v1/@@/depth"`},
}

// In these, a secret is known only by where it came from.
var silentPlaces = []place{
	{metadata: `url: "http://api/v1/@@/depth"`},
	{metadata: `query: "up{tenant='id@@'}"`},
	{metadata: `hostFromEnv: "@@"`},
	{container: `env: [{name: HOOK, value: "hooks/@@"}]`},
	{container: `command: [sh, -c, "login @@"]`},
}

// planter writes an input with a different secret for each way in and each place.
type planter struct {
	random   *rand.Rand
	secrets  []string
	files    fstest.MapFS
	request  Manifests
	settings matrix.Settings
}

// secret returns words of one shape, so that two seeds differ in nothing that a disguise shows.
func (p *planter) secret() string {
	word := []byte("Z9")
	for range 9 {
		word = append(word, byte('g'+p.random.IntN(20)))
	}
	p.secrets = append(p.secrets, string(word))
	return string(word)
}

func (p *planter) append(file, text string) {
	if p.files[file] == nil {
		p.files[file] = &fstest.MapFile{Mode: 0o755}
	}
	p.files[file].Data = append(p.files[file].Data, text...)
}

// plant adds an object for each place to a file. enter hands a secret to the tool under a name, and
// returns what the manifest says in its place.
func (p *planter) plant(file string, places []place, enter func(name, secret string) string) {
	const objects = `---
# Source: chart/templates/all.yaml
{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: %[1]s}, spec: {scaleTargetRef: {name: %[1]s}, triggers: [{type: rabbitmq, metadata: {%[2]s}}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {template: {spec: {containers: [{envFrom: [{secretRef: {name: %[1]s}}], %[3]s}]}}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: %[1]s}, stringData: {%[4]s}}
`
	for _, at := range places {
		number := len(p.secrets)
		written := enter(fmt.Sprintf("app%d_token", number), p.secret())
		text := fmt.Sprintf(objects, fmt.Sprint("app-", number), at.metadata, at.container, at.secret)
		p.append(file, strings.Replace(text, "@@", written, 1))
	}
}

func (p *planter) plantEverywhere() {
	anyPlace := slices.Concat(tellingPlaces, silentPlaces)
	p.plant("repo/plain.yaml", tellingPlaces, func(_, secret string) string { return secret })
	p.plant("repo/default.yaml", silentPlaces, func(name, secret string) string { return "${" + name + ":=" + secret + "}" })
	p.plant("repo/var.yaml", anyPlace, func(name, secret string) string {
		p.request.Variables = append(p.request.Variables, name+"="+secret)
		return "${" + name + "}"
	})

	p.append("repo/flux.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n"+
		"spec:\n  sourceRef: {name: flux-system}\n  path: ./apps\n  postBuild:\n    substitute:\n")
	p.plant("repo/apps/all.yaml", silentPlaces, func(name, secret string) string {
		p.append("repo/flux.yaml", "      "+name+": "+secret+"\n")
		return "${" + name + "}"
	})

	// A script plays helm. It prints what the chart would make of the values, and fails on the other chart.
	p.append("bin/helm", "#!/bin/sh\ncase \"$*\" in */broken*) echo \"Error: bad values: $(cat values.yaml) $*\" | sed 's, /[^ ]*,,' >&2; exit 1;; esac\ncat rendered\n")
	p.append("repo/chart/Chart.yaml", "name: chart")
	p.append("repo/broken/Chart.yaml", "name: broken\ndescription: a ScaledObject")
	p.request.Values = []string{"values.yaml"}
	for _, file := range []string{"values.yaml", "repo/chart/values.yaml"} {
		p.plant("rendered", silentPlaces, func(name, secret string) string {
			p.append(file, name+": "+secret+"\n")
			return secret
		})
	}
	p.plant("rendered", anyPlace, func(name, secret string) string {
		p.request.Set = append(p.request.Set, "auth."+name+"="+secret)
		return secret
	})

	// Both of these are hashes of a secret.
	checksum := sha256.Sum256([]byte(p.secret()))
	p.append("repo/generated/kustomization.yaml", fmt.Sprintf("resources: [all.yaml]\ncommonAnnotations: {checksum/secret: a%x}\n", checksum)+
		"secretGenerator: [{name: login, literals: [password="+p.secret()+"]}]\n")
	p.plant("repo/generated/all.yaml", []place{{container: `env: [{name: A, valueFrom: {secretKeyRef: {name: login, key: password}}}]`}}, func(_, secret string) string { return secret })

	p.append("repo/remote/kustomization.yaml", "resources: ['https://me:/"+p.secret()+"@git.example.test/a', 'https://"+p.secret()+"@git.example.test/b']")
}

// leakFlags are the two ways in which KEDA gets real secrets.
type leakFlags struct{ allowNetwork, operatorSecrets bool }

// outputsOfCheck plants secrets, and returns all that a check then prints and saves, by its name.
// In place of a cluster, a refusal quotes all that the API server and the operator were given.
func outputsOfCheck(t *testing.T, seed uint64, flags leakFlags) (outputs map[string]string, secrets []string) {
	p := &planter{random: rand.New(rand.NewPCG(seed, 0)), files: fstest.MapFS{"repo/.git/HEAD": {}}}
	p.request = Manifests{Paths: []string{"repo"}, AllowNetwork: flags.allowNetwork, SaveScenario: "out/saved"}
	p.plantEverywhere()
	if flags.operatorSecrets {
		p.settings = matrix.Settings{OperatorEnv: []string{"DB=amqp://app:/" + p.secret() + "@mq", "DB_PASSWORD=" + p.secret()}, OperatorFlags: []string{"--token=" + p.secret()}}
	}
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, p.files))
	t.Chdir(dir)
	t.Setenv("PATH", filepath.Join(dir, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))

	in, err := ReadInput(p.request, Options{}, nil)
	require.NoError(t, err)
	require.Len(t, in.Subjects(), 61)
	require.Len(t, in.Untried, 2, "the broken chart and the remote bases")
	var stderr strings.Builder
	e := engineWith(t, p.settings)
	e.Options = Options{Out: "out", Progress: &stderr}
	e.redactor = in.Redactor()
	subjects := in.subjectsOf(in.Input)
	_, pair := pairOf(t, "1.30", "")
	file, err := e.newResultsFile(checkCommand, nil, []matrix.Pair{pair})
	require.NoError(t, err)
	defer file.release()

	outputs = map[string]string{}
	for _, s := range subjects {
		words := p.settings.String()
		for _, step := range s.Steps {
			words += string(step.Apply.Expand(scenarios.Values{}))
		}
		seen := &trace.Trace{Scenario: s.Name, Missing: s.Missing, Events: []trace.Event{
			{Step: &trace.Step{Number: 1, Action: trace.Apply, Subject: true}}, {Refusal: &trace.Refusal{Words: words}},
		}}
		file.add(e.cellOf(s, pair, testbed.Setup{}, seen))
		hide := e.testbedConfig().Hide
		saved, err := json.Marshal(seen.Rewritten(hide))
		require.NoError(t, err)
		outputs["the trace of "+s.Name] = string(saved)
		outputs["the log of "+s.Name] = hide(words)
		// explore starts from these steps, and puts them into its drafts.
		if s.MadeUp != nil {
			saved, err = json.Marshal(s.MadeUp)
			require.NoError(t, err)
			outputs["the made-up steps of "+s.Name] = string(saved)
		}
	}
	for _, s := range in.untried(in.Untried) {
		cell := e.notRun(s, pair, s.unplayed)
		cell.Time = time.Time{}
		file.add(cell)
	}
	require.NoError(t, file.finish(t.Context()))
	require.NoError(t, e.saveScenarios(in, file.results.Cells))
	e.sayAccount(in, []matrix.Pair{pair})
	outputs["standard error"] = stderr.String()
	for _, format := range report.Formats() {
		var text strings.Builder
		require.NoError(t, report.Render(&text, format, file.results, report.Terminal{Verbose: true}))
		outputs["--format "+format] = text.String()
	}
	require.NoError(t, filepath.WalkDir("out", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		outputs[path] = string(text)
		return err
	}))
	return outputs, p.secrets
}

// If other secrets give the very same outputs, no output holds a secret in any form, not even a
// hash against which it could be guessed.
func TestNoOutputDependsOnASecret(t *testing.T) {
	for _, flags := range []leakFlags{{}, {allowNetwork: true}, {operatorSecrets: true}} {
		first, _ := outputsOfCheck(t, 1, flags)
		require.Contains(t, first["out/results.json"], "amqp://app:REDACTED@mq")
		require.Contains(t, first["standard error"], "bad values: app")
		require.Contains(t, first, "out/report.md")
		require.Contains(t, first, "out/saved/default-app-0.yaml")

		second, secrets := outputsOfCheck(t, 2, flags)
		require.Len(t, second, len(first))
		for name, text := range second {
			for _, secret := range secrets {
				require.NotContains(t, text, secret, name)
			}
			require.Equal(t, first[name], text, name)
		}
	}
}
