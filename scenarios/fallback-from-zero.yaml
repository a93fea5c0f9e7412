title: The server fails while the target is at zero, and there is a fallback
source: https://github.com/kedacore/keda/issues/7239
cause: >-
  Failures are counted only when the HPA reads the metric, and an HPA reads nothing while its target
  is at zero.
workaround: Upgrade to KEDA 2.19, or set minReplicaCount to 1.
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
        fallback: {failureThreshold: 1, replicas: 3}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 0}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.8, <2.10"
    outcome: wrong
    reason: flapping
    symptom: between spec.replicas 1 and spec.replicas 3
    problem: fallback-serves-zero
    cause: The fallback serves the HPA 0 until 2.10.0 (kedacore/keda#4249).
  - keda: ">=2.17.1, <2.19"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 0, not 3
    cause: >-
      The target stays at zero: 2.17.0 took the fallback out of the operator's polls. Fixed in
      2.19.0.
  - keda: "2.17.0"
    outcome: rejected
    reason: refused-by-webhook
    symptom: at least one trigger (that is not cpu or memory)
    problem: fallback-needs-metric-type
    cause: Fixed in 2.17.1 (kedacore/keda#6696).
