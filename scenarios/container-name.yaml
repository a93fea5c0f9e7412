title: A cpu trigger for one container of the pod
source: https://github.com/rancher/rke2/issues/6627
cause: >-
  containerName becomes a ContainerResource metric. With the feature gate HPAContainerMetrics off,
  the API server empties that metric and then refuses the HPA.
workaround: >-
  Leave containerName out, or turn the gate on in the API server and the controller manager.
triggers: [cpu, memory]
symptoms:
  - only allowed when HPAContainerMetrics feature is enabled
requires: {keda: ">=2.8"} # for containerName

steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 6
        triggers:
          - {type: cpu, metricType: Utilization, metadata: {value: "70", containerName: main}}

want: created
wantReason: hpa-created
known:
  - kubernetes: "<1.27"
    outcome: error
    reason: reconcile-fails
    symptom: only allowed when HPAContainerMetrics feature is enabled
    cause: HPAContainerMetrics is alpha, and off by default, until Kubernetes 1.27.
