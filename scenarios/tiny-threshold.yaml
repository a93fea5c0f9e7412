title: A threshold is below one thousandth, as for a ratio of errors
source: https://github.com/kedacore/keda/issues/2729
foundBy: explore
cause: >-
  KEDA keeps a target in whole thousandths, so this one becomes 0, and the API server refuses
  the HPA. The link is to the request for decimal targets; no report found.
workaround: Multiply both the query and the threshold by a thousand or more.
patterns:
  - 'external\.target\.(averageValue|value): Invalid value: (resource\.Quantity\{i:resource\.int64Amount\{value:0,|"0": must be positive)'
usualCause: >-
  The threshold of a trigger is 0.
requires: {keda: ">=2.8"} # for decimals

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        triggers:
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: errors, query: errors, threshold: "0.0001"}

want: created
wantReason: hpa-created
known:
  - outcome: error
    reason: reconcile-fails
    symptom: must be positive
    cause: No release keeps more than three decimals.
