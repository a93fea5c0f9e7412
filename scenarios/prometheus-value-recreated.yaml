title: A ScaledObject with a mistyped metricType is deleted and created again, corrected
source: https://github.com/kedacore/keda/issues/6045
cause: >-
  The operator caches an object's scalers by name and generation. The new object has the name and
  generation of the deleted one, so its HPA is built from the old, mistyped trigger.
workaround: Restart the operator, or change anything in the spec.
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
          - type: prometheus
            metricType: value
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "5"}
  - delete: {kind: ScaledObject, name: app}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - type: prometheus
            metricType: Value
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "5"}

want: created
wantReason: hpa-created
known:
  - keda: "<2.21"
    outcome: error
    reason: reconcile-fails
    symptom: must be either Utilization, Value, or AverageValue
    cause: >-
      Deleting an object clears its cached scalers only if its scale loop had started, which a
      refused HPA prevents. From 2.21.0, DeleteScalableObject always clears them.
