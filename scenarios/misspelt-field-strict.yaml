title: maxReplicas in place of maxReplicaCount, with strict field validation
problem: unknown-field

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicas: 6
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
    strict: true

want: rejected
wantReason: refused-by-schema
wantSymptom: strict decoding error
known:
  - kubernetes: "<1.25"
    outcome: created
    reason: hpa-created
    cause: The feature gate ServerSideFieldValidation is on from Kubernetes 1.25.
