title: A ScaledObject that should restore the replicas of a missing target is deleted
source: https://github.com/kedacore/keda/issues/2872
cause: >-
  The finalizer reads the target's kind from the status, where it was never recorded. Before KEDA
  2.7 the operator panics, and again after each restart.
workaround: Remove the finalizer finalizer.keda.sh from the ScaledObject by hand.
frame: finalizeScaledObject
alone: true

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: missing}
        minReplicaCount: 1
        maxReplicaCount: 6
        advanced: {restoreToOriginalReplicaCount: true}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - delete: {kind: ScaledObject, name: app}

want: deleted
wantReason: released
known:
  - keda: "<2.7"
    outcome: crash
    reason: crashed
    symptom: nil pointer dereference
    cause: From 2.7.0 the finalizer skips a target that it never saw (kedacore/keda#2872).
