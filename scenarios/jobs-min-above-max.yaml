title: A ScaledJob has a minReplicaCount of 3, a maxReplicaCount of 2, and a long queue
source: https://github.com/kedacore/keda/issues/4568
cause: >-
  The minimum is cut down to the maximum, and the load may then add a whole maximum on top of it.
  The link is to the report whose fix changed these limits; no report describes this.
workaround: Keep minReplicaCount at or below maxReplicaCount.
class: trap
requires: {keda: ">=2.8"}

steps:
  # A new ScaledJob is polled twice at once, which may start a Job too many.
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        # A poll that came sooner might not yet see the Jobs of the one before.
        pollingInterval: 2
        maxReplicaCount: 2
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
        # A poll that came sooner might not yet see the Jobs of the one before.
        pollingInterval: 2
        minReplicaCount: 3
        maxReplicaCount: 2
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 10
  - expect: {kind: Job, count: 2}

want: created
wantReason: job-ready
known:
  - keda: ">=2.11"
    outcome: wrong
    reason: unmet
    symptom: expected 2 of kind Job, but there are 4
    cause: From 2.11 there are 4 Jobs, twice the maximum.
