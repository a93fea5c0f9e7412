title: The Jobs of a ScaledJob have a preStop hook that sleeps
source: https://github.com/kubernetes/enhancements/issues/3960
cause: >-
  An older API server or CRD drops sleep, which leaves a hook that does nothing. The ScaledJob is
  ready, but the API server refuses each of its Jobs.
workaround: Use an exec hook that runs sleep, or upgrade.
patterns:
  - 'Job\.batch "[^"]*" is invalid: \S*lifecycle\.preStop: Required value: must specify a handler type'
usualCause: >-
  The preStop hook is empty, or the name of its handler is misspelt.
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: none, lifecycle: {preStop: {sleep: {seconds: 5}}}}]
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.30"
    keda: ">=2.15"
    outcome: error
    reason: job-refused
    symptom: must specify a handler type
    cause: The feature gate PodLifecycleSleepAction is on from Kubernetes 1.30.
  - keda: "<2.15"
    outcome: error
    reason: job-refused
    symptom: must specify a handler type
    cause: KEDA's CRD has the field from 2.15.
