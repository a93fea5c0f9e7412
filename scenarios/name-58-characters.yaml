title: A ScaledObject whose name has 58 characters
source: https://github.com/kedacore/keda/pull/7762
cause: >-
  With the prefix keda-hpa-, the name of the HPA has more than 63 characters. Kubernetes accepts
  that, but the webhook of KEDA 2.20 and later does not.
workaround: >-
  Keep the name to 54 characters, or set a shorter one in
  spec.advanced.horizontalPodAutoscalerConfig.name.
symptoms:
  - set spec.advanced.horizontalPodAutoscalerConfig.name to a shorter name

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: invoice-export-worker-for-the-northern-europe-region-queue}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.20"
    outcome: rejected
    reason: refused-by-webhook
    symptom: must be no more than 63 characters
    cause: >-
      2.20.0 limits the HPA's name to 63 characters (kedacore/keda#7762), which also refuses names
      of 55 to 63 characters that worked before.
