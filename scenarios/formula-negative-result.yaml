title: A formula subtracts 5 from a trigger that reports 1
problem: negative-metric
requires: {keda: ">=2.12"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        advanced:
          scalingModifiers: {formula: jobs - 5, target: "1"}
        triggers:
          - type: prometheus
            name: jobs
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.34"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 4, not 1
    cause: >-
      Kubernetes 1.34 brought it (kedacore/keda#7475). KEDA 2.20.2 raises each trigger's value to 0,
      but not the formula's.
