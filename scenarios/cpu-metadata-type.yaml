title: A cpu trigger with its type inside metadata, the old spelling
source: https://github.com/kedacore/keda/issues/2844
cause: >-
  metadata.type was deprecated in KEDA 2.7 and removed in 2.18. An object that uses it is still
  admitted, and then fails in the operator.
workaround: Replace metadata.type with metricType, beside the type of the trigger.
triggers: [cpu, memory]
symptoms:
  - "scaler cpu info: The 'type' setting is DEPRECATED and is removed"
  - "scaler memory info: The 'type' setting is DEPRECATED and is removed"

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
          - {type: cpu, metadata: {type: Utilization, value: "70"}}

want: created
known:
  - keda: ">=2.18"
    outcome: error
    cause: 2.18.0 removed the setting (kedacore/keda#6698).
