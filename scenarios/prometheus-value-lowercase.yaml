title: A prometheus trigger with metricType value, in lower case
source: https://github.com/kedacore/keda/issues/6045
cause: >-
  KEDA copies metricType into the HPA unchecked, and the API server accepts only the capitalised
  names.
workaround: >-
  Write Value or AverageValue. Edit the ScaledObject in place: before KEDA 2.21, deleting and
  recreating it keeps the error.
symptoms:
  - must be either Utilization, Value, or AverageValue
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

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
known:
  - outcome: error
    reason: reconcile-fails
    symptom: must be either Utilization, Value, or AverageValue
    cause: >-
      No release up to 2.21 checks the spelling of metricType, in its schema or in its webhook.
