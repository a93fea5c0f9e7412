title: A scale-down stabilization window of five hours
source: https://github.com/kedacore/keda/issues/4976
cause: Kubernetes limits an HPA's stabilization window to one hour.
workaround: Set stabilizationWindowSeconds to 3600 or less.
patterns:
  - 'stabilizationWindowSeconds(: Invalid value: \d+: must| in body should) be less than or equal to 3600'

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 18000}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: rejected
wantReason: refused-by-schema
wantSymptom: should be less than or equal to 3600
known:
  - keda: "<2.12"
    outcome: error
    reason: reconcile-fails
    symptom: must be less than or equal to 3600
    cause: >-
      The limit entered the ScaledObject's schema in 2.12.0 (kedacore/keda#4976). Before that,
      only the HPA is refused.
