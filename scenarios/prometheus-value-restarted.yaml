title: The operator restarts after a mistyped ScaledObject was recreated
source: https://github.com/kedacore/keda/issues/6045
cause: >-
  The stale scaler of prometheus-value-recreated lives only in memory. Every upgrade restarts the
  operator, so any upgrade looks like a fix.
workaround: >-
  None is needed: the restart is the cure.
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
  - restart: operator

want: created
wantReason: hpa-created
