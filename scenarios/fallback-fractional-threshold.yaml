title: A trigger with a threshold of 0.5 fails, and there is a fallback
source: https://github.com/kedacore/keda/issues/5666
cause: >-
  The fallback metric is the threshold times the fallback count, and KEDA cuts the threshold down to
  a whole number first. The link is to the change that brought this; no report describes it.
workaround: Multiply the query and the threshold until the threshold is whole, or upgrade to KEDA 2.18.
requires: {keda: ">=2.8"}

steps:
  - metric: 0
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 8
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 4}
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: prometheus
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "0.5"}
  - metric: fail
  - expect: {kind: HorizontalPodAutoscaler, name: keda-hpa-app, fields: {status.desiredReplicas: 4}}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.8, <2.10"
    outcome: wrong
    reason: unmet
    symptom: status.desiredReplicas is 1, not 4
    problem: fallback-serves-zero
    cause: The fallback serves the HPA 0 until 2.10.0 (kedacore/keda#4249).
  - keda: ">=2.14, <2.17 || >=2.17.1, <2.18"
    outcome: wrong
    reason: unmet
    symptom: status.desiredReplicas is 1, not 4
    cause: The HPA is served 0, and holds the target at its minimum. Fixed in 2.18.0.
  - keda: "2.17.0"
    outcome: rejected
    reason: refused-by-webhook
    symptom: at least one trigger (that is not cpu or memory)
    problem: fallback-needs-metric-type
    cause: Fixed in 2.17.1 (kedacore/keda#6696).
