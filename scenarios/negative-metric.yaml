title: A trigger reports -1
problem: negative-metric
requires: {keda: ">=2.8"}

steps:
  - metric: -1
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.34"
    keda: "<2.20.2"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 4, not 1
    cause: Kubernetes 1.34 brought it. From 2.20.2 KEDA raises the value to 0 (kedacore/keda#7880).
