title: The metric is exactly 10% above its target
source: https://github.com/kubernetes/kubernetes/pull/130797
cause: >-
  The HPA leaves a count alone within 10% of the target. By a rounding error, older versions take
  exactly 10% above it to be outside. With whole numbers and round targets that case is common.
workaround: Choose a target at which the usual values do not fall on the boundary.
requires: {keda: ">=2.8"}

steps:
  - metric: 11
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "10"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.33"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 2, not 1
    cause: Kubernetes 1.33 rewrote the comparison, also for HPAs that set no tolerance.
