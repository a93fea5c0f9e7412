package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/internal/yamlfile"
)

// minimal has four lines and ends in its steps, so that what a test appends is line 5.
const minimal = `title: Minimal
want: created
steps:
  - apply: {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: app}}
`

const manifest = "apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nmetadata: {name: app}\n"

func edited(old, replacement string) string { return strings.Replace(minimal, old, replacement, 1) }

func withStep(step string) string { return minimal + "  - " + step + "\n" }

func withData(data string) string {
	return withStep("apply:\n      apiVersion: v1\n      kind: ConfigMap\n      metadata: {name: c}\n      data: " + data)
}

func TestParseNamesLineAndCause(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		line int
		want string
	}{
		"manifest":            {manifest, 1, "keda-compat check"},
		"several manifests":   {"---\n" + manifest + "---\n" + manifest, 2, "keda-compat check"},
		"newer format":        {minimal + "formatVersion: 2", 5, "reads only 1"},
		"newer format's keys": {minimal + "novelty: x\nformatVersion: 2", 6, "reads only 1"},
		"format 0":            {minimal + "formatVersion: 0", 5, "reads only 1"},
		"no-break space":      {edited("want: ", "want:\u00a0"), 2, "no-break space"},
		"no title":            {edited("title: Minimal\n", ""), 1, "the title is missing"},
		"no want":             {edited("want: created\n", ""), 1, "want is missing"},
		"want is no finding":  {edited("created", "flaky"), 2, `want cannot be "flaky"; use one of incompatible, crash`},
		"known lacks outcome": {minimal + "known:\n  - keda: <2.9", 6, "outcome is missing"},
		"known is no finding": {minimal + "known:\n  - outcome: not-run", 6, `outcome cannot be "not-run"`},
		"known equals want":   {minimal + "known:\n  - outcome: created", 6, "no known issue"},
		"reason of another":   {minimal + "wantReason: paused", 5, `"paused" is no reason for created; use one of hpa-created`},
		"unknown reason":      {minimal + "known:\n  - {outcome: loop, reason: [hpa-rewritten, x]}", 6, `"x" is no reason for loop`},
		"symptom is empty":    {minimal + "known:\n  - {outcome: loop, symptom: ' '}", 6, "must be some text"},
		"symptom has a colon": {minimal + "wantSymptom: [a: b]", 5, "in quotes"},
		"unknown problem":     {minimal + "problem: x", 5, `no shared problem "x"`},
		"problem of a range":  {minimal + "known:\n  - {outcome: loop, problem: x}", 6, `no shared problem "x"`},
		"problem and cause":   {minimal + "problem: behavior-removed\ncause: x", 6, "cause comes from the problem"},
		"field is no path":    {minimal + "field: .a", 5, "not a JSONPath"},
		"bad range":           {minimal + "requires: {keda: newest}", 5, "not a version range"},
		"empty symptom":       {minimal + `symptoms: [""]`, 5, "item of symptoms is empty"},
		"no steps":            {"title: x\nwant: created\nsteps: []", 3, "there are no steps"},
		"no subject":          {edited("ScaledObject", "Secret"), 4, "nothing to judge"},
		"unknown subject":     {minimal + "subject: web", 5, `named "web"`},

		"empty step":               {withStep(""), 5, "item of steps is empty"},
		"no action":                {withStep("scale:"), 5, "does nothing"},
		"two actions":              {withStep("{scale: 1, restart: operator}"), 5, "has restart and scale"},
		"modifier":                 {withStep("{scale: 1, dryRun: true}"), 5, "only with apply"},
		"indented modifier":        {edited("kind:", "dryRun: true, kind:"), 4, "belongs to the step"},
		"nameless object":          {edited("name: app", ""), 4, "metadata.name"},
		"restart":                  {withStep("restart: webhooks"), 5, "restart: operator"},
		"negative scale":           {withStep("scale: -1"), 5, "0 or more"},
		"fractional scale":         {withStep("scale: 2.5"), 5, "whole number"},
		"scale of a job":           {edited("ScaledObject", "ScaledJob") + "  - scale: 1", 5, "the subject is a ScaledJob"},
		"metric is a word":         {withStep("metric: high"), 5, "finite number"},
		"metric is nan":            {withStep("metric: nan"), 5, "`NaN` or `none`"},
		"NaN from a stand-in":      {withData(`{a: "db.${STAND_IN}"}`) + "  - metric: NaN", 10, "cannot report NaN"},
		"strict without apply":     {withStep("{scale: 1, strict: true}"), 5, "only with apply"},
		"older schema of a Secret": {withStep("{apply: {apiVersion: v1, kind: Secret, metadata: {name: a}}, olderSchema: true}"), 5, "a ScaledObject or a ScaledJob"},
		"unknown pods":             {withStep("pods: crash"), 5, "use ready, end-slowly, succeed or fail"},
		"one pod ready":            {withStep("{pods: ready, pod: 1}"), 5, "pod goes only with"},
		"pod 0":                    {withStep("{pods: fail, pod: 0}"), 5, "1 or more"},
		"pods end too early":       {edited("steps:\n", "steps:\n  - pods: succeed\n"), 4, "no pod runs yet"},
		"absent with a value":      {withStep("readings: {absent: true, cpu: 5}"), 5, "have no values"},
		"no label":                 {withStep("namespaceLabels: {team: a b}"), 5, "is no label"},
		"token of no account":      {withData(`{a: "${TOKEN_SECRET}"}`), 5, "apply exactly one"},
		"fields of any Secret":     {withStep("expect: {kind: Secret, fields: {type: Opaque}}"), 5, "add its name"},
		"unknown architecture":     {minimal + "requires: {architecture: x86}", 5, "amd64 or arm64"},
		"metric is infinite":       {withStep("metric: inf"), 5, "finite number"},
		"metric is unread":         {withStep("metric: 2"), 5, "no trigger reads"},
		"of without metric":        {withStep("{scale: 1, of: a}"), 5, "only with metric"},
		"of is no name":            {withStep("{metric: 1, of: a/b}"), 5, "lower-case letters"},
		"of is unread":             {withData(`{a: "${METRIC_SERVER}/orders"}`) + "  - {metric: 1, of: order}", 10, "point one at ${METRIC_SERVER}/order or"},
		"of is another host":       {withData(`{a: "my-db.${STAND_IN}"}`) + "  - {metric: 1, of: db}", 10, "no trigger reads"},
		"fraction, stand-in":       {withData(`{a: "db.${STAND_IN}"}`) + "  - metric: 2.5", 10, "cannot report 2.5"},
		"times of a number":        {withStep("{metric: 1, times: 2}"), 5, "counts failures"},
		"no times":                 {withStep("{metric: fail, times: 0}"), 5, "1 or more"},
		"times too early":          {edited("steps:\n", "steps:\n  - {metric: fail, times: 1}\n"), 4, "fail for ever"},
		"no readings":              {withStep("readings: {}"), 5, "cpu, memory or both"},
		"fractional reading":       {withStep("readings: {cpu: 0.5}"), 5, "whole percent"},
		"readings of a job":        {edited("ScaledObject", "ScaledJob") + "  - readings: {cpu: 1}", 5, "the subject is a ScaledJob"},

		"delete lacks name":    {withStep("delete: {kind: Secret}"), 5, "lacks a name"},
		"delete lacks kind":    {withStep("delete: {name: app}"), 5, "kind is missing"},
		"delete of rare kind":  {withStep("delete: {kind: Service, name: app}"), 5, "needs an apiVersion"},
		"delete of nothing":    {withStep("delete: {kind: ScaledObject, name: ap}"), 5, "no earlier step"},
		"expect of rare kind":  {withStep("expect: {kind: CronJob, count: 1}"), 5, "needs an apiVersion"},
		"expect nothing":       {withStep("expect: {kind: Secret, name: a}"), 5, "exactly one of"},
		"expect two things":    {withStep("expect: {kind: Secret, name: a, absent: true, fields: {a: b}}"), 5, "exactly one of"},
		"expect lacks name":    {withStep("expect: {kind: Secret, absent: true}"), 5, "add its name"},
		"count with name":      {withStep("expect: {kind: Secret, name: a, count: 1}"), 5, "remove the name"},
		"negative count":       {withStep("expect: {kind: Secret, count: -1}"), 5, "0 or more"},
		"broken path":          {withStep(`expect: {kind: Secret, name: a, fields: {"a[0": b}}`), 5, "not a JSONPath"},
		"path with a dot":      {withStep("expect: {kind: Secret, name: a, fields: {.a: b}}"), 5, "not a JSONPath"},
		"path with braces":     {withStep(`expect: {kind: Secret, name: a, fields: {"{.a}": b}}`), 5, "not a JSONPath"},
		"nested fields":        {withStep("expect: {kind: Secret, name: a, fields: {a: {b: c}}}"), 5, "write the path out"},
		"two texts":            {withStep("expect: {event: a, log: b}"), 5, "exactly one of event"},
		"empty text":           {withStep(`expect: {log: " "}`), 5, "exactly one of event"},
		"text and kind":        {withStep("expect: {event: a, kind: Secret}"), 5, "only `absent: true`"},
		"request, no stand-in": {withStep("expect: {request: a}"), 5, "only a stand-in"},
		"same as nothing":      {withStep("expect: {kind: Secret, name: a, same: true}"), 5, "earlier expect"},
		"same with no action":  {withStep("expect: {kind: Job, count: 1}") + "  - expect: {kind: Job, count: 1, same: true}", 6, "earlier expect"},
		"same and absent":      {withStep("expect: {kind: Secret, name: a, same: true, absent: true}"), 5, "cannot be the same"},

		"unknown placeholder":     {withData(`{a: "${HOME}"}`), 9, "unknown placeholder ${HOME}"},
		"unclosed placeholder":    {withData(`{a: "${NAMESPACE"}`), 9, "unknown placeholder ${NAMESPACE;"},
		"offset in days":          {withData(`{a: "${TIME+2d}"}`), 9, "not a duration"},
		"placeholder in name":     {edited("name: app", `name: "${NAMESPACE}"`), 4, "not filled in here"},
		"placeholder in expect":   {withStep(`expect: {kind: Secret, name: a, fields: {a: "${NAMESPACE}"}}`), 5, "not filled in here"},
		"unquoted in a mapping":   {withData("{a: \"${NAMESPACE}\",\n        b: ${CRON+2h}}"), 10, "braces of ${CRON+2h} as its own"},
		"unquoted in a list":      {withData("[${NAMESPACE}]"), 9, "braces of ${NAMESPACE} as its own"},
		"syntax beside a correct": {withData("${NAMESPACE}") + "cause: a: b", 10, "mapping values are not allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := parse("case", []byte(test.text))
			err = yamlfile.In("case.yaml", err)
			require.ErrorContains(t, err, test.want)
			assert.ErrorContains(t, err, fmt.Sprintf("case.yaml:%d: ", test.line))
		})
	}
}
