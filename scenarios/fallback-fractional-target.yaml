title: The trigger of a formula with a target of 2.5 fails, and there is a fallback
source: https://github.com/kedacore/keda/pull/6520
cause: >-
  KEDA parses the formula's target as a whole number to decide whether the fallback is valid, and
  the webhook does not. The link is to the change that let this show; no report describes it.
workaround: Multiply the formula and its target until the target is whole.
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
        fallback: {failureThreshold: 1, replicas: 4}
        advanced:
          scalingModifiers: {formula: queue, target: "2.5", metricType: AverageValue}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: prometheus
            name: queue
            metadata: {serverAddress: "${METRIC_SERVER}", metricName: jobs, query: sum(jobs), threshold: "2.5"}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.17"
    outcome: wrong
    reason: unmet
    symptom: in Deployment app, spec.replicas is 1, not 4
    cause: The target keeps its count. Before 2.17.0 the operator wrote the fallback count by itself.
