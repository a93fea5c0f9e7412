title: Pods of a Deployment end slowly, and then at last
steps:
  - pods: end-slowly
  - metric: 3
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 4
        pollingInterval: 1
        advanced:
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
        triggers:
          - type: metrics-api
            metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}
  - metric: 1
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}
  - expect: {kind: Pod, count: 3}
  - pods: ready
  - expect: {kind: Pod, count: 1}
want: created
