title: A paused object has a value from before the CRD limited it, and another field is edited
problem: stored-value-forbidden
requires: {keda: ">=2.12"} # for the limit

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {autoscaling.keda.sh/paused: "true"}
      spec:
        scaleTargetRef: {name: app}
        maxReplicaCount: 4
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 7200}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
    olderSchema: true
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {autoscaling.keda.sh/paused: "true"}
      spec:
        scaleTargetRef: {name: app}
        maxReplicaCount: 6
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 7200}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: no-hpa
wantReason: paused
known:
  - kubernetes: "<1.30"
    outcome: rejected
    reason: refused-by-schema
    symptom: should be less than or equal to 3600
    cause: The feature gate CRDValidationRatcheting is on from Kubernetes 1.30.
