title: A paused object has a value from before the CRD limited it, and is deleted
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
  - delete: {kind: ScaledObject, name: app}

want: deleted
wantReason: released
known:
  - kubernetes: "<1.30"
    outcome: error
    reason: reconcile-fails
    symptom: should be less than or equal to 3600
    cause: The feature gate CRDValidationRatcheting is on from Kubernetes 1.30.
