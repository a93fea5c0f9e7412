title: A prometheus trigger with metricType Utilization
source: https://github.com/kedacore/keda/issues/6786
cause: >-
  Utilization is a share of a pod's requests, which exist only for cpu and memory. The scaler
  refuses it after the object has been admitted.
workaround: Use AverageValue or Value.
symptoms:
  - is unsupported for external metrics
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
            metricType: Utilization
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "5"}

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
known:
  - outcome: error
    reason: reconcile-fails
    symptom: is unsupported for external metrics
    cause: No release up to 2.21 checks at admission that metricType suits the trigger.
