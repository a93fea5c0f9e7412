title: A minReplicaCount above maxReplicaCount
source: https://github.com/kedacore/keda/issues/5288
cause: >-
  No HPA can have such bounds. Before KEDA 2.20 the object is admitted, and only its status and
  the logs say so.
workaround: Keep minReplicaCount at or below maxReplicaCount, which is 100 if left out.
symptoms:
  - must be less than MaxReplicaCount=
  - minReplicaCount must be less than or equal to maxReplicaCount

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 5
        maxReplicaCount: 3
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: rejected
wantReason: [refused-by-webhook, refused-by-schema]
wantSymptom:
  - must be less than MaxReplicaCount=
  - minReplicaCount must be less than or equal to maxReplicaCount
known:
  - keda: "<2.13"
    outcome: error
    reason: reconcile-fails
    symptom: must be less than MaxReplicaCount=
    cause: Only the operator checks the bounds.
  - keda: ">=2.13, <2.20"
    outcome: error
    reason: reconcile-fails
    symptom: must be less than MaxReplicaCount=
    cause: >-
      From 2.13.0 the webhook checks the bounds (kedacore/keda#5288), but only logs the fault
      until 2.20.0 (kedacore/keda#5954).
