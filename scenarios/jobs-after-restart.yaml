title: The operator restarts while a ScaledJob's Jobs are running
source: https://github.com/kedacore/keda/issues/5656
cause: >-
  Each reconcile deletes all the Jobs of a ScaledJob, as if its spec had changed, and a restart
  reconciles every object.
workaround: Set rollout.strategy to gradual (rolloutStrategy before 2.8), or upgrade to KEDA 2.14.1.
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
        pollingInterval: 1
        maxReplicaCount: 2
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 2
  - expect: {kind: Job, count: 2}
  - restart: operator
  - expect: {kind: Job, count: 2, same: true}

want: created
wantReason: job-ready
known:
  - keda: "<2.14.1"
    outcome: wrong
    reason: unmet
    symptom: expected the same Job as before
    cause: The running Jobs are deleted, and others start in their place. Fixed in 2.14.1.
