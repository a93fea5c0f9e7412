title: A fallback on a ScaledObject whose only trigger is cpu
source: https://github.com/kedacore/keda/pull/6346
cause: >-
  Fallback replaces a metric that KEDA serves. cpu and memory reach the HPA without passing
  through KEDA, so for them it never acts.
workaround: Remove fallback, or add an external trigger for it to cover.
triggers: [cpu, memory]
symptoms:
  - at least one trigger (that is not cpu or memory)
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
        fallback: {failureThreshold: 3, replicas: 4}
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70"}}

want: rejected
wantReason: refused-by-webhook
wantSymptom: at least one trigger (that is not cpu or memory)
known:
  - keda: "<2.14"
    outcome: created
    reason: hpa-created
    cause: Nothing checks fallback before 2.14.0 (kedacore/keda#5515).
  - keda: ">=2.14, <2.17"
    outcome: created
    reason: hpa-created
    cause: >-
      The webhook logs the fault and admits the object. From 2.17.0 it returns the error
      (kedacore/keda#6407, kedacore/keda#6538).
