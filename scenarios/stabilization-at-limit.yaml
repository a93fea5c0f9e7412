title: A scale-down stabilization window of exactly one hour
source: https://github.com/kedacore/keda/issues/4976
cause: One hour is the longest window that Kubernetes allows, so KEDA's schema must allow it too.
workaround: None is needed.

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
              scaleDown: {stabilizationWindowSeconds: 3600}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {spec.behavior.scaleDown.stabilizationWindowSeconds: 3600}

want: created
wantReason: hpa-created
