title: Both triggers of a scalingModifiers formula fail, and there is a fallback
source: https://github.com/kedacore/keda/issues/5371
cause: >-
  KEDA serves the HPA one fallback value for each trigger. The HPA adds them up, and the operator
  writes the plain fallback count back at each poll.
workaround: Upgrade to KEDA 2.14, or use the triggers without a formula.
requires: {keda: ">=2.12"}

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 3}
        advanced:
          scalingModifiers: {formula: orders + refunds, target: "1", metricType: AverageValue}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
              scaleUp: {policies: [{type: Pods, value: 10, periodSeconds: 1}]}
        triggers:
          - type: metrics-api
            name: orders
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
          - type: metrics-api
            name: refunds
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: fail
  - expect: {kind: HorizontalPodAutoscaler, name: keda-hpa-app, fields: {status.desiredReplicas: 3}}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: "<2.14"
    outcome: wrong
    reason: [unmet, flapping]
    symptom:
      - status.desiredReplicas is 6, not 3
      - between status.desiredReplicas 3 and status.desiredReplicas 6
    cause: >-
      The target flaps between the fallback count and twice as many. Fixed in 2.14.0
      (kedacore/keda#5666).
