title: The Jobs of a ScaledJob have a successPolicy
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
          successPolicy: {rules: [{succeededCount: 1}]}
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Job, fields: {"spec.successPolicy.rules[0].succeededCount": 1}}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.31"
    keda: ">=2.16"
    outcome: wrong
    reason: unmet
    symptom: spec.successPolicy.rules[0].succeededCount is absent
    cause: The feature gate JobSuccessPolicy is on from Kubernetes 1.31.
  - keda: "<2.16"
    outcome: wrong
    reason: unmet
    symptom: spec.successPolicy.rules[0].succeededCount is absent
    cause: KEDA's CRD has the field from 2.16.
