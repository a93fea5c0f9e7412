package input

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keda-compat/keda-compat/e2e/internal/input/subject"
	"github.com/keda-compat/keda-compat/e2e/internal/judge/trace"
	"github.com/keda-compat/keda-compat/internal/keda"
	"github.com/keda-compat/keda-compat/matrix"
	"github.com/keda-compat/keda-compat/scenarios"
)

// steps lists what a subject applies; a question mark means that the step may be rejected.
func steps(s subject.Subject) (found []string) {
	for _, step := range s.Scenario.Steps {
		name := step.Apply.Kind + " " + step.Apply.Name
		if step.MayBeRejected {
			name += "?"
		}
		found = append(found, name)
	}
	return found
}

// applied returns the JSON that the cluster gets for one step.
func applied(t *testing.T, s subject.Subject, name string) string {
	t.Helper()
	for _, step := range s.Scenario.Steps {
		if step.Apply.Kind+" "+step.Apply.Name == name {
			return string(step.Apply.Expand(scenarios.Values{Namespace: "fresh"}))
		}
	}
	require.Failf(t, "no such step", "%s is not among %v", name, steps(s))
	return ""
}

func deployment(metadata, container string) string {
	return object("apps/v1", "Deployment", metadata, "spec: {template: {spec: {containers: [{name: main, "+container+"}]}}}")
}

func TestTheUsersObjectIsNotMended(t *testing.T) {
	s := mustRead(t, scaledObject("name: a", "name: app", `{metadata: {value: 60, tls: yes, mode: 010, id: 9007199254740993, q: "$${NAMESPACE} $$$${x}"}, typo: 1}`)).Subjects()[0]
	assert.Contains(t, applied(t, s, "ScaledObject a"), `{"metadata":{"id":9007199254740993,"mode":8,"q":"${NAMESPACE} $${x}","tls":true,"value":60},"typo":1}`)
}

func TestADumpLosesItsTiesToTheCluster(t *testing.T) {
	s := mustRead(t,
		scaledObject(`name: a, namespace: shop, uid: u, resourceVersion: "7", finalizers: [f], ownerReferences: [{}], managedFields: [{}],
  deletionTimestamp: t, labels: {team: x}, annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}`, "name: app", "")+"status: {hpaName: h}\n",
		deployment("name: app, namespace: shop", "envFrom: [{secretRef: {name: token}}]"),
		object("v1", "Secret", "name: token, namespace: shop", "type: kubernetes.io/service-account-token\nimmutable: true"),
		object("autoscaling/v2", "HorizontalPodAutoscaler", "name: keda-hpa-a, namespace: shop, ownerReferences: [{kind: ScaledObject}]", "spec: {scaleTargetRef: {name: app}}"),
		object("autoscaling/v1", "HorizontalPodAutoscaler", "name: own, namespace: shop", "spec: {scaleTargetRef: {name: app}}"),
		object("autoscaling/v1", "HorizontalPodAutoscaler", "name: unrelated, namespace: shop", "spec: {scaleTargetRef: {name: web}}"),
	).Subjects()[0]
	assert.Equal(t, []string{"Secret token", "Deployment app", "HorizontalPodAutoscaler own", "ScaledObject a"}, steps(s))
	assert.Contains(t, applied(t, s, "ScaledObject a"), `"metadata":{"labels":{"team":"x"},"name":"a"}`)
	assert.NotContains(t, applied(t, s, "ScaledObject a"), "status")
	assert.JSONEq(t, `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "token"}}`, applied(t, s, "Secret token"))
	assert.Nil(t, s.Supplied)
}

func TestMadeUpTargets(t *testing.T) {
	for target, want := range map[string][]string{
		"name: web":                    {"Deployment web"},
		"name: web, kind: statefulset": {"StatefulSet web"},
		"name: web, kind: Rollout, apiVersion: argoproj.io/v1alpha1": {"CustomResourceDefinition rollouts.argoproj.io", "Rollout web"},
		"name: web, kind: Rollout":                                   {},
		"name: web, kind: Job, apiVersion: batch/v1":                 {},
		"name: Not_A_Name":                                           {},
	} {
		s := mustRead(t, scaledObject("name: a", target, cron)).Subjects()[0]
		assert.Equal(t, append(want, "ScaledObject a"), steps(s), target)
		assert.Len(t, s.Supplied, len(want), target)
	}
	s := mustRead(t, scaledObject("name: a", "name: web, envSourceContainerName: proxy", "{type: cpu, metadata: {containerName: worker}}")).Subjects()[0]
	assert.Regexp(t, `"name":"proxy".*"name":"worker"`, applied(t, s, "Deployment web"))
}

func TestSubjectsShareOneDefinitionOfAKind(t *testing.T) {
	subjects := mustRead(t,
		scaledObject("name: a", "name: a, kind: Pool, apiVersion: x.k8s.io/v1", cron),
		scaledObject("name: b", "name: b, kind: Pool, apiVersion: x.k8s.io/v2", cron)).Subjects()
	definition := applied(t, subjects[0], "CustomResourceDefinition pools.x.k8s.io")
	assert.Equal(t, definition, applied(t, subjects[1], "CustomResourceDefinition pools.x.k8s.io"))
	assert.Regexp(t, `api-approved.*"name":"v1".*"name":"v2"`, definition)
}

