title: >-
  A behavior field is removed by an update that also changes an annotation, as kubectl apply does
problem: behavior-removed

steps:
  # The annotation stands for the last-applied-configuration that kubectl apply keeps.
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {example.com/revision: "1"}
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
      metadata:
        name: app
        annotations: {example.com/revision: "2"}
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
  - keda: "<2.13"
    outcome: wrong
    reason: unmet
    symptom: stabilizationWindowSeconds is 900, not absent
    cause: >-
      From 2.13.0, updateHPAIfNeeded rewrites the whole HPA when an annotation differs, which
      takes the field out as a side effect.
