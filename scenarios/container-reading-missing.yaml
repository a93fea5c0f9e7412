title: A cpu trigger names a container, and the readings of one pod lack it
source: https://github.com/kubernetes/kubernetes/pull/127193
cause: >-
  One pod whose container has no reading, as while it restarts, makes the whole metric fail. The
  target then does not scale, whatever the others use.
workaround: Upgrade to Kubernetes 1.33, or leave containerName out.
symptoms:
  - not present in metrics for pod
usualCause: >-
  containerName names no container of the target's pods, or those have only just started.
triggers: [cpu, memory]
requires: {kubernetes: ">=1.27", keda: ">=2.8"} # for containerName

steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        replicas: 2
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            containers:
              - {name: main, image: none, resources: {requests: {cpu: 100m}}}
              - {name: proxy, image: none, resources: {requests: {cpu: 100m}}}
  - {readings: {cpu: 0, without: main}, pod: 2}
  - {readings: {cpu: 400}, pod: 1}
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 2
        maxReplicaCount: 4
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "50", containerName: main}}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {'status.conditions[?(@.type=="ScalingActive")].reason': ValidMetricFound}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.33"
    outcome: wrong
    reason: unmet
    symptom: is FailedGetContainerResourceMetric, not ValidMetricFound
    cause: From Kubernetes 1.33 the HPA goes by the other pods.
