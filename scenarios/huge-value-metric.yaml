title: A trigger of the type Value reports 3,000,000,000, with a target of 1
problem: count-overflows
requires: {keda: ">=2.8", architecture: amd64} # On arm64 the count saturates.

steps:
  - pods: ready
  - metric: 3000000000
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
            metricType: Value
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.35"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 1, not 4
    cause: For this type it was fixed in Kubernetes 1.35 (kubernetes/kubernetes#126979).
