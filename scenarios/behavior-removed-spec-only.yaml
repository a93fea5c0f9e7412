title: A behavior field is removed by an update that changes nothing else
problem: behavior-removed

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
wantReason: hpa-created
known:
  - keda: "<2.18.2"
    outcome: wrong
    reason: unmet
    symptom: stabilizationWindowSeconds is 900, not absent
    cause: >-
      Unlike in behavior-removed, no changed annotation makes KEDA rewrite the HPA anyway. From 2.18.2
      it compares behavior exactly (kedacore/keda#7291).
