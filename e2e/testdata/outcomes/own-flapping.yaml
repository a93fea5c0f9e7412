title: A fallback over the formula of two triggers
requires: {keda: ">=2.12"}
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        maxReplicaCount: 40
        pollingInterval: 1
        fallback: {failureThreshold: 1, replicas: 4}
        advanced:
          scalingModifiers: {formula: orders + refunds, target: "1", metricType: AverageValue}
          horizontalPodAutoscalerConfig:
            behavior:
              scaleDown: {stabilizationWindowSeconds: 0}
              scaleUp: {policies: [{type: Pods, value: 100, periodSeconds: 1}]}
        triggers:
          - {type: metrics-api, name: orders, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
          - {type: metrics-api, name: refunds, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
  - metric: fail
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}
want: created
