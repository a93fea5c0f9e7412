title: A formula multiplies a queue's length by a cron trigger whose window is closed
source: https://github.com/kedacore/keda/issues/6886
cause: Outside its window a cron trigger reports 1 and not 0, so the product is the queue's length.
workaround: >-
  Upgrade to KEDA 2.18, or give the trigger a desiredReplicas of 2 and test in the formula whether
  it is above 1.
triggers: [cron]
requires: {keda: ">=2.12"}

steps:
  - metric: 4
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
          scalingModifiers: {formula: queue * office, target: "1"}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            name: queue
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
          - type: cron
            name: office
            metadata: {timezone: UTC, start: "${CRON+2h}", end: "${CRON+3h}", desiredReplicas: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}

want: created
wantReason: hpa-created
known:
  - keda: "<2.18"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 4, not 0
    cause: The target scales as if the window were open. Fixed in 2.18.0.
