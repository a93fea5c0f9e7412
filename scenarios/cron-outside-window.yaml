title: The target is scaled up by hand while its only cron window is closed
source: https://github.com/kedacore/keda/issues/6045
cause: >-
  A closed window does not switch autoscaling off. The HPA stays in charge and takes the target
  back to minReplicaCount, as designed.
workaround: >-
  To hold a count of your own, raise minReplicaCount or set the annotation
  autoscaling.keda.sh/paused-replicas.
triggers: [cron]

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        pollingInterval: 1
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - scale: 4
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}

want: created
wantReason: hpa-created
