title: maxReplicas in place of maxReplicaCount
problem: unknown-field
class: trap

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
  - expect: {warning: 'unknown field "spec.maxReplicas"'}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.25"
    outcome: wrong
    reason: unmet
    symptom: no admission warning has
    cause: The feature gate ServerSideFieldValidation is on from Kubernetes 1.25.