func TestTheUsersDefinitionDecidesWhetherAKindScales(t *testing.T) {
	s := mustRead(t, scaledObject("name: a", "name: a, kind: Pool, apiVersion: x.io/v1", cron),
		object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "name: ponds.x.io", "spec: {group: x.io, names: {kind: Pool, plural: ponds}, versions: [{name: v1}]}")).Subjects()[0]
	assert.NotContains(t, applied(t, s, "CustomResourceDefinition ponds.x.io"), "scale")
}

func TestNamespacesStayApart(t *testing.T) {
	subjects := mustRead(t, scaledObject("name: a, namespace: one", "name: app", cron), scaledObject("name: a, namespace: two", "name: app", cron),
		deployment("name: app, namespace: two", "image: two"), deployment("name: app", "image: default")).Subjects()
	assert.Contains(t, applied(t, subjects[0], "Deployment app"), "pause")
	assert.Contains(t, applied(t, subjects[1], "Deployment app"), `"image":"two"`)
}

func TestAChartsObjectsWithoutANamespaceJoinTheRest(t *testing.T) {
	s := mustRead(t, scaledObject("name: a, namespace: shop", "name: app", cron), deployment("name: app", "image: own")).Subjects()[0]
	assert.Contains(t, applied(t, s, "Deployment app"), `"image":"own"`)
}

func TestRivalsAreTriedTogetherInOrder(t *testing.T) {
	var documents []string
	for i := range 6 {
		documents = append(documents, scaledObject(fmt.Sprint("name: r", i), "name: app", cron))
	}
	subjects := mustRead(t, append(documents, scaledObject("name: apart", "name: web", cron))...).Subjects()
	assert.Equal(t, []string{"Deployment app", "ScaledObject r0?", "ScaledObject r1", "ScaledObject r2?"}, steps(subjects[1]))
	assert.Equal(t, []string{"Deployment app", "ScaledObject r0?", "ScaledObject r1?", "ScaledObject r2?", "ScaledObject r5"}, steps(subjects[5]))
	assert.Equal(t, []string{"Deployment web", "ScaledObject apart"}, steps(subjects[6]))
}

func TestEnvironment(t *testing.T) {
	s := mustRead(t,
		scaledObject("name: a", "name: app", "{metadata: {hostFromEnv: HOST, passwordFromEnv: PASSWORD, topicFromEnv: APP_TOPIC}}"),
		deployment("name: app", `envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: extra, optional: true}}],
  env: [{name: HOST, value: db.corp}, {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}]`),
		object("v1", "ConfigMap", "name: settings", "data: {TOPIC: orders}")).Subjects()[0]
	assert.Equal(t, []string{"Secret db", "ConfigMap settings", "Deployment app", "ScaledObject a"}, steps(s))
	assert.Equal(t, []trace.Credential{absent(`the value of the variable "PASSWORD"`, "password")}, s.Missing)
	assert.Equal(t, []string{`an empty Secret "db", which a container's environment names`}, s.Supplied)
}

func TestAuthentication(t *testing.T) {
	s := mustRead(t,
		scaledObject("name: a, namespace: shop", "name: app", `{authenticationRef: {name: gone}}, {authenticationRef: {name: cloud}},
  {authenticationRef: {name: shared, kind: ClusterTriggerAuthentication}}`),
		object(keda.APIVersion, keda.TriggerAuthentication, "name: cloud, namespace: shop", "spec: {podIdentity: {provider: aws-eks}, hashiCorpVault: {secrets: [{parameter: token}]}}"),
		object(keda.APIVersion, keda.ClusterTriggerAuthentication, "name: shared", "spec: {secretTargetRef: [{parameter: host, name: mq, key: url}, {parameter: ca, name: mq, key: ca}]}"),
		object("v1", "Secret", "name: mq, namespace: keda-system", "stringData: {url: amqp://mq}")).Subjects()[0]
	assert.Equal(t, []string{"Secret mq", "ServiceAccount default?", "TriggerAuthentication cloud", "ClusterTriggerAuthentication shared", "Deployment app", "ScaledObject a"}, steps(s))
	assert.Contains(t, applied(t, s, "Secret mq"), `"namespace":"keda"`)
	assert.Equal(t, []trace.Credential{
		absent(`TriggerAuthentication "gone"`, trace.AnyParameter),
		absent(`access to the hashiCorpVault of TriggerAuthentication "cloud"`, "token", trace.Identity),
		absent(`access to the podIdentity of TriggerAuthentication "cloud"`, trace.Identity),
	}, s.Missing)
	assert.Len(t, s.Contradictions, 1, "the Secret has no key ca")
}

func TestAPausedObjectWantsNoHPA(t *testing.T) {
	for annotation, want := range map[string]matrix.Outcome{
		`paused: "true"`: matrix.NoHPA, `paused-replicas: "0"`: matrix.NoHPA, `paused: "false"`: matrix.Created, `paused-scale-in: "true"`: matrix.Created,
	} {
		s := mustRead(t, scaledObject("name: a, annotations: {autoscaling.keda.sh/"+annotation+"}", "name: app", cron)).Subjects()[0]
		assert.Equal(t, want, s.Scenario.Want, annotation)
	}
}

func absent(name string, parameters ...string) trace.Credential {
	return trace.Credential{Name: name, Parameters: parameters}
}
