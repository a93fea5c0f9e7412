title: Replicas from a metric that needs pods
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - {type: metrics-api, metricType: Value, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
  - metric: 4
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 4}}
want: created
