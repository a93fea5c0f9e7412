title: A cpu target of 200%, one pod that is nearly idle, and one without readings
source: https://github.com/kubernetes/kubernetes/pull/112178
cause: >-
  Before it scales down, the HPA controller assumes that a pod without readings uses 100% of its
  request. With a higher target, that pod counts as underused.
workaround: Upgrade to Kubernetes 1.26, or raise the request so that the target is 100% or less.
triggers: [cpu, memory]
requires: {keda: ">=2.8"}

steps:
  - readings: {cpu: 400}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "200"}}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}
  - {readings: {absent: true}, pod: 2}
  - {readings: {cpu: 50}, pod: 1}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 2}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.26"
    outcome: wrong
    reason: unmet
    symptom: spec.replicas is 1, not 2
    cause: From Kubernetes 1.26 such a pod counts as at the target, if that is higher.
