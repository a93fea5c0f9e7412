title: Two cpu triggers, both of type Utilization
source: https://github.com/kedacore/keda/issues/5821
cause: >-
  The autoscaling/v1 form of an HPA has room for one cpu utilization, so the second is lost. KEDA
  misses it and writes the HPA again.
workaround: Keep only the trigger with the lower value, which decides anyway.
triggers: [cpu]
symptoms:
  - cpu, cpu; stored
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
          - {type: cpu, metricType: Utilization, metadata: {value: "50"}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.27"
    keda: "<2.13"
    outcome: loop
    reason: hpa-rewritten
    symptom: sent cpu, cpu; stored cpu
    cause: >-
      Before 1.27 the API server stores HPAs as autoscaling/v1. Before 2.13.0, which added
      HPASpecChangedPredicate, each change of the HPA's status makes the operator compare and
      write again.
