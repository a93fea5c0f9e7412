title: A cpu trigger of type Value, beside an external trigger
source: https://github.com/kedacore/keda/issues/2200
cause: >-
  An HPA can aim at a utilization or an average value of cpu, but not at a total. KEDA admits the
  ScaledObject and then builds no HPA, so the other triggers do nothing either.
workaround: Give a cpu or memory trigger the type Utilization or AverageValue.
triggers: [cpu, memory]
patterns:
  - 'resource\.target\.averageUtilization: Required value: must set either a target raw value'
  - '(cpu|memory) metadata: unsupported metric type, allowed values are ''Utilization'' or ''AverageValue'''
  - 'parameter "type" value "Value" must be one of \[Utilization AverageValue\]'
usualCause: >-
  The type of a cpu or memory trigger is misspelt. It must be Utilization or AverageValue.

steps:
  # The type is in metadata, as reported: KEDA 2.4 has no metricType.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: cpu, metadata: {type: Value, value: 500m}}
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: backlog, query: backlog, threshold: "5"}

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
known:
  - keda: "<2.5"
    outcome: error
    reason: reconcile-fails
    symptom: must set either a target raw value or a target utilization
    cause: KEDA passes the type on, and the API server refuses the HPA.
  - keda: ">=2.5, <2.18"
    outcome: error
    reason: reconcile-fails
    symptom:
      - allowed values are 'Utilization' or 'AverageValue'
      - must be one of [Utilization AverageValue]
    cause: >-
      2.5.0 dropped the type from the scaler (kedacore/keda#2218), but nothing checks it at
      admission.
  - keda: ">=2.18"
    outcome: error
    reason: reconcile-fails
    symptom: The 'type' setting is DEPRECATED and is removed
    problem: cpu-metadata-type
    cause: >-
      2.18.0 removed metadata.type altogether (kedacore/keda#6698), and nothing checks for it at
      admission.
