title: A scale-down tolerance in the behavior of the HPA
source: https://github.com/kedacore/keda/issues/5486
cause: >-
  The field is dropped without an error, and the cluster's own tolerance applies. KEDA's schema
  has it from 2.18, and up to Kubernetes 1.34 the HPA keeps it only with the feature gate
  HPAConfigurableTolerance.
workaround: Use KEDA 2.18 or later, on Kubernetes 1.35 or later, or from 1.33 with that gate turned on.
patterns:
  - '(has no |unknown field ")[\w.]*behavior\.scale(Up|Down)\.tolerance'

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
              scaleDown: {tolerance: "0.02"}
        triggers:
          - type: cron
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "3"}

want: created
wantReason: hpa-created
