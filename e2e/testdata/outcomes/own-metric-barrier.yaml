title: A value that only a metric step with a barrier lets KEDA see
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        minReplicaCount: 1
        triggers:
          - {type: metrics-api, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
  - metric: 3
  - metric: 1
  - delete: {kind: ScaledObject, name: app}
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 3}}
want: deleted
