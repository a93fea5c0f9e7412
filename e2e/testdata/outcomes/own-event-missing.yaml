title: An Event that never comes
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
  - expect: {event: KEDAScaleTargetDeactivated}
want: created
