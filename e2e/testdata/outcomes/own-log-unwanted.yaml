title: A line of the log that should not come
steps:
  - apply:
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata: {name: app}
      spec:
        scaleTargetRef: {name: app}
        pollingInterval: 1
        minReplicaCount: 1
        triggers:
          - {type: metrics-api, metadata: {url: "${METRIC_SERVER}/api/v1/query", valueLocation: value, targetValue: "1"}}
  - expect: {log: Creating a new HPA, absent: true}
want: created
