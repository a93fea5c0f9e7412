title: A ScaledObject asks to take over an existing HPA without naming it
source: https://github.com/kedacore/keda/issues/7254
cause: >-
  The annotation transfer-hpa-ownership works only together with the name of the HPA. Without the
  name, KEDA would put a second HPA on the target.
workaround: >-
  Put the existing HPA's name in spec.advanced.horizontalPodAutoscalerConfig.name, on KEDA 2.11 or
  later.
symptoms:
  - must be specified by name in advanced settings to enable ownership transfer
frame: verifyHpas
alone: true

steps:
  - apply:
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata: {name: existing}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}
        maxReplicas: 6
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: app
        annotations: {scaledobject.keda.sh/transfer-hpa-ownership: "true"}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}
  - expect: {kind: HorizontalPodAutoscaler, count: 1}

want: rejected
wantReason: refused-by-webhook
wantSymptom:
  - is already managed by the hpa
  - must be specified by name in advanced settings
known:
  - keda: "<2.10"
    outcome: wrong
    reason: unmet
    symptom: expected 1 of kind HorizontalPodAutoscaler, but there are 2
    cause: Nothing looks for another HPA before the webhook of 2.10.0 (kedacore/keda#3755).
  - keda: ">=2.11, <2.18.2"
    outcome: crash
    reason: crashed
    symptom: nil pointer dereference
    cause: >-
      From 2.11.0 (kedacore/keda#4457) the webhook reads the name through a nil pointer and
      panics. Fixed in 2.18.2 (kedacore/keda#7254).
