title: The Jobs of a ScaledJob have a podReplacementPolicy
problem: job-field-dropped
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          podReplacementPolicy: Failed
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Job, fields: {spec.podReplacementPolicy: Failed}}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.29"
    keda: ">=2.12"
    outcome: wrong
    reason: unmet
    symptom: spec.podReplacementPolicy is absent
    cause: The feature gate JobPodReplacementPolicy is on from Kubernetes 1.29.
  - kubernetes: "<1.29"
    keda: "<2.12"
    outcome: wrong
    reason: unmet
    symptom: spec.podReplacementPolicy is absent
    cause: KEDA's CRD has the field from 2.12.
  - kubernetes: ">=1.29"
    keda: "<2.12"
    outcome: wrong
    reason: unmet
    symptom: spec.podReplacementPolicy is TerminatingOrFailed
    cause: KEDA's CRD has the field from 2.12, so the Job gets Kubernetes' default.
