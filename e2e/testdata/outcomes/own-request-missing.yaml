title: A request that is never sent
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
          - {type: prometheus, metadata: {serverAddress: "http://prometheus.${STAND_IN}", metricName: jobs, query: sum(jobs), threshold: "1"}}
  - expect: {request: headers=Authorization}
want: created
