title: A prometheus threshold with a fraction
source: https://github.com/kedacore/keda/issues/2729
cause: Before KEDA 2.8, thresholds and metrics are whole numbers.
workaround: >-
  Multiply the query and the threshold by the same factor, so that the threshold is whole.
patterns:
  - 'error parsing threshold: strconv\.Atoi: parsing "\d*\.\d+"'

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
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "2.5"}

want: created
wantReason: hpa-created
known:
  - keda: "<2.8"
    outcome: error
    reason: reconcile-fails
    symptom: 'error parsing threshold: strconv.Atoi'
    cause: 2.8.0 began to keep metrics in thousandths (kedacore/keda#3135).
