title: One of a formula's two triggers fails, and there is no fallback
source: https://github.com/kedacore/keda/issues/5666
cause: >-
  The formula is worked out over the triggers that answered, with 0 for the other. The link is to
  the report whose fix ended this too.
workaround: >-
  Upgrade to KEDA 2.14, or use the triggers without a formula: the HPA does not scale down while a
  metric is missing.
requires: {keda: ">=2.12"}

steps:
  - metric: 2
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        advanced:
          scalingModifiers: {formula: orders + refunds, target: "1"}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            name: orders
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
          - type: metrics-api
            name: refunds
            metadata: {url: "${METRIC_SERVER}/refunds/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}
  - {metric: fail, of: refunds}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - keda: "<2.14"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 2, not 4
    cause: The target scales down during the outage. Fixed in 2.14.0.
