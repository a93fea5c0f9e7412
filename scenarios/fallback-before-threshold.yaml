title: A server fails a few times, far fewer than failureThreshold, and recovers
source: https://github.com/kedacore/keda/issues/6053
cause: >-
  The operator's own poll sets the fallback count at the first failure, without looking at the
  threshold.
workaround: Upgrade to KEDA 2.17.1. Before that, choose a fallback count that a short outage can afford.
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
        fallback: {failureThreshold: 1000, replicas: 5}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}, stays: true}
  - {metric: fail, times: 3}

want: created
wantReason: hpa-created
known:
  - keda: "<2.17"
    outcome: wrong
    reason: unmet
    symptom: 'did not stay: in Deployment app, spec.replicas is 5, not 1'
    cause: The target goes to the fallback count at once. Fixed in 2.17.0 (kedacore/keda#6520).
  - keda: "2.17.0"
    outcome: rejected
    reason: refused-by-webhook
    symptom: at least one trigger (that is not cpu or memory)
    problem: fallback-needs-metric-type
    cause: Fixed in 2.17.1 (kedacore/keda#6696).
