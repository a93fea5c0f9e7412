title: The Jobs of a ScaledJob have a backoffLimitPerIndex
problem: job-field-dropped
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          completionMode: Indexed
          completions: 2
          backoffLimitPerIndex: 1
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Job, fields: {spec.backoffLimitPerIndex: 1}}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.29"
    keda: ">=2.12"
    outcome: wrong
    reason: unmet
    symptom: spec.backoffLimitPerIndex is absent
    cause: The feature gate JobBackoffLimitPerIndex is on from Kubernetes 1.29.
  - keda: "<2.12"
    outcome: wrong
    reason: unmet
    symptom: spec.backoffLimitPerIndex is absent
    cause: KEDA's CRD has the field from 2.12.
