title: The target is at 0, the minimum is 1, and the only trigger fails
source: https://github.com/kedacore/keda/issues/7411
cause: >-
  A poll that fails only logs that a fallback is defined, and skips the step that raises the target
  to its minimum. The HPA would serve the fallback, but reads nothing while the target is at 0.
workaround: Scale the target to 1 by hand, or upgrade to KEDA 2.19.
requires: {keda: ">=2.10"}

steps:
  - scale: 0
  - metric: fail
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 2}
        triggers:
          - type: metrics-api
            metricType: AverageValue
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}

want: created
wantReason: hpa-created
known:
  - keda: ">=2.17, <2.19"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 0, not 2
    cause: 2.17.0 left the fallback to the HPA (kedacore/keda#6520). Fixed in 2.19.0.
