title: A cpu trigger listed before a memory trigger
source: https://github.com/kedacore/keda/issues/5821
cause: >-
  The autoscaling/v1 form of an HPA keeps cpu utilization apart from the other metrics, so it
  comes back last. KEDA compares the lists in order, sees a change, and writes the HPA again.
workaround: List the cpu trigger last.
triggers: [cpu, memory]
symptoms:
  - cpu, memory; stored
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
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
          - {type: memory, metricType: Utilization, metadata: {value: "80"}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.27"
    keda: "<2.13"
    outcome: loop
    reason: hpa-rewritten
    symptom: sent cpu, memory; stored memory, cpu
    cause: >-
      Before 1.27 the API server stores HPAs as autoscaling/v1. Before 2.13.0, which added
      HPASpecChangedPredicate, each change of the HPA's status makes the operator compare and
      write again.
