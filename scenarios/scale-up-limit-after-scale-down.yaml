title: A policy allows 2 more pods in 5 minutes, and the load returns just after a scale-down
source: https://github.com/kubernetes/kubernetes/pull/109058
cause: >-
  The HPA controller counts the limit from the replicas at the start of the period, which were 6.
  Upstream intends that. Earlier versions left the scale-down out, and so counted from 2.
workaround: Keep the policy's period shorter than the scale-down stabilization window.
requires: {keda: ">=2.8"}

steps:
  - scale: 6
  - metric: 6
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 10
        pollingInterval: 1
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
              scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 300}]}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - metric: 2
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
  - metric: 10
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}, stays: true}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.26"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 8, not 4
    cause: From Kubernetes 1.26 the target goes from 2 to 8 in one step.
