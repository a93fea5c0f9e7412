title: A Prometheus query gives NaN
problem: negative-metric
requires: {keda: ">=2.8", architecture: amd64} # On arm64 NaN becomes 0.

steps:
  - metric: NaN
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
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.34"
    keda: "<2.20.2"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 4, not 1
    cause: Kubernetes 1.34 brought it (kedacore/keda#7475).
