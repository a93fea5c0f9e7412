title: A cpu trigger on a target whose native sidecar has no requests
source: https://github.com/kubernetes/kubernetes/pull/120001
cause: >-
  The HPA controller adds up the requests of all containers that keep running, and fails with
  "missing request for cpu". KEDA's webhook checks for requests, but overlooks sidecars.
workaround: Give the sidecar a cpu request, or name the main container in containerName.
symptoms:
  - missing request for cpu in container
usualCause: >-
  An ordinary container of the pods, perhaps an injected one, has no cpu request. Give each a
  request.
triggers: [cpu, memory]
class: trap
requires: {keda: ">=2.8"}

steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec:
        selector: {matchLabels: {app: app}}
        template:
          metadata: {labels: {app: app}}
          spec:
            initContainers:
              - {name: proxy, image: none, restartPolicy: Always}
            containers:
              - {name: main, image: none, resources: {requests: {cpu: 100m}}}
  - readings: {cpu: 150}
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
          - {type: cpu, metricType: Utilization, metadata: {value: "50"}}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {'status.conditions[?(@.type=="ScalingActive")].reason': ValidMetricFound}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}

want: created
wantReason: hpa-created
known:
  - kubernetes: ">=1.29"
    outcome: wrong
    reason: unmet
    symptom: is FailedGetResourceMetric, not ValidMetricFound
    cause: Earlier versions drop restartPolicy, which leaves an ordinary init container.
