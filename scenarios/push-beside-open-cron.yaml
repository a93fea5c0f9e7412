title: An external-push trigger goes idle while a cron window is open
source: https://github.com/kedacore/keda/issues/6986
cause: >-
  KEDA acts on a pushed "inactive" without asking the other triggers, and scales to zero until its
  next poll.
workaround: Upgrade to KEDA 2.18, or make cooldownPeriod longer than pollingInterval.
triggers: [external-push]
requires: {keda: ">=2.8"}

steps:
  - metric: 10
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 0
        maxReplicaCount: 8
        pollingInterval: 1
        cooldownPeriod: 0
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: external-push
            metadata: {scalerAddress: "scaler.${STAND_IN}:6000"}
          - type: cron
            metadata: {timezone: UTC, start: "${CRON-1h}", end: "${CRON+1h}", desiredReplicas: "2"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}, stays: true}
  - metric: 0

want: created
wantReason: hpa-created
known:
  - keda: "<2.18"
    outcome: wrong
    reason: unmet
    symptom: 'did not stay: in Deployment app, spec.replicas is 0, not 2'
    cause: The target drops to zero for a moment. Fixed in 2.18.0 (kedacore/keda#7116).
