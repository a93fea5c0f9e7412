title: A memory trigger listed before a cpu trigger
source: https://github.com/kedacore/keda/issues/5821
cause: With cpu last, every API server returns the metrics in the order in which KEDA sent them.
workaround: >-
  None is needed: this order is the cure for cpu-before-memory.
triggers: [cpu, memory]
requires: {keda: ">=2.7"} # for metricType

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: memory, metricType: Utilization, metadata: {value: "80"}}
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}

want: created
wantReason: hpa-created
