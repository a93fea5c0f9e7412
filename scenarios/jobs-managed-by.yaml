title: The Jobs of a ScaledJob are managed by another controller
problem: job-field-dropped
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledJob
      metadata: {name: app}
      spec:
        jobTargetRef:
          managedBy: example.com/queue
          template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}
        maxReplicaCount: 1
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Job, fields: {spec.managedBy: example.com/queue}}

want: created
wantReason: job-ready
known:
  - kubernetes: "<1.32"
    keda: ">=2.16"
    outcome: wrong
    reason: unmet
    symptom: spec.managedBy is absent
    cause: The feature gate JobManagedBy is on from Kubernetes 1.32.
  - keda: "<2.16"
    outcome: wrong
    reason: unmet
    symptom: spec.managedBy is absent
    cause: KEDA's CRD has the field from 2.16.
