title: The maximum of a ScaledJob is raised while its Job runs
source: https://github.com/kedacore/keda/issues/6440
cause: >-
  With the default rollout, KEDA deletes all Jobs at any change of the spec, even one that does not
  concern them. It is documented, and the work under way is lost.
workaround: Set rollout.strategy to gradual.
requires: {keda: ">=2.8"}

steps:
  # A new ScaledJob is polled twice at once, which may start a Job too many.
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 2
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 1
  - expect: {kind: Job, count: 1}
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
  - expect: {kind: Job, count: 1, same: true}

want: created
wantReason: job-ready
known:
  - keda: ">=2.8"
    outcome: wrong
    reason: unmet
    symptom:
      - it was deleted and made anew
      - expected 1 of kind Job, but there are 2
    cause: Every release does so.
