title: One trigger falls back to 2 replicas while a cpu trigger asks for 6
source: https://github.com/kedacore/keda/issues/6659
cause: >-
  The operator writes the fallback count into the target at each poll, over the higher count that
  the HPA has worked out from the other metric.
workaround: Upgrade to KEDA 2.17.1, or set the fallback count as high as the other metric may ask for.
triggers: [cpu, memory]
requires: {keda: ">=2.8"}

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
        fallback: {failureThreshold: 1, replicas: 2}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
              scaleUp: {policies: [{type: Pods, value: 10, periodSeconds: 1}]}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
          - {type: cpu, metricType: Utilization, metadata: {value: "50"}}
  - readings: {cpu: 300}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 6}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 6}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.11, <2.17"
    outcome: wrong
    reason: flapping
    symptom: between spec.replicas 2 and spec.replicas 6
    cause: >-
      From 2.11.0 a cpu trigger no longer counts as active, so the operator falls back by itself.
      Fixed in 2.17.0 (kedacore/keda#6520).
  - keda: "2.17.0"
    outcome: rejected
    reason: refused-by-webhook
    symptom: at least one trigger (that is not cpu or memory)
    problem: fallback-needs-metric-type
    cause: Fixed in 2.17.1 (kedacore/keda#6696).
