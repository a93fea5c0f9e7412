title: A trigger's server answers, then fails, and the target goes to the fallback count
problem: fallback-serves-zero

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 4}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              # A wrong fallback metric then shows at once, and not after five minutes.
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 2
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
  - metric: fail
  # Some releases also set the count at each poll, so the target can show it while the HPA disagrees.
  - expect: {kind: HorizontalPodAutoscaler, name: keda-hpa-app, fields: {status.desiredReplicas: 4}}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.8, <2.10"
    outcome: wrong
    reason: unmet
    symptom: status.desiredReplicas is 1, not 4
    cause: >-
      2.8.0 began to keep targets in thousandths (kedacore/keda#3135). The fallback reads such a
      target as 0 and serves the HPA 0, until 2.10.0 (kedacore/keda#4249).
  - keda: "2.17.0"
    outcome: rejected
    reason: refused-by-webhook
    symptom: at least one trigger (that is not cpu or memory)
    problem: fallback-needs-metric-type
    cause: Fixed in 2.17.1 (kedacore/keda#6696).
