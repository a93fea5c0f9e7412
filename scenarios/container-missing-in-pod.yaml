title: A cpu trigger names a container, and the selector also matches a pod without it
source: https://github.com/kubernetes/kubernetes/pull/133415
cause: >-
  The HPA controller reads every pod that the selector matches, and one that lacks the container
  makes the whole metric fail. That also happens during a rollout which renames the container.
workaround: >-
  Give other pods other labels. To rename a container, leave containerName out until the rollout has
  ended.
triggers: [cpu, memory]
requires: {kubernetes: ">=1.27", keda: ">=2.8"} # for containerName
class: trap

steps:
  - readings: {cpu: 400}
  - apply:
      apiVersion: v1
      kind: Pod
      metadata: {name: migration, labels: {app: app}}
      spec: {containers: [{name: migrate, image: none, resources: {requests: {cpu: 100m}}}]}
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
          - {type: cpu, metricType: Utilization, metadata: {value: "50", containerName: main}}
  - expect:
      kind: HorizontalPodAutoscaler
      name: keda-hpa-app
      fields: {'status.conditions[?(@.type=="ScalingActive")].reason': ValidMetricFound}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.33 || >=1.35"
    outcome: wrong
    reason: unmet
    symptom: is FailedGetContainerResourceMetric, not ValidMetricFound
    cause: Kubernetes 1.33 and 1.34 go by the other pods (kubernetes/kubernetes#127193).
