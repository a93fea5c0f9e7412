title: The trigger of a formula fails, and the fallback's value is below the activationTarget
source: https://github.com/kedacore/keda/issues/7239
cause: >-
  The value that the fallback makes up, its count times the target, is compared with
  activationTarget like a real reading. The link is to the report whose fix brought this; no report
  describes it.
workaround: Keep activationTarget below the formula's target times the fallback count.
requires: {keda: ">=2.12"}

steps:
  - metric: 20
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
        fallback: {failureThreshold: 1, replicas: 2}
        advanced:
          scalingModifiers: {formula: queue, target: "5", activationTarget: "12", metricType: AverageValue}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            name: queue
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "5"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.19"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 0, not 2
    cause: From 2.19.0 a busy target goes to zero when its server fails.
