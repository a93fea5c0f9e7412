title: A ScaledJob with an ordinary pod, in a namespace that enforces the restricted standard
source: https://github.com/kubernetes/enhancements/issues/2579
cause: >-
  The API server admits the Jobs and refuses their pods. KEDA counts those Jobs as running, so they
  fill the maximum and nothing takes the work.
workaround: >-
  Give the Job's template the securityContext that the standard demands, and delete the Jobs that
  have no pods.
symptoms:
  - violates PodSecurity
usualCause: >-
  The pod asks for more than its namespace allows, whoever made it. The message lists the fields
  to change.
class: trap
requires: {keda: ">=2.8"}

steps:
  - namespaceLabels: {pod-security.kubernetes.io/enforce: restricted}
  - pods: ready
  # A new ScaledJob is polled twice at once, which may start a Job too many.
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 2
        pollingInterval: 2
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 2
  - expect: {kind: Job, count: 2}
  - expect: {kind: Pod, count: 2}

want: created
wantReason: job-ready
known:
  - kubernetes: ">=1.23"
    outcome: wrong
    reason: unmet
    symptom: expected 2 of kind Pod, but there are 0
    cause: Pod Security Admission is on from Kubernetes 1.23.
