title: A ScaledJob makes suspended Jobs, for a queueing system to start
problem: job-field-dropped
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          suspend: true
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Job, fields: {spec.suspend: true}}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.22"
    outcome: wrong
    reason: unmet
    symptom: spec.suspend is absent
    cause: The feature gate SuspendJob is on from Kubernetes 1.22.
