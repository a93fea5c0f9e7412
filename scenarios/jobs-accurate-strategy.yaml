title: >-
  A ScaledJob with the accurate strategy has 2 messages, a maximum of 3, and Jobs that are still
  pending
source: https://github.com/kedacore/keda/issues/7329
cause: >-
  When the queue's length and the running Jobs together pass the maximum, KEDA fills up to the
  maximum, and forgets that the pending Jobs will take the waiting messages.
workaround: Upgrade to KEDA 2.19, or keep maxReplicaCount at twice the longest queue.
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
        maxReplicaCount: 3
        scalingStrategy: {strategy: accurate}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 2
  - expect: {kind: Job, count: 2}

want: created
wantReason: job-ready
known:
  - keda: "<2.19"
    outcome: wrong
    reason: unmet
    symptom: expected 2 of kind Job, but there are 3
    cause: The second poll starts a third Job. Fixed in 2.19.0 (kedacore/keda#7417).
