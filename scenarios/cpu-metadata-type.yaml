title: A cpu trigger with its type inside metadata, the old spelling
problem: cpu-metadata-type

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
wantReason: hpa-created
known:
  - keda: ">=2.18"
    outcome: error
    reason: reconcile-fails
    symptom: The 'type' setting is DEPRECATED and is removed
    cause: 2.18.0 removed the setting (kedacore/keda#6698).
