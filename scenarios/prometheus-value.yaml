title: A prometheus trigger with metricType Value
source: https://github.com/kedacore/keda/issues/6045
cause: >-
  This manifest is valid, yet it was reported to fail with an error about a lower-case "value". By
  itself it works; prometheus-value-recreated shows a way to get that error from it.
workaround: None is needed. If the error appears anyway, restart the operator.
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
            metricType: Value
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "5"}

want: created
wantReason: hpa-created
