title: A memory trigger listed before a cpu trigger
source: https://github.com/kedacore/keda/issues/5821
cause: >-
  The harmless order, and the control for cpu-before-memory: the API server
  returns the metrics as KEDA sent them.
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - {type: memory, metricType: Utilization, metadata: {value: "80"}}
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
want: created
