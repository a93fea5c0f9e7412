title: A Job passes its deadline, its pod ends slowly, and maxReplicaCount is 1
source: https://github.com/kubernetes/kubernetes/pull/125510
cause: >-
  The Job controller marks the Job failed as soon as it has deleted the pod. KEDA starts the next
  Job while that pod still runs, so more run than the maximum allows.
workaround: Upgrade to Kubernetes 1.31, or keep terminationGracePeriodSeconds short.
requires: {keda: ">=2.8"}

steps:
  - pods: end-slowly
  # A new ScaledJob is polled twice at once, which may start a Job too many.
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          activeDeadlineSeconds: 2
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 2
        rolloutStrategy: gradual
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 1
  # Later Jobs get no deadline, so that their number comes to rest.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 2
        rolloutStrategy: gradual
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {event: Deleted pod}
  - expect: {kind: Pod, count: 1}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.31"
    outcome: wrong
    reason: unmet
    symptom: expected 1 of kind Pod
    cause: >-
      From Kubernetes 1.31 a Job fails only once its pods have ended, so the next one comes later.
