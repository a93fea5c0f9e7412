title: An expected value that the target only starts at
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
  - expect: {kind: Deployment, name: app, fields: {spec.replicas: 1}}
want: created
