title: The server fails while the target is at zero, and the fallback count is 0
source: https://github.com/kedacore/keda/issues/7239
cause: >-
  A trigger in fallback counts as active, whatever the fallback count. The link is to the report
  whose fix brought this; no report describes it.
workaround: >-
  Leave the fallback out: a failing trigger then keeps the count that the target has.
requires: {keda: ">=2.8"}

steps:
  - metric: 0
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
        fallback: {failureThreshold: 1, replicas: 0}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}

want: created
wantReason: hpa-created
known:
  - keda: "2.17.0"
    outcome: rejected
    reason: refused-by-webhook
    symptom: at least one trigger (that is not cpu or memory)
    problem: fallback-needs-metric-type
    cause: Fixed in 2.17.1 (kedacore/keda#6696).
  - keda: ">=2.19"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 1, not 0
    cause: From 2.19.0 the target rises to 1 for as long as the server fails.
