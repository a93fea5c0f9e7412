title: A behavior field is removed by an update that changes nothing else
source: https://github.com/kedacore/keda/issues/5129
cause: >-
  KEDA compares only the fields that the ScaledObject sets, so a removed one does not count as a
  change. Unlike in behavior-removed, no changed annotation makes it rewrite the HPA anyway.
workaround: >-
  Set the field to its default instead of removing it, or delete the HPA so that KEDA builds it
  anew.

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
              scaleDown: {selectPolicy: Min, stabilizationWindowSeconds: 900}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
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
              scaleDown: {selectPolicy: Min}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {spec.behavior.scaleDown.stabilizationWindowSeconds: null}

want: created
known:
  - keda: "<2.18.2"
    outcome: wrong
    cause: From 2.18.2 KEDA compares behavior exactly (kedacore/keda#7291).
